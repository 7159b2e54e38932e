"""The signals of `blend`: the same code reads them for a query and for calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cdgrs.advice import PeerLists, find_sorted
from cdgrs_domain.memory.matrix import Matrix, interest
from cdgrs_domain.models.base import POPULARITY, SIMILAR_USERS, TOPICS, TRUSTED_USERS, Cause, People
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.embedding import RANK, describe
from cdgrs_domain.models.blend.taste import Tastes
from cdgrs_domain.neighbours import Neighbours
from cdgrs_domain.sparse_vector import Items, SparseVector
from cdgrs_domain.topics import TopicSpace
from cdgrs_domain.votes import vote

BUILT_IN = {
    # The weight without local history, the weight with some, and that one's change with more history.
    "liked": (0.60, 0.63, 0.25),  # log(1 + likes)
    "casual": (0.46, 0.47, -0.33),  # the same, with each user counting 1/(n + 3)
    "quality": (0.3, 0.3, 0.0),  # the item's bias
    "unrated": (0.0, 0.0, 0.0),  # whether nobody has rated it
    "taste": (0.0, 8.0, -0.6),  # how far its raters are like the member
    "niche": (0.0, -1.0, 0.3),  # how far they are unlike everyone
    "remote_taste": (5.2, 3.6, -0.8),  # the same two, by taste in the other domains
    "remote_niche": (-2.3, -1.8, -0.2),
    "vote": (0.0, 0.3, 0.14),  # the co-visitors' vote
    "trusted_vote": (0.3, 0.1, 0.0),
    "remote_vote": (1.0, 0.3, 0.0),  # that of other domains' neighbours, until the first refresh
    "topics": (0.0, 0.7, 0.0),  # u · v of the topic model
    "words": (0.0, 3.0, 0.0),  # TF-IDF similarity with the member's items
    "unrated_topics": (0.0, 0.5, 0.0),  # what the last two count more for an unrated item
    "unrated_words": (0.0, 3.0, 0.0),
}
SIGNAL = {name: number for number, name in enumerate(BUILT_IN)}
_PRIORS = [SIGNAL[name] for name in ("liked", "casual", "quality", "unrated")]
_LEAST_SHARE = 5e-5


class Embedded(NamedTuple):
    """The fitted parts of the taste signals, and where this matrix's items are in them (or -1)."""

    factors: np.ndarray
    factor_rows: np.ndarray
    tastes: Tastes
    profiled: np.ndarray  # the item row of each profile


class Signals:
    """What all members share, over one state of the matrix."""

    def __init__(
        self, matrix: Matrix, baseline: Baseline, embedded: Embedded | None, space: TopicSpace | None
    ) -> None:
        everyone, lengths = np.arange(matrix.n_users), matrix.by_user.length
        shares = vote(matrix, everyone, np.ones(matrix.n_users, np.float32))
        casual = vote(matrix, everyone, ((lengths + 3.0) ** -0.5).astype(np.float32))
        self.unrated = (matrix.by_item.length == 0).astype(np.float32)
        priors = [
            np.log1p(matrix.items.likes),
            np.log(casual + 0.1),
            baseline.usual - baseline.mean,
            self.unrated,
        ]
        self.priors = np.array(priors, np.float32)
        self._expected = shares / max(shares.sum(), np.float32(1e-12)) + np.float32(_LEAST_SHARE)
        self.embedded = embedded
        self.space = space if space and space.model.n_topics else None
        # A profile's columns, then the squared length of its local and of its remote part. The last row is 0.
        profiles = embedded.tastes.profiles if embedded else np.zeros((0, RANK), np.float32)
        niches = [np.einsum("ij,ij->i", part, part) for part in (profiles[:, :RANK], profiles[:, RANK:])]
        self.profiles = np.pad(np.column_stack([profiles, *niches]), ((0, 1), (0, 0)))
        self.profiled = embedded.profiled if embedded else np.zeros(0, np.intp)
        self.profile_of = np.full(matrix.n_items + 1, -1)
        self.profile_of[self.profiled] = np.arange(len(self.profiled))

    def read(
        self, matrix: Matrix, person: People, near: Neighbours, rows_of: Callable[[np.ndarray], np.ndarray]
    ) -> "Evidence":
        """Gather one person's signals. `near` are their co-visitors; `rows_of` finds users' rows by key."""
        advisers = person.advisers
        evidence = Evidence(
            self, int(matrix.by_user.length[person.rows[0]]) if person.rows[0] >= 0 else 0, [], [], []
        )
        if evidence.history:
            weights = near.similarities * credit_factors(advisers.credited, matrix.user_keys[near.rows])
            self._add_vote(evidence, "vote", SIMILAR_USERS, vote(matrix, near.rows, weights))
            self._add_text(evidence, *matrix.by_user.line(person.rows[0]))
        remote = Cause("other_domain", ", ".join(advisers.sources))
        for name, cause, peers in (
            ("trusted_vote", TRUSTED_USERS, advisers.trusted),
            ("remote_vote", remote, advisers.merged),
        ):
            if len(peers.keys):
                self._add_vote(evidence, name, cause, vote(matrix, rows_of(peers.keys), peers.weights.copy()))
        if self.embedded:
            self._add_tastes(evidence, self.embedded, matrix, person)
        return evidence

    def _add_vote(self, evidence: "Evidence", name: str, cause: Cause, votes: np.ndarray) -> None:
        """A vote counts as log(1 + the item's share of the vote over its share of everyone's)."""
        items, values, size = SparseVector.of(votes)
        if len(items):
            lifts = np.log1p(values / (values.sum() * self._expected[items]))
            evidence.votes.append((SIGNAL[name], cause, SparseVector(items, lifts, size)))

    def _add_text(self, evidence: "Evidence", items: np.ndarray, values: np.ndarray) -> None:
        if self.space:
            likes, size = interest(values), len(self.unrated)
            vector = self.space.user_vector(items, likes)
            evidence.topic_words = partial(self.space.shared_topic_words, vector)
            topics = np.maximum(self.space.scores(vector, size), 0)
            topics = np.log1p(topics / max(topics.mean(), np.float32(1e-12)))
            words = np.sqrt(np.maximum(self.space.word_scores(items, likes, size), 0), dtype=np.float32)
            evidence.text += [
                (SIGNAL["topics"], SIGNAL["unrated_topics"], topics),
                (SIGNAL["words"], SIGNAL["unrated_words"], words),
            ]

    def _add_tastes(self, evidence: "Evidence", embedded: Embedded, matrix: Matrix, person: People) -> None:
        def add(name: str, cause: Cause, columns: slice | int, values: np.ndarray | float) -> None:
            vector = np.zeros(self.profiles.shape[1], np.float32)
            vector[columns] = values
            evidence.tastes.append((SIGNAL[name], cause, vector))

        if evidence.history:
            own = describe(matrix, person.rows, embedded.factors, embedded.factor_rows)[0, :RANK]
            add("taste", SIMILAR_USERS, slice(RANK), own - embedded.tastes.local_centre)
            add("niche", SIMILAR_USERS, -2, 1)
        parts = embedded.tastes.remote_parts(person.advisers.sources)
        for name, part in parts.items():
            add("remote_taste", Cause("other_domain", name), slice(RANK, -2), part)
            add("remote_niche", Cause("other_domain", name), -1, 1 / len(parts))


@dataclass(slots=True)
class Evidence:
    """One person's signals, each in the form that is cheapest to keep, under its number in SIGNAL."""

    shared: Signals
    history: int
    tastes: list[tuple[int, Cause, np.ndarray]]  # coefficients for the items' profiles
    votes: list[tuple[int, Cause, SparseVector]]
    text: list[tuple[int, int, np.ndarray]]  # a value for each item; the second signal is for unrated ones
    topic_words: Callable[[int], Sequence[str]] = lambda item: ()

    @property
    def voted_items(self) -> np.ndarray:
        """The items that their co-visitors have rated or visited."""
        voted = (lifts.items for signal, _, lifts in self.votes if signal == SIGNAL["vote"])
        return next(voted, np.zeros(0, np.int32))

    def table(self, items: np.ndarray) -> np.ndarray:
        """Return signals × items."""
        table, shared = np.zeros((len(SIGNAL), len(items)), np.float32), self.shared
        table[_PRIORS] = shared.priors[:, items]
        profiles = shared.profiles[shared.profile_of[items]]
        for signal, _, vector in self.tastes:
            table[signal] += profiles @ vector
        for signal, _, lifts in self.votes:
            table[signal] = lifts.at(items)
        for signal, unrated_signal, values in self.text:
            table[signal], table[unrated_signal] = values[items], values[items] * shared.unrated[items]
        return table

    def weighed(self, weights: np.ndarray) -> "Weighed":
        """Return `weights @ table`, split by cause."""
        shared = self.shared
        by_cause: dict[Cause, np.ndarray] = {}
        for signal, cause, vector in self.tastes:
            by_cause[cause] = by_cause.get(cause, 0) + weights[signal] * vector
        text = [values * (weights[own] + weights[extra] * shared.unrated) for own, extra, values in self.text]
        return Weighed(
            shared,
            [POPULARITY, *by_cause, *(cause for _, cause, _ in self.votes), *([TOPICS] if text else [])],
            weights[_PRIORS],
            np.array(list(by_cause.values()), np.float32).reshape(len(by_cause), shared.profiles.shape[1]),
            [lifts._replace(values=weights[signal] * lifts.values) for signal, _, lifts in self.votes],
            text[0] + text[1] if text else None,
        )


class Weighed(NamedTuple):
    """One person's score as a sum of parts, one for each of `causes`."""

    shared: Signals
    causes: list[Cause]
    priors: np.ndarray
    tastes: np.ndarray
    votes: list[SparseVector]
    text: np.ndarray | None

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.votes) + (0 if self.text is None else self.text.nbytes)

    def total(self) -> np.ndarray:
        """Return the sum for every item."""
        shared = self.shared
        logits = np.append(
            self.priors @ shared.priors, np.float32(0)
        )  # The last is for a profile whose item is gone.
        if len(self.tastes):
            logits[shared.profiled] += shared.profiles[:-1] @ self.tastes.sum(axis=0)
        for part in self.votes:
            logits[part.items] += part.values
        return logits[:-1] if self.text is None else logits[:-1] + self.text

    def parts(self, items: Items) -> np.ndarray:
        """Return causes × items."""
        shared = self.shared
        return np.array(
            [
                self.priors @ shared.priors[:, items],
                *(self.tastes @ shared.profiles[shared.profile_of[items]].T),
                *(part.at(items) for part in self.votes),
                *([] if self.text is None else [self.text[items]]),
            ]
        )


def credit_factors(credited: PeerLists, keys: np.ndarray) -> np.ndarray | np.float32:
    """Return the factor by which one person's feedback has moved each of these neighbours."""
    if not len(credited.keys):
        return np.float32(1)
    return np.append(credited.weights, np.float32(1))[find_sorted(credited.keys, keys)]


def weights_for(weights: np.ndarray, history: int) -> np.ndarray:
    """Return a person's weights, from three rows laid out as in BUILT_IN."""
    return weights[1] + weights[2] * np.float32(experience(history)) if history else weights[0]


def experience(history: int) -> float:
    return float(np.log1p(min(history, 100))) - 1.5


def built_in_weights() -> np.ndarray:
    return np.array(list(BUILT_IN.values()), np.float32).T
