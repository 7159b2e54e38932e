"""A plan's request, as questions to the domains and as a day to search."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from google.protobuf.timestamp_pb2 import Timestamp

from cdgrs.candidates import Candidates
from cdgrs.giving_way import whose_turn
from cdgrs.v1.candidate_service_pb2 import ListCandidatesRequest, ListCandidatesResponse
from cdgrs.v1.plan_service_pb2 import TravelMode
from cdgrs.v1.planner_service_pb2 import SearchPlansRequest
from cdgrs.v1.position_pb2 import Position
from cdgrs_aggregator.planning.day import Day, Window, windows_of
from cdgrs_aggregator.planning.travel import MODES

_LODGING = "hotels"  # Few give hours, and those who start or end the day there are let in.
_ROUNDING_KM = 1e-6  # A domain's circles only save work, so they err on the wide side.
_LONG_DAY_MINUTES = 28 * 60  # beyond a usual day's: from midnight until the next night is over
_LONG_DAY_LEGS = 5  # times the usual longest leg


class PlanQuestion:
    """Times are whole minutes since `start_minute`, rounded into the bounds that the caller gave.

    Where the caller set no end or no longest leg, it asks for a usual day, or for a `long_day`.
    """

    def __init__(self, message: SearchPlansRequest, long_day: bool = False) -> None:
        self.request, self.queries = message.request, message.stops
        request, self.stops = self.request, self.request.stops
        mode = TravelMode.Name(request.travel_mode).removeprefix("TRAVEL_MODE_").lower()
        self.mode = MODES[mode if request.travel_mode else "walk"]
        default_leg_km = self.mode.default_leg_km * (_LONG_DAY_LEGS if long_day else 1)
        self.max_leg_km = request.max_leg_km if request.HasField("max_leg_km") else default_leg_km
        self.start_minute = _minute_from(request.start_time)
        self._usual_windows = self._windows(0)
        self.windows = self._windows(_LONG_DAY_MINUTES) if long_day else self._usual_windows
        self.is_widest = long_day or (request.HasField("end_time") and request.HasField("max_leg_km"))

    def _windows(self, extra: int) -> list[Window]:
        request, start = self.request, self.start_minute
        return windows_of(
            [stop.minutes for stop in self.stops],
            [
                _minute_from(s.earliest_time) - start if s.HasField("earliest_time") else None
                for s in self.stops
            ],
            [s.latest_time.seconds // 60 - start if s.HasField("latest_time") else None for s in self.stops],
            request.end_time.seconds // 60 - start if request.HasField("end_time") else None,
            first_leg=bool(request.start_points),
            extra=extra,
        )

    def for_domain(self, number: int, anchors: Mapping[int, Position], most: int) -> ListCandidatesRequest:
        """`anchors` are the places of fixed stops, by the stop's number."""
        stop, query, starts = self.stops[number], self.queries[number].query, self.request.start_points
        lodging = stop.domain == _LODGING and number in (0, len(self.stops) - 1)
        asked = ListCandidatesRequest(
            query=query,
            start_minute=self.start_minute,
            earliest=self.windows[number].earliest,
            latest=self.windows[number].latest,
            minutes=stop.minutes,
            keep_unknown_hours=query.constraints.keep_unknown or lodging,
            has_budget=self.request.HasField("budget"),
            start_points=() if number else starts,
            most=most,
        )
        if self.windows[number] != self._usual_windows[number]:
            asked.last_opening = self._usual_windows[number].latest
        for other, centre, km in self._known_whereabouts(anchors):
            if other != number:
                asked.circles.add(centre=centre, km=km + abs(number - other) * self.max_leg_km + _ROUNDING_KM)
        return asked

    def _known_whereabouts(self, anchors: Mapping[int, Position]) -> Iterator[tuple[int, Position, float]]:
        """Yield a stop's number, or -1 for the start, with a point and how far from it the stop can be."""
        yield from ((-1, start, 0) for start in self.request.start_points)
        yield from ((number, place, 0) for number, place in anchors.items())
        for number, stop in enumerate(self.queries):
            if (wanted := stop.query.constraints).HasField("within_km"):
                yield number, wanted.near if wanted.HasField("near") else wanted.near_all[0], wanted.within_km

    def whose_turn(self, weights: np.ndarray) -> int | None:
        """Return the member, of those who have a say, who has given way for long enough."""
        speakers = np.flatnonzero(weights)
        due = whose_turn(np.array([member.gave_way for member in self.queries[0].query.members])[speakers])
        return None if due is None else int(speakers[due])

    def day(self, candidates: Sequence[Candidates], weights: np.ndarray) -> Day:
        return Day(
            candidates,
            [stop.minutes for stop in self.stops],
            self.windows,
            weights,
            self.mode.minutes_per_km,
            self.max_leg_km,
            self.request.budget if self.request.HasField("budget") else math.inf,
        )


def say_of(replies: Sequence[ListCandidatesResponse]) -> np.ndarray:
    """Return each member's mean weight in the stops' domains."""
    return np.mean([[member.weight for member in reply.members] for reply in replies], axis=0)


def position_of(point: np.ndarray) -> Position:
    x, y, z = point.tolist()
    return Position(
        latitude=math.degrees(math.atan2(z, math.hypot(x, y))), longitude=math.degrees(math.atan2(y, x))
    )


def _minute_from(time: Timestamp) -> int:
    return -(-time.ToNanoseconds() // (60 * 10**9))
