"""A stop's candidates: filter and score as for a list, then drop what the day rules out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cdgrs.candidates import BeginTimes, Candidates
from cdgrs.keys import key_of
from cdgrs.runtime.pacing import in_turn, paced
from cdgrs_domain.data import geography
from cdgrs_domain.serving.candidates.sample import along_curve, sample
from cdgrs_domain.serving.candidates.shares import matches_first, shares_of
from cdgrs_domain.serving.candidates.visits import Visit, begin_times
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.serving.filters import FILTERS, Constraints
from cdgrs_domain.serving.ranking import Answer, GroupQuery, rank_in_turns

_MANY_SCORES = 100_000  # members × places; some milliseconds


@dataclass(frozen=True)
class StopQuery:
    """protos/cdgrs/v1/candidate_service.proto describes the fields."""

    group: GroupQuery
    visit: Visit
    keep_unknown_hours: bool
    has_budget: bool
    circles: Sequence[tuple[geography.Position, float]]
    start_points: Sequence[geography.Position]
    most: int


class Supply(NamedTuple):
    """There are either candidates and their rows, or the name of the condition that removed the last."""

    answer: Answer
    emptied_by: str = ""
    rows: np.ndarray = np.zeros(0, np.int64)
    candidates: Candidates | None = None
    complete: bool = True


async def find_candidates(domain: Domain, stop: StopQuery) -> Supply:
    wanted = replace(stop.group.constraints, all_branches=True)
    answer = await rank_in_turns(domain, replace(stop.group, page_size=1, constraints=wanted))
    catalogue, rows = domain.catalogue, answer.group.candidates
    if not len(rows):
        return Supply(answer, _last_filter(domain, wanted, answer))
    async for condition, passes in paced(_conditions(domain, stop, answer)):
        if not len(rows := rows[passes(rows)]):
            return Supply(answer, condition)
    points, prices = catalogue.points[rows], catalogue.prices[rows]  # Writes may come in from here on.
    begins = await begin_times(catalogue.hours, rows, stop.visit, stop.keep_unknown_hours)
    if not len(open_ones := np.flatnonzero(np.diff(begins.offsets))):
        unsure = await begin_times(catalogue.hours, rows, stop.visit, keep_unknown=True)
        return Supply(answer, "unknown_hours" if len(unsure.firsts) else "hours")

    id_ranks = catalogue.ids.ranks[rows[open_ones]]
    choose = partial(_choose, stop, answer, rows[open_ones], points[open_ones], prices[open_ones], id_ranks)
    many = len(open_ones) * len(answer.weights) > _MANY_SCORES
    picks, shares = await in_turn(choose) if many else choose()
    kept = open_ones[picks]
    rows, points, begins = rows[kept], points[kept], begins.take(kept)
    start_km = np.zeros(len(rows))
    async for origin in paced(stop.start_points):
        start_km = np.maximum(start_km, geography.distances_km(points, origin))
    chains = catalogue.chain_of[rows].astype(np.uint64)
    candidates = Candidates(
        # One object of a map may be listed in two domains, while unlike places may share an id such as "1".
        places=catalogue.ids.keys[rows] ^ points.sum(axis=1).view(np.uint64),
        chains=chains * np.uint64(key_of(domain.name) | 1),
        points=points,
        prices=prices[kept],
        start_km=start_km,
        shares=shares,
        begins=begins,
        sure_begins=await _sure_begins(domain, rows, stop, begins),
    )
    return Supply(answer, "", rows, candidates, complete=len(picks) == len(open_ones))


def _last_filter(domain: Domain, wanted: Constraints, answer: Answer) -> str:
    """Name the filter that left nothing. Members' visits count last, as if they ran after the others."""
    allowed, removed = domain.item_filter().apply(replace(wanted, visited="keep"), [])
    if allowed.any():
        return "visited"
    return next((name for name in reversed(FILTERS) if name in removed), "empty")


def _conditions(
    domain: Domain, stop: StopQuery, answer: Answer
) -> Iterator[tuple[str, Callable[[np.ndarray], np.ndarray]]]:
    """Yield the name and the test of each condition that is hard in a plan, beyond those of a list."""
    catalogue = domain.catalogue
    if matches := answer.matches:
        yield "search", lambda rows: matches.levels[rows] > 0
    if vetoed_ids := {item_id for member in stop.group.members for item_id in member.vetoed_ids}:
        yield "vetoes", lambda rows: ~np.isin(rows, catalogue.ids.rows(vetoed_ids))
    yield "position", lambda rows: ~np.isnan(catalogue.points[rows, 0])

    def within(centre: geography.Position, km: float, rows: np.ndarray) -> np.ndarray:
        return geography.distances_km(catalogue.points.take(rows, axis=0), centre) <= km

    for centre, km in stop.circles:
        yield "max_leg_km", partial(within, centre, km)
    if stop.has_budget and not stop.group.constraints.keep_unknown:
        yield "unknown_price", lambda rows: ~np.isnan(catalogue.prices[rows])


def _choose(
    stop: StopQuery,
    answer: Answer,
    rows: np.ndarray,
    points: np.ndarray,
    prices: np.ndarray,
    id_ranks: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return which of the rows to send, and members' shares of those. This does not read the domain."""
    order = along_curve(points, id_ranks)
    rows, spoken = rows[order], iter(answer.group.scores)
    scores = [
        (next(spoken) if weight else scored.scoring.scores.values())[rows]
        for scored, weight in zip(answer.scored_members, answer.weights.tolist(), strict=True)
    ]
    if answer.matches:
        scores = [matches_first(own, answer.matches.levels[rows]) for own in scores]
    picks = sample(scores, answer.weights, prices[order] if stop.has_budget else None, stop.most)
    shares = np.empty((len(picks), len(scores)), np.float32)
    for member, (own, scored) in enumerate(zip(scores, answer.scored_members, strict=True)):
        shares[:, member] = shares_of(own, picks)
        if len(scored.disliked):
            shares[np.isin(rows[picks], scored.disliked), member] = 0
    return order[picks], shares


async def _sure_begins(domain: Domain, rows: np.ndarray, stop: StopQuery, begins: BeginTimes) -> BeginTimes:
    if not stop.keep_unknown_hours:
        return begins
    return await begin_times(domain.catalogue.hours, rows, stop.visit, keep_unknown=False)
