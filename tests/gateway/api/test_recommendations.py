import itertools
import math

import pytest

from cdgrs import limits
from cdgrs.client import CdgrsError, Item, Position, Profile, query
from cdgrs.client.arguments import enum_names
from cdgrs.v1.ranking_pb2 import Model, Strategy
from tests.gateway.town import PEOPLE, ids, metric, ratings, refused
from tests.waiting import eventually

A, B, C = PEOPLE[:3]


@pytest.fixture
def shop(api, new):
    """`shop(name={...}, ...)` stores items, and returns a function that ranks only them, by their names."""

    def stock(**items):
        api.put_items("shops", [Item(item_id=new(name), **fields) for name, fields in items.items()])

        def ask(members=("nobody",), **options):
            answer = api.recommend("shops", members, shortlist_item_ids=map(new, items), **options)
            return [each.removeprefix(new("")) for each in ids(answer)], answer

        return ask

    return stock


def test_the_order_and_repeats_of_members_do_not_matter(api):
    lists = [api.recommend("restaurants", members).recommendations for members in ([A, B], [B, A], [A, A, B])]
    assert len(lists[0]) == 10
    assert lists[0] == lists[1] == lists[2]


def test_a_new_member_is_named_and_does_not_drag_least_misery_down(api):
    known = api.recommend("restaurants", [A, C], strategy="least_misery")
    joined = api.recommend("restaurants", [A, C, "mistyped"], strategy="least_misery")
    assert joined.unknown_member_ids == ["mistyped"]
    assert ids(joined) == ids(known)
    strangers = api.recommend("restaurants", ["new-1", "new-2"])
    assert strangers.unknown_member_ids == ["new-1", "new-2"]
    assert len(ids(strangers)) == 10


def test_the_top_item_is_gone_once_rated_on_any_replica(api, other_api, new):
    top = ids(other_api.recommend("restaurants", new("a")))[0]
    api.rate("restaurants", new("a"), top, 5)
    assert top not in ids(other_api.recommend("restaurants", new("a")))


def test_visited_places_are_dropped_as_the_request_says(api, shop, new):
    ask, members = shop(one={}, all={}, none={}), [new(n) for n in range(5)]
    api.rate("shops", members[0], new("one"), 8)
    api.visit("shops", members, new("all"))
    assert ask(members)[0] == ["none"]
    assert set(ask(members, visited="drop_if_all")[0]) == {"none", "one"}
    assert set(ask(members, visited="keep")[0]) == {"none", "one", "all"}


@pytest.mark.parametrize("remove", ["hide_item", "delete_item"])
def test_a_hidden_or_deleted_item_is_nowhere(api, shop, new, remove):
    ask = shop(**{f"i{n}": {} for n in range(4)})
    (first, second, *_), _ = ask([A])
    token = ask([A], page_size=1)[1].next_page_token
    for name in (first, second):
        getattr(api, remove)("shops", new(name))
    for found in (ask([A])[0], ask(["newcomer"])[0], ask([A], page_token=token)[0]):
        assert len(found) == 2
        assert not {first, second} & set(found)


def test_pages_have_no_repeat_and_no_gap_despite_a_write(api, shop, new):
    ask = shop(**{f"i{n}": {} for n in range(25)})
    seen, answer = ask([A, B])
    for size in (10, 5):
        api.put_ratings("shops", [(new(f"fan{size}-{n}"), new(f"i{size + 3}"), 10) for n in range(5)])
        page, answer = ask([B, A], page_token=answer.next_page_token)
        assert len(page) == size
        seen += page
    assert sorted(seen) == sorted(f"i{n}" for n in range(25))
    assert not answer.next_page_token


def test_a_token_serves_only_its_own_query_on_any_replica(api, other_api):
    token = api.recommend("restaurants", [A]).next_page_token
    assert len(ids(other_api.recommend("restaurants", [A], page_token=token, page_size=3))) == 3
    for domain, members, options in [
        ("hotels", [A], {}),
        ("restaurants", [B], {}),
        ("restaurants", [A], {"max_price": 20}),
        ("restaurants", [A], {"page_token": token[:-8]}),
    ]:
        with refused("INVALID_ARGUMENT", "^page_token: "):
            api.recommend(domain, members, **{"page_token": token, **options})


def test_paging_ends_at_the_stated_depth(shop):
    ask, seen, token = shop(**{f"i{n}": {} for n in range(limits.PAGING_DEPTH + 50)}), [], ""
    for _ in range(3):
        page, answer = ask(page_size=900, page_token=token, brief=True)
        seen, token = seen + page, answer.next_page_token
    assert len(seen) == len(set(seen)) == limits.PAGING_DEPTH
    assert not token


def test_filters_come_before_the_cut(shop, new):
    ask = shop(**{f"i{n}": {} for n in range(10)})
    best = ask(page_size=5)[0]
    assert ask(page_size=3, excluded_item_ids=map(new, best[:2]))[0] == best[2:]


def test_an_empty_list_says_what_each_filter_removed(shop):
    ask = shop(a={"price": 9, "tags": ["m"]}, b={"price": 1}, c={"price": 1})
    found, answer = ask(max_price=5, all_tags="m")
    assert found == []
    assert (answer.removed["tags"], answer.removed["price"]) == (2, 1)


def test_any_all_and_none_are_separate_tag_filters(shop):
    ask = shop(m={"tags": ["m"]}, n={"tags": ["n"]}, mn={"tags": ["m", "N"]})
    assert set(ask(any_tags=["m", "n"])[0]) == {"m", "n", "mn"}
    assert ask(all_tags=["m", "n"])[0] == ["mn"]
    assert ask(no_tags="n")[0] == ["m"]


def test_hours_are_read_overnight_and_in_the_zone_of_the_place(shop):
    ask = shop(
        late={"hours": "Fr 18:00-02:00; Sa 12:00-23:00"},
        delhi={"hours": "09:00-17:00", "position": Position(latitude=28.61, longitude=77.21)},
        unknown={},
    )
    assert ask(open_at="Saturday 01:00")[0] == ["late"]
    assert ask(open_at="2027-01-08T03:45:00Z")[0] == ["delhi"]
    found, answer = ask(open_at="Saturday 01:00", keep_unknown=True)
    states = {name: each.HasField("open") for name, each in zip(found, answer.recommendations, strict=True)}
    assert states == {"late": True, "unknown": False}


def test_a_place_must_stay_open_for_the_whole_visit(shop):
    ask = shop(early={"hours": "12:00-22:00"}, late={"hours": "12:00-01:00"}, vague={"hours": "21:00+"})
    assert set(ask(open_at="Friday 21:00", open_minutes=60)[0]) == {"early", "late", "vague"}
    found, answer = ask(open_at="Friday 21:00", open_minutes=200)
    assert (found, answer.removed["hours"]) == (["late"], 2)
    found, answer = ask(open_at="Friday 21:00", open_minutes=200, keep_unknown=True)
    states = {name: each.HasField("open") for name, each in zip(found, answer.recommendations, strict=True)}
    assert states == {"late": True, "vague": False}


def test_of_several_starting_points_the_longest_trip_counts(shop, api, new):
    west, east = (0, 10), (0, 10.04)
    places = {"west": 10, "between": 10.015, "east": 10.04}
    ask = shop(**{name: {"position": Position(longitude=at)} for name, at in places.items()})
    members = [new("westerner"), new("easterner"), new("visitor")]
    api.put_profiles(
        Profile(user_id=user_id, home=Position(longitude=home[1]))
        for user_id, home in zip(members, [west, east], strict=False)
    )
    for found, answer in [
        ask(near_all=[west, east], within_km=3),
        ask(near=west, near_all=[east], within_km=3),
        ask(members[:2], near_homes=True, within_km=3),
        ask(members[1:], near_homes=True, near=west, within_km=3),
    ]:
        assert found == ["between"]
        assert answer.recommendations[0].distance_km == pytest.approx(2.78, abs=0.01)
    with pytest.raises(CdgrsError, match=r"^constraints.near_homes: .*visitor.* has no home"):
        ask(members, near_homes=True)


def test_distances_cross_longitude_180_and_no_position_is_not_0_0(shop):
    ask = shop(
        east={"position": Position(longitude=179.99)},
        west={"position": Position(longitude=-179.99)},
        nowhere={},
    )
    found, answer = ask(near=(0, 180), within_km=2)
    assert set(found) == {"east", "west"}
    assert [each.distance_km for each in answer.recommendations] == pytest.approx([1.112] * 2, abs=0.01)
    assert ask(near=(0, 0), within_km=100)[0] == []


def test_a_member_who_is_given_no_weight_has_one(api):
    answer = api.recommend("restaurants", [A, B], member_weights={A: 3})
    assert [member.weight for member in answer.members] == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("weights", [{A: 0}, {A: 0, B: 0}, {A: 1e-320, B: 1e15}])
def test_extreme_weights_give_finite_answers(api, weights):
    for model, strategy in itertools.product(enum_names(Model), enum_names(Strategy)):
        answer = api.recommend(
            "hotels", [A, B, "new"], model=model, strategy=strategy, member_weights=weights
        )
        assert len(ids(answer)) == 10, (model, strategy)
        assert all(math.isfinite(each.score) for each in answer.recommendations), (model, strategy)
        assert sum(member.weight for member in answer.members) == pytest.approx(1)


def test_a_batch_gives_the_single_answers_in_order(api):
    queries = [
        query(
            ["restaurants", "hotels"][n % 2],
            PEOPLE[n : n + 5],
            model=["blend", "paper", "ctr"][n % 3],
            target_domain_only=n % 5 == 0,
        )
        for n in range(55)
    ] * 2
    answers = api.batch_recommend(queries).responses
    assert [answer.domain for answer in answers] == [each.domain for each in queries]
    assert list(map(ids, answers)) == [ids(api.stubs.recommendation.Recommend(each)) for each in queries]


@pytest.mark.parametrize("model", ["blend", "paper", "ctr", "popular"])
def test_predictions_keep_their_order_across_chunks(api, model):
    own = ratings("restaurants")[::30]
    strangers = [(f"stranger-{n}", "place-1", None) for n in range(2500)]
    rows = own[:15] + strangers + own[15:] + own[:3]
    found = api.predict(
        "restaurants", [row[0] for row in rows], [row[1] for row in rows], model=model
    ).predictions
    assert all(1 <= value <= 5 for value in found)
    assert [value for value, row in zip(found, rows, strict=True) if row[2]] == [
        row[2] for row in rows if row[2]
    ]


def test_a_write_reaches_the_cached_answers_of_other_domains_on_every_replica(api, other_api, new):
    def knows(client):
        return not client.recommend("restaurants", new("a")).unknown_member_ids

    assert not knows(api) and not knows(other_api)
    api.put_ratings(
        "hotels", [(new("a"), item, value) for user, item, value in ratings("hotels") if user == A]
    )
    assert knows(api)
    eventually(lambda: knows(other_api), seconds=10)  # The cache alone would keep it for far longer.
    assert api.recommend("restaurants", new("a"), target_domain_only=True).unknown_member_ids


def test_members_seen_before_need_no_call_to_the_aggregator(api, town):
    def asks_the_aggregator():
        calls = 'cdgrs_request_seconds_count{method="cdgrs.v1.AggregatorService.GetUserContexts"}'
        before = metric(town.processes["aggregator"][0], calls)
        api.recommend("restaurants", PEOPLE[40:45])
        return metric(town.processes["aggregator"][0], calls) > before

    eventually(lambda: not asks_the_aggregator())
    api.refresh()
    assert asks_the_aggregator()


def test_an_answer_names_nobody_outside_the_group(api):
    text = str(api.recommend("restaurants", [PEOPLE[-1]]))
    assert "person-" not in text.replace(PEOPLE[-1], "")
