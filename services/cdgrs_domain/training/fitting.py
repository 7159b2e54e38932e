"""Fitting a domain's models to a snapshot."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs.user_context import PeerLists, Sources, UserContext
from cdgrs_domain.data.matrix import Matrix, interest
from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.models.base import People
from cdgrs_domain.models.baseline import Baseline, fit_carry, fit_leniency
from cdgrs_domain.models.blend.model import Blend
from cdgrs_domain.models.blend.signals.base import TrainingData
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.blend.weights import weights_by_name
from cdgrs_domain.models.ctr import Corpus, TopicModel, TopicSpace, fit_ctr, fit_lda, tune
from cdgrs_domain.models.embedding import Embedding, fit_item_factors
from cdgrs_domain.models.fitted import Fitted, text_mark
from cdgrs_domain.models.item_stats import item_reputations
from cdgrs_domain.models.state import DomainState, ItemMap
from cdgrs_domain.training.calibration import calibrate, fit_residual_weight
from cdgrs_domain.training.holdout import HoldOut
from cdgrs_domain.training.snapshot import Snapshot


class Inputs(NamedTuple):
    """`sources` and `reputations` have a row for each user, and `trusted` one for each held-out user."""

    snapshot: Snapshot
    factors: np.ndarray
    leniency: np.ndarray
    sources: Sources
    held: HoldOut
    trusted: PeerLists
    reputations: np.ndarray


def fit(inputs: Inputs) -> Fitted:
    """Fit everything without the hidden ratings, to choose settings and weights by them; then again with."""
    (matrix, item_ids, texts, _), sources = inputs.snapshot, inputs.sources
    train, hidden = inputs.held.split(matrix)
    corpus = Corpus(texts)
    lda = fit_lda(corpus)
    trial_topics = tune(_interest(train.compressed()), _interest(hidden), corpus, lda)
    weights, residual_weight = _calibrate(inputs, train, hidden, trial_topics)
    blend = BlendFit.uncalibrated(TrainingData(matrix, inputs.factors, sources))
    return Fitted(
        item_ids=item_ids,
        arrivals=inputs.snapshot.arrivals,
        text_marks=np.array([text_mark(text) for text in texts], np.uint32),
        item_reputations=item_reputations(matrix, inputs.reputations),
        leniency=inputs.leniency,
        carry=fit_carry(matrix, inputs.leniency, sources),
        factors=inputs.factors,
        topics=fit_ctr(_interest(matrix.compressed()), corpus, lda, start=trial_topics),
        blend=BlendFit(blend.parts, weights_by_name(weights), residual_weight),
    )


def _calibrate(
    inputs: Inputs, train: Matrix, hidden: sparse.csr_array, topics: TopicModel
) -> tuple[np.ndarray, float]:
    users, items = inputs.held.users, np.arange(train.n_items)
    sources = inputs.sources._replace(features=inputs.sources.features[:, users])
    context = UserContext.none(len(users))._replace(sources=sources, trusted=inputs.trusted)
    leniency, factors = fit_leniency(train), fit_item_factors(train)
    baseline = Baseline(train, leniency, fit_carry(train, leniency, inputs.sources))
    state = DomainState(
        Ratings.of(train),
        Scale(),
        baseline,
        ItemMap(items, items),
        new=inputs.held.hidden_items,
        embedding=Embedding(factors, items),
        topics=TopicSpace(topics, items),
    )
    trial = Blend(state, BlendFit.uncalibrated(TrainingData(train, factors, inputs.sources)))
    return (
        calibrate(train, hidden, inputs.held, context, trial, inputs.snapshot.has_text),
        fit_residual_weight(train, hidden, People(users, context), baseline),
    )


def _interest(cells: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((interest(cells.data), cells.indices, cells.indptr), cells.shape)
