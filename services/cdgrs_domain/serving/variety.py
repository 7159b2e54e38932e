"""Trading score for a spread of kinds."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cdgrs_domain.serving.chains import Choose
from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup

_REPEAT_COST = 6.0  # At a variety of 1, a second item of a kind must be e⁶ times as likely as another.
_RANK_COST = 0.25  # times log(1 + rank), which keeps the strategy's order among items of like scores
_NATS_PER_SCALE = 12.0  # for scores that are ratings: a quarter of their range is worth a liked tag
_RUNNERS_UP = 100  # So many items past the end of the strategy's list may move up, …
_KINDS = 200  # … and the best item of each of so many tags.


@dataclass(frozen=True)
class Variety:
    """Fills a list one item at a time, with the largest

        log(score) − variety · cost · Σ_t w_t · log₂(1 + the earlier items with tag t).

    An item's w add up to 1, in proportion to the square of each tag's IDF, so that a tag which most have
    makes no kind. Items without tags are one kind. Earlier pages count, and no item leaves its tier.
    """

    group: ScoredGroup
    strategy: Choose
    tags: sparse.csr_array
    amount: float
    in_stars: bool

    def choose(self, candidates: np.ndarray, k: int) -> Choice:
        mean, rows = self.group.mean(self.group.scores), np.flatnonzero(candidates)
        by_tag = self.tags[rows].tocsc()
        tiers = np.argmax([tier[rows] for tier in self.group.floored()], axis=0)
        pool = self._pool(candidates, mean, _leaders(by_tag, rows, tiers, [mean, *self.group.tie_breaks]), k)
        kinds = _with_untagged(self.tags[pool.items])
        sizes = np.append(np.diff(by_tag.indptr), 1).clip(1)
        weights = kinds @ sparse.diags_array(np.log((len(rows) + 1) / sizes) ** 2)
        weights = sparse.diags_array(1 / weights.sum(axis=1)) @ weights
        counts = _with_untagged(self.tags[self.group.served]).sum(axis=0)
        merits, waiting = self._merits(mean[pool.items]), tiers[rows.searchsorted(pool.items)].astype(float)
        chosen = np.zeros(min(k, len(pool.items)), np.intp)
        for step in range(len(chosen)):
            gains = merits - self.amount * _REPEAT_COST * (weights @ np.log2(1 + counts))
            chosen[step] = place = np.where(waiting == waiting.min(), gains, -np.inf).argmax()
            waiting[place] = np.inf
            counts[kinds.indices[kinds.indptr[place] : kinds.indptr[place + 1]]] += 1
        return Choice(pool.items[chosen], pool.values[chosen])

    def _pool(self, candidates: np.ndarray, mean: np.ndarray, leaders: np.ndarray, k: int) -> Choice:
        """Return the strategy's own list, then the other contenders in its order."""
        own, others = self.strategy(candidates, k), np.zeros_like(candidates)
        others[self.group.among(candidates).top(mean, k + _RUNNERS_UP, floor=True).items] = True
        others[leaders], others[own.items] = True, False
        if not others.any():
            return own
        rest = self.strategy(others, int(others.sum()))
        return Choice(*map(np.concatenate, zip(own, rest, strict=True)))

    def _merits(self, scores: np.ndarray) -> np.ndarray:
        """Give the largest score to the strategy's first item, and so on, whatever it ordered them by."""
        falling = np.sort(scores)[::-1].astype(float)
        if self.in_stars:
            merits = _NATS_PER_SCALE * falling / max(np.abs(falling).max(), 1e-9)
        else:
            merits = np.log(np.maximum(falling, 1e-30))
        return merits - _RANK_COST * np.log1p(np.arange(len(merits)))


def _leaders(
    by_tag: sparse.csc_array, rows: np.ndarray, tiers: np.ndarray, keys: list[np.ndarray]
) -> np.ndarray:
    """Return the best of the rows with each tag, for the tags whose best are best."""
    order = np.lexsort([*(key[rows] for key in reversed(keys)), -tiers])
    standing = np.empty(len(rows), np.intp)
    standing[order] = np.arange(len(rows))
    starts = by_tag.indptr[:-1][np.diff(by_tag.indptr) > 0]
    if not len(starts):
        return rows[:0]
    return rows[order[np.unique(np.maximum.reduceat(standing[by_tag.indices], starts))[-_KINDS:]]]


def _with_untagged(tags: sparse.csr_array) -> sparse.csr_array:
    """Return the table with one more column, for the items that have no tag."""
    untagged = sparse.csr_array((np.diff(tags.indptr) == 0)[:, None].astype(np.float32))
    return sparse.hstack([tags, untagged], format="csr")
