"""What a group sees of PlanService."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from cdgrs.client import AsyncClient, Client, DomainPreferences, Profile, stop
from tests.gateway.town import fetch, refused
from tests.plans.towns import SATURDAY, Town, at, names, obstacle, times

HOUR = timedelta(hours=1)


def test_a_bare_request_stays_in_one_city_and_near_at_hand(town):
    for city in (0, -40):
        town.add("attractions", f"museum {city}", city)
        town.add("restaurants", f"far {city}", city + 2.5)
    town.add("restaurants", "near", -40.3)
    answer = town.plan("attractions", "restaurants")
    assert names(answer) == ["museum -40", "near"]
    assert times(answer) == ["10:00", "11:05"]
    assert answer.plans[0].distance_km == pytest.approx(0.3, abs=1e-3)
    assert answer.plans[0].stops[1].time_zone == "Europe/Helsinki"
    assert answer.unknown_member_ids == [town.id("ann"), town.id("bob")]


def test_the_group_waits_for_a_place_to_open_but_not_overnight(town):
    town.add("attractions", "museum", hours="Mo-Su 11:00-17:00")
    answer = town.plan("attractions")
    assert (times(answer), answer.plans[0].wait_minutes) == (["11:00"], 60)
    evening = SATURDAY + 6.5 * HOUR
    assert obstacle(town.plan("attractions", start_time=evening)) == (0, "hours")
    assert times(town.plan("attractions", start_time=evening, end_time=evening + 24 * HOUR)) == ["11:00"]


@pytest.mark.parametrize("hours_before", [0, 3, 10])
def test_a_morning_museum_may_be_followed_by_a_dinner_that_opens_in_the_evening(town, hours_before):
    town.add("attractions", "museum", hours="10:00-17:00")
    town.add("restaurants", "dinner", 0.5, hours="Sa 18:00-23:00")
    town.add("restaurants", "club", 0.5, hours="Su 01:00-05:00")
    town.add("restaurants", "tomorrow's breakfast", hours="Su 07:00-11:00")
    start = SATURDAY - hours_before * HOUR
    answer = town.plan("attractions", "restaurants", "restaurants", start_time=start, max_leg_km=1)
    assert times(answer) == ["10:00", "18:00", "01:00"]
    assert obstacle(town.plan("attractions", *["restaurants"] * 3, start_time=start))[0] == 3


def test_a_leg_that_the_request_allows_may_take_all_day(town):
    town.add("attractions", "trailhead")
    town.add("restaurants", "hut", 30)
    assert times(town.plan("attractions", "restaurants", max_leg_km=31)) == ["10:00", "19:08"]
    assert obstacle(town.plan("attractions", "restaurants")) == (1, "max_leg_km")


def test_without_a_longest_leg_a_long_walk_is_planned_only_if_there_is_no_other(town):
    town.add("attractions", "museum")
    town.add("restaurants", "far", 5)
    assert names(town.plan("attractions", "restaurants")) == ["museum", "far"]
    town.add("restaurants", "near", 2)
    assert [plan.stops[1].item.name for plan in town.plan("attractions", "restaurants").plans] == ["near"]


def test_a_visit_may_run_past_midnight_on_the_eve_s_hours(town):
    town.add("restaurants", "bar", hours="Sa 18:00-02:00")
    late = SATURDAY + 13.5 * HOUR
    assert names(town.plan(town.stop("restaurants", 150), start_time=late)) == ["bar"]
    assert obstacle(town.plan(town.stop("restaurants", 151), start_time=late)) == (0, "hours")


def test_a_start_between_minutes_is_never_brought_forward(town):
    town.add("attractions", "park")
    assert times(town.plan("attractions", start_time=SATURDAY + timedelta(microseconds=1))) == ["10:01"]


def test_a_stop_s_window_holds(town):
    town.add("attractions", "museum")
    town.add("restaurants", "lunch", 1)
    lunch = town.stop("restaurants", earliest_time=SATURDAY + 9 * HOUR)
    assert times(town.plan("attractions", lunch)) == ["10:00", "19:00"]
    for minutes in (30, 70):
        lunch = town.stop("restaurants", latest_time=SATURDAY + timedelta(minutes=minutes))
        assert obstacle(town.plan("attractions", lunch)) == (1, "time")


def test_with_time_to_spare_before_dinner_an_open_door_still_beats_a_closed_one(town):
    town.add("attractions", "opens at noon", 0, hours="12:00-17:00")
    town.add("attractions", "open", 0.3)
    town.add("restaurants", "dinner")
    dinner = town.stop("restaurants", earliest_time=SATURDAY + 8 * HOUR)
    assert names(town.plan("attractions", dinner)) == ["open", "dinner"]


def test_unknown_hours_and_prices_drop_a_place_unless_they_are_kept(town):
    town.add("attractions", "statue", hours="")
    assert obstacle(town.plan("attractions")) == (0, "unknown_hours")
    assert obstacle(town.plan("attractions", budget=5)) == (0, "unknown_price")
    (plan,) = town.plan("attractions", budget=5, keep_unknown=True).plans
    assert not plan.stops[0].HasField("open") and not plan.HasField("cost")


def test_hotels_without_hours_open_and_close_the_day(town):
    town.add("hotels", "first", 0, hours="")
    town.add("attractions", "museum", 0.2)
    town.add("hotels", "shut", 0.2, hours="Mo 09:00-10:00")
    town.add("hotels", "last", 0.5, hours="")
    answer = town.plan(
        town.stop("hotels", 0, item_id=town.id("first")), "attractions", town.stop("hotels", 600)
    )
    assert names(answer) == ["first", "museum", "last"]
    assert times(answer) == ["10:00", "10:04", "11:09"]


def test_the_longest_of_the_members_trips_counts(town):
    town.add("restaurants", "by ann", 0)
    town.add("restaurants", "halfway", 1.9)
    answer = town.plan("restaurants", start_points=[at(0), at(4)], travel_mode="cycle", max_leg_km=3)
    assert [(p.stops[0].item.name, p.travel_minutes) for p in answer.plans] == [("halfway", 11)]
    assert obstacle(town.plan("restaurants", start_points=[at(0), at(4)], max_leg_km=2)) == (0, "max_leg_km")


def test_a_visited_place_comes_only_if_it_is_fixed_or_kept(town):
    town.add("restaurants", "usual")
    town.client.put_ratings("restaurants", [(town.id("ann"), town.id("usual"), 5)])
    assert obstacle(town.plan("restaurants")) == (0, "visited")
    assert names(town.plan("restaurants", visited="keep")) == ["usual"]
    assert names(town.plan(town.stop("restaurants", item_id=town.id("usual")))) == ["usual"]
    assert obstacle(town.plan(town.stop("restaurants", item_id="nowhere"))) == (0, "item_id")


def test_a_veto_holds_even_if_nothing_else_is_left(town):
    town.add("restaurants", "only")
    shown = town.client.recommend("restaurants", town.id("bob"), all_tags=town.tag)
    town.client.send_feedback(shown.answer_id, town.id("only"), "bad")
    assert obstacle(town.plan("restaurants")) == (0, "vetoes")
    assert names(town.plan("restaurants", members=["ann"])) == ["only"]


def test_members_needs_hold_and_are_named(town):
    town.add("restaurants", "steak", price=10)
    town.add("restaurants", "dear greens", tags=["vegan"], price=50)
    needs = {"restaurants": DomainPreferences(budget=20, required_tags=["vegan"])}
    town.client.put_profiles([Profile(user_id=town.id("bob"), domains=needs)])
    assert "ignore_needs" in town.plan("restaurants").obstacle.text
    assert len(town.plan("restaurants", ignore_needs=True).plans) == 2
    town.add("restaurants", "greens", tags=["vegan"], price=20)
    assert [plan.stops[0].item.name for plan in town.plan("restaurants").plans] == ["greens"]


def test_whoever_gives_way_at_the_museum_gets_their_lunch(town):
    for domain in ("attractions", "restaurants"):
        town.client.put_items(
            domain, [town.place(f"{kind} {domain}", tags=[kind]) for kind in ("old", "new")]
        )
    likes = {"ann": "old", "bob": "old", "cat": "old", "dan": "new", "eve": "anything"}
    town.client.put_profiles(
        [Profile(user_id=town.id(name), liked_tags=[tag]) for name, tag in likes.items()]
    )
    plan = town.plan("attractions", "restaurants", members=likes).plans[0]
    assert [plan.stops[member.best_stop].item.tags[1] for member in plan.members[:4]] == ["old"] * 3 + ["new"]
    assert plan.members[4].share == 1


def test_among_equals_the_best_stop_is_the_longest_visit_and_never_where_the_day_only_ends(town):
    for domain in ("attractions", "restaurants", "hotels"):
        town.client.put_items(domain, [town.place(f"{domain} {n}") for n in range(2)])
    bed = town.stop("hotels", 0)
    assert town.plan("attractions", town.stop("restaurants", 30), bed).plans[0].members[0].best_stop == 0
    fixed = town.stop("attractions", item_id=town.id("attractions 0"))
    assert town.plan(fixed, bed).plans[0].members[0].best_stop == 0


def test_a_stop_s_search_is_a_condition(town):
    town.add("restaurants", "Pizza Place")
    town.add("restaurants", "Sushi Bar", 2)
    answer = town.plan(town.stop("restaurants", search="sushi"), start_points=[at(0)])
    assert [plan.stops[0].item.name for plan in answer.plans] == ["Sushi Bar"]
    assert obstacle(town.plan(town.stop("restaurants", search="goulash"))) == (0, "search")


def test_a_place_in_two_domains_comes_once_and_an_id_in_two_domains_may_come_twice(town):
    town.add("attractions", "tower")
    town.add("restaurants", "tower")
    assert obstacle(town.plan("attractions", "restaurants")) == (1, "repeat")
    town.add("restaurants", "tower", 0.1)
    assert names(town.plan("attractions", "restaurants")) == ["tower", "tower"]


def test_a_place_without_a_position_is_in_no_plan(town):
    town.add("attractions", "somewhere", position=None)
    assert obstacle(town.plan("attractions", keep_unknown=True)) == (0, "position")


@pytest.fixture(scope="module")
def crowded(api):
    """3,000 restaurants that the members like, and three that they do not, which are each the only fit."""
    town, rng = Town(api, "crowded"), random.Random(0)
    liked = {"hours": "08:00-16:00", "price": 30, "tags": ["good"]}
    places = [town.place(f"r{n}", rng.random(), rng.random(), **liked) for n in range(3_000)]
    places += [
        town.place("remote", 9, hours="08:00-16:00", price=30),
        town.place("cheap", 0.5, 0.5, hours="08:00-16:00", price=3),
        town.place("late", 0.4, 0.6, hours="08:00-23:00", price=30),
    ]
    api.put_items("restaurants", places)
    api.put_items("attractions", [town.place("castle", 10, tags=["castle"]), town.place("park", price=5)])
    api.put_profiles([Profile(user_id=town.id("ann"), liked_tags=["good"])])
    return town


def test_among_thousands_the_only_place_in_reach_in_budget_or_open_is_found(crowded):
    castle = crowded.stop("attractions", all_tags=["castle"])
    assert names(crowded.plan(castle, "restaurants")) == ["castle", "remote"]
    assert names(crowded.plan("attractions", "restaurants", budget=8)) == ["park", "cheap"]
    park = crowded.stop("attractions", 299, no_tags=["castle"])
    assert names(crowded.plan(park, "restaurants", start_points=[at(-0.5)])) == ["park", "late"]
    assert obstacle(crowded.plan("attractions", "restaurants", budget=7.99)) == (1, "budget")


def test_the_heaviest_request_is_answered(crowded):
    members = ["ann", *map(str, range(99))]
    answer = crowded.plan(*[crowded.stop("restaurants", 20)] * 8, members=members, start_points=[at(0)] * 100)
    assert [len({each.item_id for each in plan.stops}) for plan in answer.plans] == [8] * 3


def test_http_and_the_asyncio_client_give_the_same_plan(town, planner):
    town.add("attractions", "museum")
    stops = [{"domain": "attractions", "minutes": 90, "constraints": {"all_tags": [town.tag]}}]
    body = {"member_ids": ["ann"], "start_time": "2027-06-12T10:00:00+03:00", "stops": stops}
    (plan,) = json.loads(fetch(planner.http_address, "/cdgrs.v1.PlanService/Plan", body).data)["plans"]
    assert (plan["stops"][0]["itemId"], plan["stops"][0]["leaveTime"]) == (
        town.id("museum"),
        "2027-06-12T08:30:00Z",
    )


async def test_a_saved_group_plans_through_the_asyncio_client(town, gateway):
    town.add("attractions", "museum")
    async with AsyncClient(gateway) as client:
        await client.put_group(town.id("group"), ["ann", "bob"])
        answer = await client.plan(
            group_id=town.id("group"), start_time=SATURDAY, stops=[town.stop("attractions")]
        )
    assert [member.user_id for member in answer.plans[0].members] == ["ann", "bob"]


LUNCH = ("restaurants", 60)


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        ("member_ids", {"member_ids": []}),
        ("start_time", {"start_time": None}),
        ("start_time", {"start_time": datetime(2027, 6, 12, 10)}),
        ("start_time", {"start_time": datetime(9999, 12, 31, tzinfo=UTC)}),
        ("end_time", {"end_time": SATURDAY - HOUR}),
        ("end_time", {"end_time": SATURDAY + 49 * HOUR}),
        ("stops", {"stops": []}),
        ("stops", {"stops": [LUNCH] * 9}),
        ("stops", {"stops": [("restaurants", 1_000)] * 3}),
        (r"stops\[0\].minutes", {"stops": [("restaurants", 0)]}),
        (r"stops\[1\].minutes", {"stops": [LUNCH, ("restaurants", -1)]}),
        (r"stops\[1\].minutes", {"stops": [LUNCH, ("restaurants", 0), LUNCH]}),
        (r"stops\[1\].item_id", {"stops": [stop(*LUNCH, item_id="a")] * 2}),
        (r"stops\[0\].constraints.open_at", {"stops": [stop(*LUNCH, open_at="Friday 12:00")]}),
        (r"stops\[0\].latest_time", {"stops": [stop(*LUNCH, latest_time=SATURDAY - HOUR)]}),
        (
            r"stops\[0\].earliest_time",
            {"stops": [stop(*LUNCH, earliest_time=SATURDAY + HOUR, latest_time=SATURDAY)]},
        ),
        ("max_leg_km", {"max_leg_km": float("nan")}),
        ("budget", {"budget": -1}),
        ("max_plans", {"max_plans": 4}),
        ("travel_mode", {"travel_mode": "fly"}),
        (r"start_points\[0\].latitude", {"start_points": [(91, 0)]}),
        ("member_weights", {"member_weights": {"stranger": 1}}),
    ],
)
def test_bad_input_is_refused_by_field(api, field, changes):
    with refused("INVALID_ARGUMENT", f"(^| ){field}: "):
        api.plan(**{"member_ids": ["ann"], "start_time": SATURDAY, "stops": [LUNCH]} | changes)


def test_an_unknown_domain_is_refused_by_field(api):
    with refused("NOT_FOUND", r"stops\[1\].domain"):
        api.plan("ann", start_time=SATURDAY, stops=[LUNCH, ("zoos", 60)])


def test_a_missing_home_is_refused_under_its_stop(api):
    with refused("FAILED_PRECONDITION", r"^stops\[1\].constraints.near_homes"):
        api.plan("ann", start_time=SATURDAY, stops=[LUNCH, stop(*LUNCH, near_homes=True)])


def test_a_domain_that_is_down_is_named(start_cluster):
    cluster = start_cluster()
    with Client(cluster.address) as client:
        town = Town(client, "down")
        town.add("restaurants", "lunch")
        cluster.processes["hotels"][0].stop()
        assert town.plan("restaurants").unreachable == ["hotels"]
        with refused("UNAVAILABLE", "hotels is unavailable"):
            town.plan("restaurants", "hotels")
