import json

import pytest

from cdgrs.client import Client, Item, Profile
from tests.gateway.town import fetch, refused
from tests.waiting import eventually


@pytest.fixture(scope="module")
def own(start_module_cluster):
    return start_module_cluster()


@pytest.fixture(scope="module")
def people(own):
    with Client(own.address) as client:
        client.put_items("hotels", [Item(item_id="inn")])
        client.put_ratings("restaurants", [(str(n), "cafe", 4) for n in range(600)])
        client.put_profiles(
            Profile(user_id=user_id, name=name)
            for user_id, name in {
                "7": "Zoë Müller",
                "twin-a": "Asha Rao",
                "twin-b": "asha rao",
                "x": "5",
            }.items()
        )
        client.visit("hotels", ["visitor", "7"], "inn")
        client.put_trust([("truster", "trustee")])
        client.put_group("club", ["member"])
        client.send_feedback(client.recommend("hotels", ["judge"]).answer_id, "inn", "bad")
        yield client


def found(client, text, **options):
    return [user.user_id for user in client.search_users(text, **options).users]


def test_an_exact_id_comes_first_and_the_rest_in_the_order_of_numbers(people):
    assert found(people, "5", page_size=4) == found(people, " 5 ", page_size=4) == ["5", "x", "50", "51"]
    assert people.search_users("5").more and not people.search_users("599").more


@pytest.mark.parametrize("text", ["zoe", "  ZOË   mul", "muller zoe", "Mu\u0308ller "])
def test_case_accents_spaces_and_the_order_of_words_do_not_count(people, text):
    (user,) = people.search_users(text).users
    assert (user.user_id, user.name, user.domains) == ("7", "Zoë Müller", ["restaurants", "hotels"])


def test_two_who_share_a_name_are_both_found_over_http(own, people):
    reply = fetch(own.http_address, "/cdgrs.v1.UserService/SearchUsers", {"search": "Asha Rao"})
    assert [user["userId"] for user in json.loads(reply.data)["users"]] == ["twin-a", "twin-b"]


@pytest.mark.parametrize(
    ("user_id", "field"),
    [
        ("visitor", "domains"),
        ("truster", "has_trust"),
        ("trustee", "has_trust"),
        ("member", "has_groups"),
        ("judge", "has_verdicts"),
        ("twin-a", "has_profile"),
    ],
)
def test_any_one_kind_of_data_makes_a_user_known(people, user_id, field):
    assert user_id in found(people, user_id[:-1].upper())
    user, stranger = people.look_up_users([user_id, user_id.upper()]).users
    assert user.known and {each.name for each, _ in user.ListFields()} - {"name"} == {
        "user_id",
        "known",
        field,
    }
    assert not stranger.known


def test_a_user_is_found_until_their_last_data_goes(people):
    people.put_profiles([Profile(user_id="fading", name="Old Name")])
    people.put_group("fade", ["fading"])
    people.put_trust([("fading", "trustee")])
    people.rate("hotels", "fading", "inn", 3)
    assert found(people, "old name") == ["fading"]
    people.delete_profile("fading")
    assert found(people, "old name") == []
    for remove in (
        lambda: people.delete_rating("hotels", "fading", "inn"),
        lambda: people.delete_trust("fading", "trustee"),
        lambda: people.delete_group("fade"),
    ):
        assert found(people, "fadi") == ["fading"]
        remove()
    assert found(people, "fading") == []


def test_a_domain_that_is_down_is_named_and_a_user_being_erased_is_not_found(own, people):
    for domain in ("hotels", "restaurants"):
        people.rate(domain, "leaver", "inn", 3)
    (hotels,) = own.processes["hotels"]
    hotels.stop()
    try:
        answer, unknown = people.search_users("visitor"), people.look_up_users("visitor")
        assert (answer.users, answer.unreachable, unknown.unreachable) == ([], ["hotels"], ["hotels"])
        assert people.erase_user("leaver").pending == ["hotels"]
        with refused("FAILED_PRECONDITION", "from_user_id: the erasure"):
            people.merge_user("leaver", "heir")
    finally:
        hotels.start()
    eventually(lambda: not people.search_users("leaver").unreachable)
    assert found(people, "leaver") == []
    eventually(lambda: not people.get_status().pending_erasures)
    assert found(people, "leaver") == []


def test_bad_input_is_refused_by_field(people):
    for text, size, field in (("", 0, "search"), ("a" * 501, 0, "search"), ("a", 101, "page_size")):
        with refused("INVALID_ARGUMENT", f"^{field}:"):
            people.search_users(text, page_size=size)
    with refused("INVALID_ARGUMENT", r"^user_ids\[1\]:"):
        people.look_up_users(["a", ""])
