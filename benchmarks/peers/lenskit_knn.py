"""LensKit's user-based nearest neighbours."""

import logging

import numpy as np
import pandas as pd
import structlog
from lenskit.data import ItemList, from_interactions_df
from lenskit.knn import UserKNNScorer

from benchmarks.peers.pooled import Pooled, Scorer

SETTINGS = [{"neighbours": 200}]


def fit(data: Pooled, neighbours: int = 200) -> Scorer:
    """Call the scorer in its fastest public way.

    That is without a pipeline or a history look-up, with whole numbers as ids, with each domain's
    candidates built once, and with debug logging compiled away.
    """
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    users, items = data.matrix.nonzero()
    dataset = from_interactions_df(pd.DataFrame({"user_id": users, "item_id": items}))
    scorer = UserKNNScorer(max_nbrs=neighbours, feedback="implicit")
    scorer.train(dataset)
    candidates = {}
    for domain, columns in data.columns.items():
        ids = np.arange(columns.start, columns.stop, dtype=np.int32)
        candidates[domain] = ItemList(ids, item_nums=dataset.items.numbers(ids), vocabulary=dataset.items)
    return lambda user, domain: np.fmax(scorer(user, candidates[domain]).scores(), 0)
