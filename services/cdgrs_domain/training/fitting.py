"""Fitting a domain's models to a snapshot."""

import dataclasses
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs.user_context import DeclaredPeers, PeerLists, Sources
from cdgrs_domain.data.matrix import interest
from cdgrs_domain.models.baseline import fit_carry
from cdgrs_domain.models.blend.enjoyment import fit_enjoyment_weights
from cdgrs_domain.models.blend.signals.base import TrainingData
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.blend.weights import weights_by_name
from cdgrs_domain.models.ctr import Corpus, Lda, TopicModel, fit_ctr, fit_lda, tune
from cdgrs_domain.models.fitted import DomainFit, text_mark
from cdgrs_domain.models.item_stats import item_reputations
from cdgrs_domain.training.calibration import calibrate
from cdgrs_domain.training.folds import Fold
from cdgrs_domain.training.holdout import HoldOut
from cdgrs_domain.training.outing_calibration import fit_outings
from cdgrs_domain.training.priors import WeightPrior
from cdgrs_domain.training.snapshot import Snapshot
from cdgrs_domain.training.source_gains import source_gains


class FitInputs(NamedTuple):
    """`sources`, `reputations` and `declared` have a row for each user.

    `trusted` has one for each user that the first fold holds out. It has seen the other folds' ratings.
    """

    snapshot: Snapshot
    factors: np.ndarray
    leniency: np.ndarray
    sources: Sources
    held: list[HoldOut]
    trusted: PeerLists
    reputations: np.ndarray
    declared: DeclaredPeers = DeclaredPeers()


def fit(inputs: FitInputs) -> DomainFit:
    """Fit everything without the hidden ratings, to choose settings and weights by them; then again with."""
    snapshot, sources, matrix = inputs.snapshot, inputs.sources, inputs.snapshot.matrix
    corpus = Corpus(snapshot.texts)
    lda = fit_lda(corpus)
    first, tuned = _first_fold(inputs, corpus, lda)
    fold_of = partial(_further_fold, inputs, corpus, lda, tuned)
    folds = [first, *map(fold_of, inputs.held[1:])]
    topics = fit_ctr(_interest(matrix.compressed()), corpus, lda, start=tuned)
    data = TrainingData(matrix, snapshot.traits, inputs.factors, sources)
    blend = _calibrated(BlendFit.uncalibrated(data, topics.lda.theta), folds, sources)
    return DomainFit(
        item_ids=snapshot.item_ids,
        arrivals=snapshot.arrivals,
        text_marks=np.array([text_mark(text) for text in snapshot.texts], np.uint32),
        item_reputations=item_reputations(matrix, inputs.reputations),
        leniency=inputs.leniency,
        carry=fit_carry(matrix, inputs.leniency, sources, inputs.snapshot.traits.listings),
        factors=inputs.factors,
        topics=topics,
        blend=blend,
        outings=fit_outings(snapshot, blend, fold_of),
    )


def _first_fold(inputs: FitInputs, corpus: Corpus, lda: Lda) -> tuple[Fold, TopicModel]:
    """Return the first fold's models, and the topic model that was tuned on it."""
    snapshot, held = inputs.snapshot, inputs.held[0]
    train, hidden = split = held.split(snapshot.matrix)
    tuned = tune(_interest(train.compressed()), _interest(hidden), corpus, lda)
    return Fold(snapshot, held, split, tuned, inputs.sources, inputs.declared, inputs.trusted), tuned


def _further_fold(inputs: FitInputs, corpus: Corpus, lda: Lda, tuned: TopicModel, held: HoldOut) -> Fold:
    train, _ = split = held.split(inputs.snapshot.matrix)
    # Without text, no signal reads the topic model.
    topics = fit_ctr(_interest(train.compressed()), corpus, lda, tuned.tuning) if tuned.n_topics else tuned
    return Fold(inputs.snapshot, held, split, topics, inputs.sources, inputs.declared, PeerLists())


def _calibrated(blend: BlendFit, folds: list[Fold], sources: Sources) -> BlendFit:
    random = np.random.default_rng(0)
    trials = [trial for fold in folds for trial in fold.trials(random)]
    weights = calibrate(trials, WeightPrior.of(folds[0].train.items.likes))
    return dataclasses.replace(
        blend,
        weights=weights_by_name(weights),
        enjoyment_weights=fit_enjoyment_weights(np.hstack([fold.star_errors() for fold in folds])),
        source_gains=source_gains([trial for trial in trials if trial.is_cold], weights, sources.names),
    )


def _interest(cells: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((interest(cells.data), cells.indices, cells.indptr), cells.shape)
