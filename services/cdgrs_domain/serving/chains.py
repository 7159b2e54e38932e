"""Keeping a page from filling up with the branches of one chain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs_domain.data import geography
from cdgrs_domain.models.selection import best
from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup

MOST_BRANCHES = 2

Choose = Callable[[np.ndarray, int], Choice]
"""Returns a strategy's list of at most so many of the marked items."""


class _ListedChains(NamedTuple):
    chains: np.ndarray
    places: np.ndarray  # how many each has on the list
    branches: np.ndarray  # the candidates that belong to them
    numbers: np.ndarray  # each branch's chain, as an index of `chains`


@dataclass(frozen=True)
class ChainLimit:
    """`chain_of` has each item's chain, or 0 for none. Given origins, a chain shows its nearest branches."""

    group: ScoredGroup
    choose: Choose
    chain_of: np.ndarray
    points: np.ndarray
    origins: Sequence[geography.Position]

    def within(self, candidates: np.ndarray, k: int, page: np.ndarray) -> Choice:
        """Return what may follow a page so far. It is short of `k` only if just further branches are left."""
        if len(page) and not (candidates := self._with_room(candidates, page)).any():
            return Choice(np.zeros(0, np.intp), np.zeros(0, np.float32))
        choice = self.choose(candidates, k)
        chains = self.chain_of[choice.items]
        if np.unique(chains[chains > 0], return_counts=True)[1].max(initial=0) > MOST_BRANCHES:
            choice = self.choose(self._thinned(candidates, choice.items), k)
        return self._with_nearest(candidates, choice) if self.origins else choice

    def beyond(self, branches: np.ndarray, k: int) -> Choice:
        """Return the further branches that fill a page."""
        if self.origins:
            closeness = np.zeros(len(branches))
            distances = geography.longest_trips_km(self.points[branches], self.origins)
            closeness[branches] = -np.nan_to_num(distances, nan=np.inf)
            keys = [self._acceptable(), closeness, self._mean(), *self.group.tie_breaks]
            branches = _marked(best(branches, keys, k), len(branches))
        return self.choose(branches, k)

    def _with_room(self, candidates: np.ndarray, page: np.ndarray) -> np.ndarray:
        """Keep as many branches of each chain on the page as it still has room for."""
        _, places, branches, numbers = self._listed_chains(candidates, page)
        if not len(branches):
            return candidates
        leading = self._nearest(branches, numbers)
        kept = leading[np.arange(MOST_BRANCHES) < (MOST_BRANCHES - places)[: len(leading), None]]
        return (candidates > _marked(branches, len(candidates))) | _marked(kept[kept >= 0], len(candidates))

    def _thinned(self, candidates: np.ndarray, listed: np.ndarray) -> np.ndarray:
        """Keep each chain's best branches: first those that the strategy has listed, then by mean score."""
        places = np.zeros(len(candidates))
        places[listed] = np.arange(len(listed), 0, -1)
        branches = candidates & (self.chain_of > 0)
        rows = np.flatnonzero(branches)
        leading = self._leading(
            rows, self.chain_of[rows], (places + self._acceptable())[rows], self._mean()[rows]
        )
        return (candidates & ~branches) | _marked(leading[leading >= 0], len(candidates))

    def _with_nearest(self, candidates: np.ndarray, choice: Choice) -> Choice:
        """Give each listed chain's places on the page to its nearest branches, and order the page again.

        Namesakes that all fit on a page may be unrelated, so neither stands in for the other.
        """
        listed, places, branches, numbers = self._listed_chains(candidates, choice.items)
        sizes = np.bincount(numbers, minlength=len(listed))
        has_others = sizes > places
        if (sizes[has_others] <= MOST_BRANCHES).any():  # Those that were filtered out may make it a chain.
            sizes = np.bincount(self.chain_of)[listed]
        if not (open_to_others := has_others & (sizes > MOST_BRANCHES)).any():
            return choice
        nearest = self._nearest(branches, numbers)
        shown = nearest[np.arange(MOST_BRANCHES) < (places * open_to_others)[:, None]]
        kept = choice.items[~np.isin(self.chain_of[choice.items], listed[open_to_others])]
        page = _marked(np.concatenate([kept, shown[shown >= 0]]), len(candidates))
        return choice if page[choice.items].all() else self.choose(page, len(choice.items))

    def _listed_chains(self, candidates: np.ndarray, items: np.ndarray) -> _ListedChains:
        chains, branches = self.chain_of[items], np.flatnonzero(candidates)
        listed, places = np.unique(chains[chains > 0], return_counts=True)
        branches = branches[np.isin(self.chain_of.take(branches), listed)]
        return _ListedChains(listed, places, branches, listed.searchsorted(self.chain_of[branches]))

    def _nearest(self, branches: np.ndarray, chains: np.ndarray) -> np.ndarray:
        """Return each chain's nearest branches, or without origins its best."""
        merits = self.group.acceptable()[branches].astype(float)
        if self.origins:  # This adds less than 1, so a branch that someone dislikes comes after all others.
            merits += np.nan_to_num(1 / (2 + geography.longest_trips_km(self.points[branches], self.origins)))
        mean = self.group.mean(scores.take(branches) for scores in self.group.scores)
        return self._leading(branches, chains, merits, mean)

    def _leading(self, branches: np.ndarray, chains: np.ndarray, *merits: np.ndarray) -> np.ndarray:
        """The chains and the merits have an entry for each branch."""
        keys = np.array([*merits, *(key[branches] for key in self.group.tie_breaks)], float)
        return _leading_branches(branches, chains.astype(np.int32, copy=False), keys)

    def _mean(self) -> np.ndarray:
        return self.group.mean(self.group.scores)

    def _acceptable(self) -> np.ndarray:
        return self.group.acceptable().astype(np.float32)


def _marked(rows: np.ndarray, size: int) -> np.ndarray:
    mask = np.zeros(size, np.bool_)
    mask[rows] = True
    return mask


@njit(cache=True, nogil=True)
def _leading_branches(branches: np.ndarray, chains: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return chains × MOST_BRANCHES: those with the largest first key, or -1. Later keys settle ties."""
    leaders = np.full((chains.max() + 1, MOST_BRANCHES), -1)
    for branch, chain in enumerate(chains):
        rising = branch
        for place in range(MOST_BRANCHES):
            held = leaders[chain, place]
            if rising >= 0 and (held < 0 or _outranks(keys, rising, held)):
                leaders[chain, place], rising = rising, held
    return np.where(leaders >= 0, branches[leaders.ravel()].reshape(leaders.shape), -1)


@njit(cache=True, nogil=True)
def _outranks(keys: np.ndarray, one: int, other: int) -> bool:
    for key in range(len(keys)):
        if keys[key, one] != keys[key, other]:
            return keys[key, one] > keys[key, other]
    return False
