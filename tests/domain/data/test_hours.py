"""The table of hours, against a calendar that is painted apart from it."""

import random
from datetime import UTC, date, datetime, time, timedelta
from itertools import combinations, groupby
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from cdgrs.hours import Moment, timetable_of
from cdgrs_domain.data.hours import HoursTable
from tests.hours import is_open
from tests.painted_hours import late_in, painted, random_hours

DATES = late_in(2027, 12)
GERMAN_HOLIDAYS = {date(2027, 12, 25), date(2027, 12, 26)}
# Nuuk's clocks change at midnight, with Berlin's. Kathmandu's never do, and are 45 minutes off the hour.
ZONES = ["Europe/Berlin", "America/Nuuk", "Asia/Kathmandu"]
STEP = 15  # minutes: no generated hours and none of these clocks change in between


def answer(timetable, hour, minute):
    return is_open(timetable, Moment(datetime.combine(DATES[hour // 24], time(hour % 24, minute))))


def test_random_hours_agree_with_a_painted_calendar():
    rng = random.Random(0)
    for _ in range(600):
        text, rules = random_hours(rng, "Dec")
        timetable, expected = timetable_of(text, "Europe/Berlin"), painted(rules, DATES, GERMAN_HOLIDAYS)
        for hour in rng.sample(range(24, 24 * len(DATES)), 30):
            assert answer(timetable, hour, rng.choice([0, 30, 59])) is expected[hour], (text, hour)


def test_without_a_country_an_answer_holds_whichever_days_are_holidays():
    rng, decided = random.Random(1), 0
    for _ in range(300):
        (text, rules), n = random_hours(rng, "Dec"), rng.randrange(1, len(DATES))
        if "PH" in text:
            choices = [chosen for size in range(3) for chosen in combinations(DATES[n - 1 : n + 1], size)]
            calendars = [painted(rules, DATES, holidays) for holidays in choices]
            for hour in range(24 * n, 24 * n + 24):
                if (state := answer(timetable_of(text), hour, 0)) is not None:
                    assert {calendar[hour] for calendar in calendars} == {state}, (text, hour)
                    decided += 1
    assert decided > 500


def states_from(start, minutes, zone, calendar, dates):
    """Return the painted state of each STEP of a stretch, looking at the zone's clock each time."""
    if start.tzinfo is None:
        start = start.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    shown = ((start + timedelta(minutes=n)).astimezone(ZoneInfo(zone)) for n in range(0, minutes, STEP))
    return [calendar[24 * (local.date() - dates[0]).days + local.hour] for local in shown]


def runs_of(flags):
    bounds, minute = [], 0
    for inside, run in groupby(flags):
        start, minute = minute, minute + STEP * len(list(run))
        bounds += [(start, minute)] * inside
    return bounds


@pytest.mark.parametrize(
    ("dates", "zones", "holidays", "notable"),
    [
        (late_in(2026, 3), ZONES[:2], set(), datetime(2026, 3, 29, 1, tzinfo=UTC)),
        (late_in(2026, 10), ZONES[:2], set(), datetime(2026, 10, 25, 1, tzinfo=UTC)),
        (late_in(2026, 10), ZONES, None, datetime(2026, 10, 25, 1, tzinfo=UTC)),
        (DATES, ZONES[:1], GERMAN_HOLIDAYS, datetime(2027, 12, 26, tzinfo=UTC)),
    ],
    ids=["clocks go forward", "clocks go back", "zones", "holidays"],
)
def test_visits_and_windows_agree_with_a_painted_calendar(dates, zones, holidays, notable):
    rng, table, places, seen = random.Random(2), HoursTable(), {}, set()
    table.reserve(n_rows := 40)
    for _ in range(30):
        while len(places) < n_rows:
            text, rules = random_hours(rng, f"{dates[0]:%b}")
            if holidays is not None or "PH" not in text:
                row, zone = min(set(range(n_rows)) - set(places)), rng.choice(zones)
                table.put(row, timetable_of(text, zone))
                places[row] = text, zone, painted(rules, dates, holidays)
        start = notable + timedelta(minutes=STEP * rng.randint(*rng.choice([(-12, 4), (-150, 60)])))
        if rng.random() < 0.3:  # on each place's own clock, at an hour that all of them show
            start = start.replace(tzinfo=None, hour=rng.randint(4, 22))
        minutes, rows = STEP * rng.randint(1, rng.choice([12, 192])), np.array(rng.sample(range(n_rows), 30))
        opening = table.opening(rows, Moment(start), minutes)
        found = {keep: table.intervals(rows, Moment(start), minutes, keep) for keep in (False, True)}
        for n, row in enumerate(rows.tolist()):
            text, zone, calendar = places[row]
            states = states_from(start, minutes, zone, calendar, dates)
            worst = False if False in states else None if None in states else True
            assert (None if np.isnan(opening[n]) else bool(opening[n])) is worst, (text, zone, start, minutes)
            for keep, (offsets, starts, ends) in found.items():
                own = slice(offsets[n], offsets[n + 1])
                expected = runs_of([keep if state is None else state for state in states])
                assert list(zip(starts[own], ends[own], strict=True)) == expected, (text, zone, start)
            seen.add(worst)
        for row in rng.sample(range(n_rows), 10):  # These are written anew.
            del places[row]
    assert seen == {True, False, None}


@pytest.mark.parametrize(
    ("hours", "start", "minutes", "expected"),
    [
        ("10:00-22:00", "2027-01-08T20:31", 89, True),
        ("10:00-22:00", "2027-01-08T20:31", 90, False),
        ("10:00-14:00,14:01-22:00", "2027-01-08T13:00", 120, False),
        ("Fr 20:00-24:00; Sa 00:00-03:00", "2027-01-08T23:00", 240, True),
        ("18:00+", "2027-01-08T18:00", 61, None),
        ("22:00-04:00", "2027-03-27T23:00", 240, True),  # The night is an hour short,
        ("22:00-04:00", "2027-03-27T23:00", 241, False),
        ("22:00-04:00", "2027-10-30T23:00", 360, True),  # and this one an hour long.
        ("22:00-04:00", "2027-10-30T23:00", 361, False),
        ("20:00-02:30", "2027-10-31T00:00Z", 30, True),
        ("20:00-02:30", "2027-10-31T00:00Z", 70, False),  # It is 02:10 again, but they shut in between.
        ("", "2027-01-08T12:00", 60, None),
    ],
)
def test_a_place_must_be_open_to_the_last_minute_of_a_visit(hours, start, minutes, expected):
    timetable = timetable_of(hours, "Europe/Berlin")
    assert is_open(timetable, Moment(datetime.fromisoformat(start)), minutes) is expected


def test_selectors_with_the_same_parts_are_told_apart():
    table, sunday_in_june = HoursTable(), Moment(datetime(2027, 6, 6, 12))
    table.reserve(2)
    table.put(0, timetable_of("Jan,Su 10:00-14:00"))
    table.put(1, timetable_of("Jan Su 10:00-14:00"))
    assert table.opening(np.arange(2), sunday_in_june).tolist() == [1, 0]
