"""One depth-first pass of branch and bound over a day's layers."""

from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs.candidates import BeginTimes
from cdgrs_aggregator.planning.layers import DOOR, SAME_CHAIN, TRAVEL, WAIT, WORST_OFF, Layers
from cdgrs_aggregator.planning.legs import km_of, squared_chord, whole_minutes

_STEP_WORK = 8  # Weighing a next step takes about as long as passing over so many, and one for each member.

# A step is an entry as it would follow the path so far. These are its columns.
ENTRY, BEGIN, KM, MINUTES, _BOUND, _LOST = _COLUMNS = range(6)
STEP_WIDTH = len(_COLUMNS)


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


class _Path(NamedTuple):
    """By stop: the step that was taken there, what the steps before it add up to, and what is left to try."""

    entries: np.ndarray
    taken: np.ndarray
    sums: np.ndarray  # of each member's shares
    gained: np.ndarray
    spent: np.ndarray
    blame: np.ndarray  # a bit for each earlier stop whose place was in the way
    untried: np.ndarray  # A stop's steps are the rows from its first entry's to its `ends`.
    ends: np.ndarray


@njit(cache=True, nogil=True)
def descend(
    layers: Layers, rivals: Rivals, best: np.ndarray, worth: float, margin: float, work: int
) -> tuple[float, float, int]:
    """Look for plans that are worth more than `worth` + `margin`, and leave the best one's steps in `best`.

    Return its worth, the most that a plan which was passed over could be worth, and the work that is left.
    If that is below 0, the pass was cut short.
    """
    path, dead = _fresh(len(layers.minutes), len(layers.rows), len(layers.weights))
    passed_over, stop, arrived = -np.inf, 0, True
    while stop >= 0 and work >= 0:
        first, bar = layers.starts[stop], worth + margin if worth > -np.inf else worth
        if arrived:
            bound, done = _list_steps(layers, rivals, path, dead, stop, bar)
            passed_over, work, arrived = max(passed_over, bound), work - done, False
        work -= 1 + path.ends[stop] - first
        bound = _take_best_step(path, stop, first)
        if bound <= bar:
            passed_over, stop = max(passed_over, bound), stop - 1
            if stop >= 0 and worth == -np.inf and not rivals.holds.shape[1]:  # Only conditions have cut it.
                _note_dead_end(path, dead, stop)
        elif stop == len(best) - 1:  # Here the bound is the worth.
            worth, path.ends[stop] = bound, first
            for earlier, column in np.ndindex(best.shape):
                best[earlier, column] = path.taken[earlier, column]
        else:
            _add_up(layers, path, stop)
            stop, arrived = stop + 1, True
    return worth, passed_over, work


@njit(cache=True)
def _fresh(n_stops: int, n_entries: int, n_members: int) -> tuple[_Path, _DeadEnds]:
    path = _Path(
        entries=np.zeros(n_stops, np.int64),
        taken=np.zeros((n_stops, STEP_WIDTH)),
        sums=np.zeros((n_stops, n_members)),
        gained=np.zeros(n_stops),
        spent=np.zeros(n_stops),
        blame=np.zeros(n_stops, np.int64),
        untried=np.empty((n_entries, STEP_WIDTH)),
        ends=np.zeros(n_stops, np.int64),
    )
    before = np.empty((n_entries, n_stops), np.int64)
    return path, _DeadEnds(np.full(n_entries, np.inf), np.empty(n_entries), before)


@njit(cache=True, inline="always")
def _list_steps(
    layers: Layers, rivals: Rivals, path: _Path, dead: _DeadEnds, stop: int, bar: float
) -> tuple[float, int]:
    """List a stop's steps that meet the conditions and may pass the bar.

    Return the highest bound of those that cannot pass it, and the work that was done.
    """
    leave = path.taken[stop - 1, BEGIN] + layers.minutes[stop - 1] if stop else 0.0
    lost_before = path.taken[stop - 1, _LOST] if stop else 0.0
    gained, spent, busy = path.gained[stop], path.spent[stop], layers.visits_before[stop]
    end, blame, passed_over, work = layers.starts[stop], 0, -np.inf, 0
    for entry in range(layers.starts[stop], layers.starts[stop + 1]):
        work += 1
        hope = _hope(layers, stop, layers.hopes[entry], layers.later_idle_hopes[entry], leave - busy)
        if gained - lost_before + hope <= bar:  # Nor can any later entry pass.
            passed_over = max(passed_over, gained - lost_before + hope)
            break
        km = layers.start_km[entry]
        if stop:
            squared = squared_chord(layers.points, path.entries[stop - 1], layers.points, entry)
            if squared > layers.longest:
                continue
            km = km_of(squared)

        work += _STEP_WORK
        minutes = whole_minutes(km, layers.minutes_per_km)
        begin = _begin(layers.begins, entry, leave + minutes)
        if begin > layers.latest[entry] or spent + layers.cheapest[entry] > layers.budget:
            continue
        lost = lost_before + (TRAVEL - WAIT) * minutes
        lost += DOOR * (begin - max(leave + minutes, layers.earliest[stop]))
        in_the_way = _dead_end(dead, entry, begin, spent, path.entries, stop)
        for earlier in range(stop):
            other = path.entries[earlier]
            if in_the_way < 0 and layers.distinct and layers.places[other] == layers.places[entry]:
                in_the_way = 1 << earlier
            if layers.chains[entry] and layers.chains[other] == layers.chains[entry]:
                lost += SAME_CHAIN
        if in_the_way >= 0:
            blame |= in_the_way
            continue

        bound = (
            gained - lost + _hope(layers, stop, layers.hopes[entry], layers.idle_hopes[entry], begin - busy)
        )
        if bound > bar:
            work += len(layers.weights)
            if _too_like(rivals, entry, path.entries, stop):
                continue
            bound = min(bound, _most_shared(layers, path.sums, stop, entry) - lost - WAIT * (begin - busy))
        if bound <= bar:
            passed_over = max(passed_over, bound)
            continue
        for column, value in enumerate((float(entry), begin, km, float(minutes), bound, lost)):
            path.untried[end, column] = value
        end += 1
    path.ends[stop], path.blame[stop] = end, blame
    return passed_over, work


@njit(cache=True, inline="always")
def _take_best_step(path: _Path, stop: int, first: int) -> float:
    """Return its bound, or −∞ if none is left."""
    best, last = first, path.ends[stop] - 1
    if last < first:
        return -np.inf
    for at in range(first, last + 1):
        if path.untried[at, _BOUND] > path.untried[best, _BOUND]:
            best = at
    for column in range(STEP_WIDTH):
        path.taken[stop, column] = path.untried[best, column]
        path.untried[best, column] = path.untried[last, column]
    path.entries[stop], path.ends[stop] = int(path.taken[stop, ENTRY]), last
    return path.taken[stop, _BOUND]


@njit(cache=True, inline="always")
def _add_up(layers: Layers, path: _Path, stop: int) -> None:
    entry = path.entries[stop]
    path.gained[stop + 1] = path.gained[stop] + layers.gains[entry]
    path.spent[stop + 1] = path.spent[stop] + layers.prices[entry]
    for member in range(len(layers.weights)):
        path.sums[stop + 1, member] = path.sums[stop, member] + layers.shares[entry, member]


@njit(cache=True, inline="always")
def _note_dead_end(path: _Path, dead: _DeadEnds, stop: int) -> None:
    entry, blame = path.entries[stop], path.blame[stop + 1]
    path.blame[stop] |= blame
    dead.minute[entry], dead.spent[entry] = path.taken[stop, BEGIN], path.spent[stop]
    for earlier in range(stop):
        dead.before[entry, earlier] = path.entries[earlier] if blame >> earlier & 1 else -1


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
    return np.inf


@njit(cache=True, inline="always")
def _dead_end(dead: _DeadEnds, entry: int, begin: float, spent: float, entries: np.ndarray, stop: int) -> int:
    """If a step is known to lead nowhere, return the bits of the stops that are in the way. Otherwise -1."""
    if begin < dead.minute[entry] or spent < dead.spent[entry]:
        return -1
    in_the_way = 0
    for earlier in range(stop):
        if dead.before[entry, earlier] == entries[earlier]:
            in_the_way |= 1 << earlier
        elif dead.before[entry, earlier] >= 0:
            return -1
    return in_the_way


@njit(cache=True, inline="always")
def _too_like(rivals: Rivals, entry: int, entries: np.ndarray, stop: int) -> bool:
    for rival in range(rivals.holds.shape[1]):
        shared = rivals.holds[entry, rival]
        for earlier in range(stop):
            shared += rivals.holds[entries[earlier], rival]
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
