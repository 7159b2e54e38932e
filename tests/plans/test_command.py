"""`cdgrs plan`."""

from datetime import datetime

import pytest

from cdgrs.client import Position, Profile
from cdgrs_cli.plans.clock import read_time
from cdgrs_cli.plans.stops import read_stop
from tests.plans.towns import HELSINKI, SATURDAY


def test_a_day_is_printed_on_the_clock_of_its_places(cdgrs, town):
    town.add("attractions", "museum", price=8)
    town.add("restaurants", "lunch", 0.3, hours="12:00-15:00")
    town.client.put_profiles([Profile(user_id=town.id("ann"), liked_tags=["art"])])
    stops = [f"--stop={domain}:60,tag={town.tag}" for domain in ("attractions", "restaurants")]
    lines = cdgrs("plan", town.id("ann"), "--start=2027-06-12T10:00", *stops).out.splitlines()
    assert lines[0] == (
        "Plan 1: Saturday 2027-06-12 (Europe/Helsinki), 0.3 km in 5 min, 55 min to spare, costs at least 8"
    )
    assert lines[3].startswith("12:00-13:00  0.30 km, 5 min, wait 55 min")
    assert lines[4].startswith("Best stop: ")


def test_a_typed_time_is_that_of_the_city_where_the_plan_is(cdgrs, town):
    town.add("attractions", "in Helsinki")
    town.add("attractions", "in Tokyo", position=Position(latitude=35.68, longitude=139.77), tags=["east"])
    answer = cdgrs(
        "plan", "ann", "--start=2027-06-12T10:00", f"--stop=attractions:60,tag={town.tag},tag=east", "--json"
    )
    assert answer.json["plans"][0]["stops"][0]["arrive_time"] == "2027-06-12T01:00:00Z"


def test_without_a_plan_the_command_fails_and_says_what_to_loosen(cdgrs, town):
    town.add("attractions", "museum", price=8)
    outcome = cdgrs("plan", "ann", f"--stop=attractions:60,tag={town.tag}", "--budget=5", status=1)
    assert "Stop 1 (attractions)" in outcome.err and "Raise budget" in outcome.err


@pytest.mark.parametrize(
    "text", ["attractions", "attractions:an hour", "attractions:60,colour=red", "hotels:9,max-price=x"]
)
def test_a_stop_that_cannot_be_read_is_refused(cdgrs, text):
    assert "--stop" in cdgrs("plan", "ann", "--stop", text, status=2).err


def test_a_comma_stays_in_a_value_unless_a_condition_follows():
    text = "restaurants:45,search=fish, chips,near=60.1,24.9, within-km=2,after=09:00,before=01:00"
    stop = read_stop(text, "Europe/Helsinki", SATURDAY)
    assert (stop.search, stop.constraints.near.longitude, stop.constraints.within_km) == (
        "fish, chips",
        24.9,
        2,
    )
    assert stop.earliest_time.ToDatetime(HELSINKI) == SATURDAY.replace(hour=9)
    assert stop.latest_time.ToDatetime(HELSINKI) == SATURDAY.replace(day=13, hour=1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("18:30", "2027-03-27T18:30+02:00"),
        ("9:00", "2027-03-28T09:00+03:00"),
        ("Monday 10:00", "2027-03-29T10:00+03:00"),
        ("2027-03-28T10:00Z", "2027-03-28T10:00Z"),
    ],
)
def test_typed_times_follow_the_clocks_when_they_change(text, expected):
    since = datetime(2027, 3, 27, 12, tzinfo=HELSINKI)
    assert read_time("--start", text, "Europe/Helsinki", since) == datetime.fromisoformat(expected)
