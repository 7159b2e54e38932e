"""One depth-first pass of branch and bound over a day's layers."""

from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs.candidates import BeginTimes
from cdgrs_aggregator.planning.layers import SAME_CHAIN, TRAVEL, WAIT, WORST_OFF, Layers
from cdgrs_aggregator.planning.legs import km_of, squared_chord, whole_minutes

_STEP_WORK = 8  # Weighing a next step takes about as long as passing over so many, and one for each member.
_NEVER = 2**30

# The columns of a step, which is an entry as it would follow the path so far.
ENTRY, BEGIN, KM, MINUTES, _BOUND, _PENALTY = range(6)


class Rivals(NamedTuple):
    """Earlier plans. `holds` is entries × plans, and a new plan may share `most` places with each."""

    holds: np.ndarray
    most: int


class _DeadEnds(NamedTuple):
    """By entry: the day could not be finished from this minute and cost, with these entries before it.

    Nor can it then from a later minute or a higher cost. `before` has -1 for a stop that was not in the way.
    """

    minute: np.ndarray
    spent: np.ndarray
    before: np.ndarray


@njit(cache=True, nogil=True)
def descend(
    layers: Layers, rivals: Rivals, path: np.ndarray, worth: float, margin: float, work: int
) -> tuple[float, float, int]:
    """Look for plans that are worth more than `worth` + `margin`, and leave the best one's steps in `path`.

    Return its worth, the most that a plan which was passed over could be worth, and the work that is left.
    If that is below 0, the pass was cut short.
    """
    n_stops, (n_entries, n_members) = len(layers.minutes), layers.shares.shape
    steps, ends = np.empty((n_entries, 6)), np.empty(n_stops, np.int64)  # those yet to try, by stop
    taken, trail = np.empty((n_stops, 6)), np.empty(n_stops, np.int64)
    # By stop, what the path before it adds up to.
    sums, gained, spent = np.zeros((n_stops, n_members)), np.zeros(n_stops), np.zeros(n_stops)
    penalty, blame = np.zeros(n_stops), np.zeros(n_stops, np.int64)  # a bit for each stop that was in the way
    dead = _DeadEnds(np.empty(n_entries), np.empty(n_entries), np.empty((n_entries, n_stops), np.int64))
    for entry in range(n_entries):
        dead.minute[entry] = _NEVER
    passed_over, stop, arrived = -np.inf, 0, True
    while stop >= 0 and work >= 0:
        first, bar = layers.starts[stop], worth + margin if worth > -np.inf else worth
        if arrived:
            arrived, ends[stop], blame[stop] = False, first, 0
            leave = taken[stop - 1, BEGIN] + layers.minutes[stop - 1] if stop else 0.0
            base, idle = gained[stop] - penalty[stop], leave - layers.visits_before[stop]
            for entry in range(first, layers.starts[stop + 1]):
                work -= 1
                bound = base + _hope(layers, stop, layers.hopes[entry], layers.later_idle_hopes[entry], idle)
                if bound <= bar:
                    passed_over = max(passed_over, bound)
                    break
                km = layers.start_km[entry]
                if stop:
                    squared = squared_chord(layers.points, trail[stop - 1], layers.points, entry)
                    if squared > layers.longest:
                        continue
                    km = km_of(squared)
                work -= _STEP_WORK
                minutes = whole_minutes(km, layers.minutes_per_km)
                begin = _begin(layers.begins, entry, leave + minutes)
                if begin > layers.latest[entry] or spent[stop] + layers.cheapest[entry] > layers.budget:
                    continue
                lost, idled = penalty[stop] + (TRAVEL - WAIT) * minutes, begin - layers.visits_before[stop]
                in_the_way = _dead_end(dead, entry, begin, spent[stop], trail, stop)
                for earlier in range(stop):
                    if (
                        in_the_way < 0
                        and layers.distinct
                        and layers.places[trail[earlier]] == layers.places[entry]
                    ):
                        in_the_way = 1 << earlier
                    if layers.chains[entry] and layers.chains[trail[earlier]] == layers.chains[entry]:
                        lost += SAME_CHAIN
                if in_the_way >= 0:
                    blame[stop] |= in_the_way
                    continue
                bound = gained[stop] - lost
                bound += _hope(layers, stop, layers.hopes[entry], layers.idle_hopes[entry], idled)
                if bound > bar:
                    work -= n_members
                    if _too_like(rivals, entry, trail, stop):
                        continue
                    bound = min(bound, _most_shared(layers, sums, stop, entry) - lost - WAIT * idled)
                if bound <= bar:
                    passed_over = max(passed_over, bound)
                    continue
                at, ends[stop] = ends[stop], ends[stop] + 1
                steps[at, ENTRY], steps[at, BEGIN], steps[at, KM] = entry, begin, km
                steps[at, MINUTES], steps[at, _BOUND], steps[at, _PENALTY] = minutes, bound, lost

        best = first
        for at in range(first, ends[stop]):
            if steps[at, _BOUND] > steps[best, _BOUND]:
                best = at
        work -= 1 + ends[stop] - first
        if ends[stop] == first or steps[best, _BOUND] <= bar:
            if ends[stop] > first:
                passed_over = max(passed_over, steps[best, _BOUND])
            stop -= 1
            if stop >= 0 and worth == -np.inf and not rivals.holds.shape[1]:  # Nothing but conditions cut it.
                entry, blame[stop] = trail[stop], blame[stop] | blame[stop + 1]
                dead.minute[entry], dead.spent[entry] = taken[stop, BEGIN], spent[stop]
                for earlier in range(stop):
                    dead.before[entry, earlier] = trail[earlier] if blame[stop + 1] >> earlier & 1 else -1
            continue

        ends[stop] -= 1
        for column in range(6):
            taken[stop, column], steps[best, column] = steps[best, column], steps[ends[stop], column]
        entry = trail[stop] = int(taken[stop, ENTRY])
        if stop == n_stops - 1:
            worth = taken[stop, _BOUND]  # At the last stop the bound is the worth.
            for earlier in range(n_stops):
                for column in range(path.shape[1]):
                    path[earlier, column] = taken[earlier, column]
            ends[stop] = first
            continue
        stop, arrived = stop + 1, True
        gained[stop], spent[stop] = (
            gained[stop - 1] + layers.gains[entry],
            spent[stop - 1] + layers.prices[entry],
        )
        penalty[stop] = taken[stop - 1, _PENALTY]
        for member in range(n_members):
            sums[stop, member] = sums[stop - 1, member] + layers.shares[entry, member]
    return worth, passed_over, work


@njit(cache=True, inline="always")
def _hope(layers: Layers, stop: int, hope: float, idle_hope: float, idle: float) -> float:
    """Return the most that the rest of the day adds, less WAIT for all of the day's idle minutes."""
    if idle >= layers.least_idle[stop]:
        return hope - WAIT * idle
    return min(hope - WAIT * idle, idle_hope - WAIT * layers.least_idle[stop])


@njit(cache=True, inline="always")
def _begin(begins: BeginTimes, entry: int, minute: float) -> float:
    """Return when a visit can begin, for those who get there at a minute."""
    for at in range(begins.offsets[entry], begins.offsets[entry + 1]):
        if minute <= begins.lasts[at]:
            return max(minute, begins.firsts[at])
    return _NEVER


@njit(cache=True, inline="always")
def _dead_end(dead: _DeadEnds, entry: int, begin: float, spent: float, trail: np.ndarray, stop: int) -> int:
    """If a step is known to lead nowhere, return the bits of the stops that are in the way. Otherwise -1."""
    if begin < dead.minute[entry] or spent < dead.spent[entry]:
        return -1
    in_the_way = 0
    for earlier in range(stop):
        if dead.before[entry, earlier] == trail[earlier]:
            in_the_way |= 1 << earlier
        elif dead.before[entry, earlier] >= 0:
            return -1
    return in_the_way


@njit(cache=True, inline="always")
def _too_like(rivals: Rivals, entry: int, trail: np.ndarray, stop: int) -> bool:
    for rival in range(rivals.holds.shape[1]):
        shared = rivals.holds[entry, rival]
        for earlier in range(stop):
            shared += rivals.holds[trail[earlier], rival]
        if shared > rivals.most:
            return True
    return False


@njit(cache=True, inline="always")
def _most_shared(layers: Layers, sums: np.ndarray, stop: int, entry: int) -> float:
    """Return what the shares would be worth if each member had their way at every later stop."""
    least, mean = np.inf, 0.0
    for member in range(len(layers.weights)):
        total = sums[stop, member] + layers.shares[entry, member] + layers.shares_after[stop, member]
        least, mean = min(least, total), mean + layers.weights[member] * total
    return WORST_OFF * least + (1 - WORST_OFF) * mean
