"""LensKit's user-based nearest neighbours."""

import logging

import numpy as np
import pandas as pd
import structlog
from lenskit.data import ItemList, RecQuery, from_interactions_df
from lenskit.knn import UserKNNScorer

from benchmarks.peers.pooled import Pooled, Scorer

GRID = {"neighbours": (10, 20, 50, 200, 500, 1_000, 2_000)}


def fit(data: Pooled, neighbours: int = 200) -> Scorer:
    """Call the scorer in its fastest public way.

    That is without a pipeline, with whole numbers as ids, with each user's history and each domain's
    candidates built once, and with debug logging compiled away.
    """
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    users, items = data.matrix.nonzero()
    dataset = from_interactions_df(pd.DataFrame({"user_id": users, "item_id": items}))
    scorer = UserKNNScorer(max_nbrs=neighbours, feedback="implicit")
    scorer.train(dataset)

    def listed(ids: np.ndarray) -> ItemList:
        return ItemList(ids.astype(np.int32), item_nums=dataset.items.numbers(ids), vocabulary=dataset.items)

    candidates = {domain: listed(np.arange(part.start, part.stop)) for domain, part in data.columns.items()}
    histories = np.split(data.matrix.indices, data.matrix.indptr[1:-1])
    queries = [RecQuery(user_id=user, history_items=listed(rated)) for user, rated in enumerate(histories)]

    def score(user: int, domain: str) -> np.ndarray:
        # LensKit leaves a given history unnormalised, which would let the most active member decide.
        return np.fmax(scorer(queries[user], candidates[domain]).scores(), 0) / len(histories[user]) ** 0.5

    return score
