"""What holds for every model with every strategy."""

import math

import pytest
from pytest import approx

from cdgrs_domain.serving.groups.strategies import STRATEGIES

GROUP = ["green1", "sea1", "sea32"]


@pytest.fixture(params=["blend", "paper", "ctr", "popular"])
def model(request):
    return request.param


@pytest.fixture(params=STRATEGIES)
def ask(request, camps, model):
    return lambda members, domain="eat", **options: camps.recommend(
        domain, members, model=model, strategy=request.param, **options
    )


def listed(answer):
    return [(entry.item_id, entry.score) for entry in answer.recommendations]


def test_an_answer_is_whole_and_says_what_it_rests_on(ask, camps, model):
    answer = ask(GROUP)
    visited = {rating.item_id for user in GROUP for rating in camps.list_ratings("eat", user).ratings}
    assert len({item for item, _ in listed(answer)} - visited) == 10
    assert sum(member.weight for member in answer.members) == approx(1)
    assert all(member.bases for member in answer.members)
    for entry in answer.recommendations:
        stars = dict(entry.predicted_ratings)
        predicted = camps.predict("eat", GROUP, [entry.item_id] * 3, model=model).predictions
        assert math.isfinite(entry.score)
        assert [stars[user] for user in GROUP] == approx(list(predicted), abs=1e-4)
        assert 1 <= min(stars.values()) <= max(stars.values()) <= 5
        assert 0 < sum(reason.share for reason in entry.reasons) <= 1.0001


def test_the_least_keen_is_of_the_other_camp_unless_the_model_is_not_personal(ask, model):
    other_camp = {"sea": "green1", "green": "sea1"}
    for entry in ask(["green1", "sea1"]).recommendations:
        camp = entry.item_id.removeprefix("eat-").rstrip("0123456789")
        assert entry.least_keen_member_id == ("" if model == "popular" else other_camp[camp]), entry.item_id


def test_order_and_repeats_of_members_change_nothing(ask):
    assert listed(ask(GROUP)) == listed(ask([*reversed(GROUP), GROUP[0]]))


def test_an_unknown_member_is_named_and_changes_nothing(ask):
    answer = ask([*GROUP, "stranger"])
    assert list(answer.unknown_member_ids) == ["stranger"]
    assert listed(answer) == listed(ask(GROUP))


def test_newcomers_alone_get_a_list(ask):
    answer = ask(["new1", "new2"])
    assert (len(answer.recommendations), list(answer.unknown_member_ids)) == (10, ["new1", "new2"])


def test_an_empty_domain_gives_an_empty_list(ask):
    assert listed(ask(GROUP, "empty")) == []


def test_a_long_page_holds_every_item_once(ask):
    items = [item for item, _ in listed(ask(GROUP, page_size=100, visited="keep"))]
    assert len(items) == len(set(items)) == 40


def test_unknown_users_and_items_are_predicted_within_the_scale(camps, model):
    for domain in ("eat", "empty"):
        reply = camps.predict(
            domain, ["stranger", "sea1", "stranger"], ["eat-sea1", "nowhere", "nowhere"], model=model
        )
        assert all(1 <= prediction <= 5 for prediction in reply.predictions)
