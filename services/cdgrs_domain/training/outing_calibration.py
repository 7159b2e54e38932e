"""Fitting the weights of joint history to hidden outings, by penalised likelihood."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize
from scipy.special import softmax

from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.data.outings import Outings
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.next_outing import NextOuting, OutingEvidence, OutingFit, OutingWeights
from cdgrs_domain.models.routes import Routes
from cdgrs_domain.models.selection import best
from cdgrs_domain.training.folds import Fold
from cdgrs_domain.training.holdout import HoldOut
from cdgrs_domain.training.outing_holdout import HiddenOutings, hide_outings, party_rows
from cdgrs_domain.training.snapshot import Snapshot


class OutingCalibrationSettings(NamedTuple):
    members: int = 3
    """So many members' own scores stand for a party's."""
    close_rivals: int = 100
    """So many items that the default weights rank highest are all rivals."""
    sampled_rivals: int = 60
    """So many are drawn to stand for all the rest."""
    least_chance: float = 0.01
    """Added to each hidden place's chance. People read the top of a list, so a near miss matters most."""
    penalties: OutingWeights = OutingWeights(10, 10, 10, 30, 30)
    """The pull toward the defaults: 1 / variance of a normal prior."""
    most: OutingWeights = OutingWeights(3, 3, 3, 0.95, 0.95)
    """The upper bounds, which always leave a member's own scores a say. The lower ones are 0."""


SETTINGS = OutingCalibrationSettings()
_WIDTH = 1 + SETTINGS.close_rivals + SETTINGS.sampled_rivals


class OutingTrial(NamedTuple):
    """A hidden place, first among new items, and some of the members who went there."""

    votes: np.ndarray  # votes × candidates
    offsets: np.ndarray  # the log of how many items each candidate stands for
    places: np.ndarray  # for each member, as in OutingEvidence
    own_chances: np.ndarray  # of the hidden place, by each member's own scores
    own_new_chances: np.ndarray  # of all new items


def fit_outings(snapshot: Snapshot, blend: BlendFit, fold_of: Callable[[HoldOut], Fold]) -> OutingFit:
    """`fold_of` fits the domain's models without some cells. A domain without outings does no such work."""
    if not snapshot.outings:
        return OutingFit()
    trials = []
    if outings := hide_outings(snapshot.matrix, snapshot.outings):
        fold = fold_of(outings.cells)
        trials = list(_trials(outings, fold.train, fold.scorer(blend)))
    return OutingFit(_calibrate(trials)._asdict(), Routes.of(snapshot.outings, snapshot.matrix.n_items))


def _trials(
    outings: HiddenOutings, train: Matrix, own_chances: Callable[[int], np.ndarray]
) -> Iterator[OutingTrial]:
    """`train` lacks the hidden cells, and `own_chances` scores the user of a row without them."""
    items, random = np.arange(train.n_items), np.random.default_rng(0)
    model = NextOuting(OutingFit(routes=Routes.of(outings.visible, train.n_items)), items, vacant=items[:0])
    visible = Outings.of(outings.visible)
    for outing in outings.hidden:
        rows, history = party_rows(train, outing), visible.joint_history(outing.party)
        if not (history and (evidence := model.evidence(train, items, rows, history))):
            continue
        members = np.resize(random.permutation(len(rows)), SETTINGS.members)
        chances = np.array([own_chances(row) for row in rows[members].tolist()])
        candidates, offsets = _candidates(evidence, outing.item, random)
        yield OutingTrial(
            evidence.votes[:, candidates],
            offsets,
            evidence.places[members],
            chances[:, outing.item],
            chances[:, evidence.is_new].sum(axis=1),
        )


def _calibrate(trials: Sequence[OutingTrial]) -> OutingWeights:
    """Maximise Σ log P(hidden place | new item). The fewer the trials, the nearer to the defaults."""
    if not trials:
        return OutingWeights()
    stacked = OutingTrial(*(np.stack(part, axis=-1, dtype=float) for part in zip(*trials, strict=True)))
    prior = np.array(OutingWeights())

    def loss(values: np.ndarray) -> float:
        weights = OutingWeights(*values)
        chances = softmax(weights.logits(stacked.votes) + stacked.offsets, axis=0)
        shares = weights.shares(stacked.places)
        hit = (1 - shares) * stacked.own_chances + shares * chances[0]
        new = (1 - shares) * stacked.own_new_chances + shares
        likelihood = np.log(hit.sum(axis=0) / new.sum(axis=0) + SETTINGS.least_chance).sum()
        return SETTINGS.penalties @ (values - prior) ** 2 / 2 - likelihood

    found = optimize.minimize(loss, prior, method="L-BFGS-B", bounds=[(0, most) for most in SETTINGS.most])
    return OutingWeights(*found.x.tolist())


def _candidates(
    evidence: OutingEvidence, place: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the place and its rivals, padded to one length, and their offsets."""
    rivals = evidence.is_new.copy()
    rivals[place] = False
    close = best(
        rivals, [OutingWeights().logits(evidence.votes), np.arange(len(rivals))], SETTINGS.close_rivals
    )
    rivals[close] = False
    rest = np.flatnonzero(rivals)
    sampled = random.choice(rest, min(len(rest), SETTINGS.sampled_rivals), replace=False)
    candidates, offsets = np.concatenate([[place], close, sampled]), np.full(_WIDTH, -np.inf)
    offsets[: len(candidates)] = np.log(max(len(rest), 1) / max(len(sampled), 1))
    offsets[: 1 + len(close)] = 0
    return np.resize(candidates, _WIDTH), offsets
