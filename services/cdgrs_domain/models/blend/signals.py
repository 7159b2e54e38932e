"""Reading the signals of `blend`: the same code does it for a query and for calibration."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cdgrs.user_context import PeerLists, find_sorted
from cdgrs_domain.data.matrix import Matrix, interest
from cdgrs_domain.models.base import SIMILAR_USERS, TRUSTED_USERS, Cause, People
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.embedding import RANK, describe
from cdgrs_domain.models.blend.evidence import COLUMNS, LOCAL, LOCAL_NICHE, REMOTE, REMOTE_NICHE, Evidence
from cdgrs_domain.models.blend.taste import Tastes
from cdgrs_domain.models.blend.weighed import Features
from cdgrs_domain.models.blend.weights import SIGNAL
from cdgrs_domain.models.neighbours import Neighbours
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.topics import TopicSpace
from cdgrs_domain.models.votes import vote

_LEAST_SHARE = 5e-5
_FEW_NEW = 3
_TRUSTED_VOTERS = 10


class Embedded(NamedTuple):
    """The fitted parts of the taste signals, in one matrix's item rows. An item that is missing is -1."""

    factors: np.ndarray
    factor_rows: np.ndarray
    tastes: Tastes
    profiled: np.ndarray  # the item of each profile


class Signals:
    """What all members share, over one state of the matrix. `new` marks the items that arrived lately."""

    def __init__(
        self,
        matrix: Matrix,
        baseline: Baseline,
        embedded: Embedded | None,
        space: TopicSpace | None,
        new: np.ndarray,
    ) -> None:
        everyone, likes, unrated = np.arange(matrix.n_users), matrix.items.likes, matrix.by_item.length == 0
        shares = vote(matrix, everyone, np.ones(matrix.n_users, np.float32))
        casual = vote(matrix, everyone, ((matrix.by_user.length + 3.0) ** -0.5).astype(np.float32))
        new = unrated & new
        credit = new * _optimism(likes, new)
        priors = [
            np.log1p(likes) + credit,
            np.log(casual + 0.1) + credit,
            baseline.usual - baseline.mean,
            unrated,
            new * np.log1p(likes.sum() / max(len(likes), 1)),
        ]
        self._embedded = embedded if embedded and len(embedded.profiled) else None
        self._space = space if space and space.model.n_topics else None
        self._expected = shares / max(shares.sum(), np.float32(1e-12)) + np.float32(_LEAST_SHARE)
        profiles = embedded.tastes.profiles if embedded else np.zeros((len(COLUMNS), 0), np.float32)
        profiled, profile_of = (
            embedded.profiled if embedded else np.zeros(0, np.intp),
            np.full(len(likes) + 1, -1),
        )
        profile_of[profiled] = np.arange(len(profiled))
        self.features = Features(np.array(priors, np.float32), profiles, profiled, profile_of)

    def read(
        self, matrix: Matrix, person: People, near: Neighbours, rows_of: Callable[[np.ndarray], np.ndarray]
    ) -> Evidence:
        """Gather one person's signals. `near` are their co-visitors; `rows_of` finds users' rows by key."""
        context, (items, values) = person.context, matrix.by_user.line(person.rows[0])
        evidence = Evidence(self.features, len(items), *self._tastes(matrix, person, len(items)))
        if len(items):
            weights = _credited(context.credited, matrix, near)
            self._add_vote(evidence, "vote", SIMILAR_USERS, vote(matrix, near.rows, weights))
            self._add_text(evidence, items, values)
        if len((peers := context.trusted).keys):
            voters = peers.weights.argsort(kind="stable")[-_TRUSTED_VOTERS:]
            self._add_vote(
                evidence,
                "trusted_vote",
                TRUSTED_USERS,
                vote(matrix, rows_of(peers.keys[voters]), peers.weights[voters]),
            )
        if len((peers := context.merged).keys):
            cause = Cause("other_domain", ", ".join(context.sources.names))
            self._add_vote(
                evidence, "remote_vote", cause, vote(matrix, rows_of(peers.keys), peers.weights.copy())
            )
        return evidence

    def _add_vote(self, evidence: Evidence, name: str, cause: Cause, votes: np.ndarray) -> None:
        """A vote counts as log(1 + the item's share of the vote over its share of everyone's)."""
        items, values = SparseVector.of(votes)
        if len(items):
            lifts = np.log(1 + values / (values.sum() * self._expected.take(items)))
            evidence.votes.append((SIGNAL[name], cause, SparseVector(items, lifts)))

    def _add_text(self, evidence: Evidence, items: np.ndarray, values: np.ndarray) -> None:
        if space := self._space:
            likes, size = interest(values), len(self._expected)
            vector = space.user_vector(items, likes)
            evidence.topic_words = partial(space.shared_topic_words, vector)
            topics = np.maximum(space.scores(vector, size), 0)
            topics = np.log(1 + topics / max(topics.sum() / size, np.float32(1e-12)))
            words = np.sqrt(np.maximum(space.word_scores(items, likes, size), 0), dtype=np.float32)
            evidence.text += [
                (SIGNAL["topics"], SIGNAL["unrated_topics"], topics),
                (SIGNAL["words"], SIGNAL["unrated_words"], words),
            ]

    def _tastes(self, matrix: Matrix, person: People, history: int) -> tuple[list[Cause], np.ndarray]:
        """Return a row for each source that knows them, and one for their taste here if they have any."""
        if self._embedded is None:
            return [], np.zeros((0, len(COLUMNS)), np.float32)
        factors, factor_rows, fitted, _ = self._embedded
        names, parts = fitted.remote_parts(person.context.sources)
        causes = [Cause("other_domain", name) for name in names] + [SIMILAR_USERS] * bool(history)
        tastes = np.zeros((len(causes), len(COLUMNS)), np.float32)
        if names:
            tastes[: len(names), REMOTE], tastes[: len(names), REMOTE_NICHE] = parts, 1 / len(names)
        if history:
            own = describe(matrix, person.rows, factors, factor_rows)[0, :RANK]
            tastes[-1, LOCAL], tastes[-1, LOCAL_NICHE] = own - fitted.local_centre, 1
        return causes, tastes


def _optimism(likes: np.ndarray, new: np.ndarray) -> float:
    """Return the log of how much more popular than the mean item a new one is taken to be.

    As a mean item it would reach nobody's first page. So it counts as the item that a random like goes
    to, which is far more popular. Many new items share that credit, so that they cannot flood lists.
    """
    if not likes.any() or not new.any():
        return 0.0
    typical = np.average(likes, weights=likes) / likes.mean()
    return float(np.log1p((typical - 1) * min(_FEW_NEW / np.count_nonzero(new), 1)))


def _credited(credited: PeerLists, matrix: Matrix, near: Neighbours) -> np.ndarray:
    """Return neighbours' similarities, times the factor by which the person's feedback has moved each."""
    if not len(credited.keys):
        return near.similarities
    places = find_sorted(credited.keys, matrix.user_keys[near.rows])
    return near.similarities * np.append(credited.weights, np.float32(1))[places]
