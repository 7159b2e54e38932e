"""Search, tags and similar items, through the gateway and the command line."""

import pytest
from grpc import StatusCode

from cdgrs import limits
from cdgrs.client import CdgrsError, Client, Item, Position

DOMAIN = "restaurants"
PLACES = [
    Item(item_id="a", name="Wok", tags=["Thai", "take-away"], price=5),
    Item(item_id="b", name="Dum Pukht", description="Biryani on a rooftop", tags=["indian"], price=30),
    Item(item_id="c", name="Café Nimrah", tags=["biryani", "Indian", "café"], price=8),
    Item(item_id="d", name="Sky", tags=["rooftop", "cafe"], position=Position(latitude=1, longitude=1)),
    Item(item_id="e", name="Secret Biryani", tags=["indian", "secret"], hidden=True),
]


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    return start_module_cluster().address


@pytest.fixture(scope="module")
def town(gateway):
    with Client(gateway) as client:
        client.put_items(DOMAIN, PLACES)
        yield client


def ids(entries):
    return [entry.item.item_id for entry in entries]


def test_an_answer_says_which_items_match_and_which_words_nothing_has(town):
    answer = town.recommend(DOMAIN, "ann", search="Rooftop biriyani karaoke")
    words = {entry.item_id: entry.matched_words for entry in answer.recommendations}
    assert words == {"b": ["rooftop", "biryani"], "c": ["biryani"], "d": ["rooftop"], "a": []}
    assert ids(answer.recommendations)[::3] == ["b", "a"]
    assert (answer.match_count, answer.unmatched_words) == (3, ["karaoke"])


def test_no_match_is_told_apart_from_no_search(town):
    nothing = town.recommend(DOMAIN, "ann", search="karaoke")
    assert nothing.HasField("match_count")
    assert nothing.match_count == 0
    assert not town.recommend(DOMAIN, "ann", search=" ").HasField("match_count")


def test_a_page_token_serves_only_its_own_search(town):
    token = town.recommend(DOMAIN, "ann", search="biryani", page_size=1).next_page_token
    assert town.recommend(DOMAIN, "ann", search="biryani", page_token=token).recommendations[0].matched_words
    with pytest.raises(CdgrsError, match="page_token"):
        town.recommend(DOMAIN, "ann", search="thai", page_token=token)


def test_the_next_call_sees_each_write(town):
    town.put_items("hotels", [Item(item_id=f"h{n}", name=f"Lodge {n}") for n in range(3_000)])
    assert ids(town.search_items("hotels", "lodge 2999").items)[0] == "h2999"
    town.put_items("hotels", [Item(item_id="h7", name="Zanzibar", tags=["spa"])])
    assert ids(town.search_items("hotels", "zanzibr").items) == ["h7"]
    assert town.recommend("hotels", "ann", search="spa").match_count == 1
    assert [tag.tag for tag in town.list_tags("hotels").tags] == ["spa"]
    town.delete_item("hotels", "h7")
    assert not town.search_items("hotels", "zanzibar").items
    assert not town.list_tags("hotels").tags


def test_a_hidden_item_is_not_found(town):
    assert not town.search_items(DOMAIN, "Secret Biryani").items


def test_tags_are_counted_as_filters_find_them_and_come_in_pages(town):
    tags, token = [], ""
    while token or not tags:
        page = town.list_tags(DOMAIN, page_size=4, page_token=token)
        tags += [(tag.tag, tag.count) for tag in page.tags]
        token = page.next_page_token
    assert tags == [("cafe", 2), ("indian", 2), ("Thai", 1), ("biryani", 1), ("rooftop", 1), ("take-away", 1)]
    for tag, count in tags:
        assert len(town.recommend(DOMAIN, "ann", all_tags=tag).recommendations) == count


@pytest.mark.parametrize(
    ("prefix", "tags"), [("T", ["Thai", "take-away"]), ("áw", ["take-away"]), ("ai", [])]
)
def test_a_prefix_suggests_tags_by_any_of_their_words(town, prefix, tags):
    assert [tag.tag for tag in town.list_tags(DOMAIN, prefix=prefix).tags] == tags


def test_similar_items_take_constraints(town):
    assert set(ids(town.list_similar_items(DOMAIN, "c").items)) == {"b", "d"}
    (near,) = town.list_similar_items(DOMAIN, "c", near=(1, 1.01), within_km=5).items
    assert (near.item.item_id, round(near.distance_km, 1)) == ("d", 1.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda town, text: town.recommend(DOMAIN, "ann", search=text), "search: 501 characters"),
        (lambda town, text: town.search_items(DOMAIN, text), "search: 501 characters"),
        (lambda town, text: town.list_tags(DOMAIN, prefix=text), "prefix: 501 characters"),
        (lambda town, _: town.search_items(DOMAIN, ""), "search: is required"),
        (lambda town, _: town.list_similar_items(DOMAIN, "c", within_km=1), "constraints.near"),
        (lambda town, _: town.list_similar_items(DOMAIN, "c", near_homes=True), "constraints.near_homes"),
    ],
)
def test_bad_input_is_refused_by_its_field(town, call, message):
    with pytest.raises(CdgrsError, match=message) as refusal:
        call(town, "x" * (limits.NAME_CHARACTERS + 1))
    assert refusal.value.code == StatusCode.INVALID_ARGUMENT
