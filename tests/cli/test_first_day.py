"""What an answer claims before anyone has rated anything."""

import pytest

from cdgrs.client import Client, Item, Profile
from cdgrs.v1.ranking_pb2 import BASIS_POPULARITY
from cdgrs_cli.answers import print_answer
from cdgrs_domain.models.table import MODELS

GROUP = ["ann", "bo"]


@pytest.fixture(scope="module")
def client(start_module_cluster):
    with Client(start_module_cluster(["bare", "listed", "rated", "tagged"]).address) as client:
        client.put_profiles([Profile(user_id="ann", liked_tags=["tea"])])
        for domain in ("bare", "listed", "rated"):
            client.put_items(domain, [Item(item_id="kiosk", tags=["tea"]), Item(item_id="stall")])
        client.put_items("listed", [Item(item_id="famous", rating=4.6, rating_count=900)])
        client.rate("rated", "ann", "stall", 5)
        yield client


def unfounded(answer):
    return {entry.item_id: list(entry.unfounded_member_ids) for entry in answer.recommendations}


@pytest.mark.parametrize("model", MODELS)
def test_with_no_ratings_nothing_is_popular_and_all_stars_are_unfounded(client, model):
    answer = client.recommend("bare", GROUP, model=model)
    assert unfounded(answer) == {"kiosk": GROUP, "stall": GROUP}
    assert all(BASIS_POPULARITY not in member.bases for member in answer.members)


def test_a_rating_of_the_item_or_by_the_member_is_a_foundation(client):
    answer = client.recommend("rated", GROUP, visited="keep")
    assert unfounded(answer) == {"kiosk": ["bo"], "stall": []}
    assert all(BASIS_POPULARITY in member.bases for member in answer.members)


@pytest.mark.parametrize("model", MODELS)
def test_so_is_an_outside_rating_for_a_model_that_reads_it(client, model):
    found = unfounded(client.recommend("listed", GROUP, model=model))
    assert found == {"famous": GROUP if model == "paper" else [], "kiosk": GROUP, "stall": GROUP}


def test_unfounded_stars_are_not_printed(client, capsys):
    print_answer(client.recommend("bare", GROUP))
    bare = capsys.readouterr().out
    assert "3.8" not in bare and "popularity" not in bare
    assert "from profile" in bare and "from the catalogue alone" in bare
    print_answer(client.recommend("listed", GROUP))
    rows = {line.split()[1]: line for line in capsys.readouterr().out.splitlines()[1:4]}
    assert [rows[item].count(".") for item in ("famous", "kiosk", "stall")] == [3, 0, 0]


@pytest.fixture(scope="module")
def by_tags(client):
    """The entries for three newcomers, of whom one likes a tag that most places have."""
    tags = {f"salad{n}": ["vegan"] for n in range(30)}
    tags |= {"fish": ["sushi"], "slice": ["pizza"], "both": ["pizza", "vegan"], "all": ["pizza", "sushi"]}
    client.put_items("tagged", [Item(item_id=item_id, tags=own) for item_id, own in tags.items()])
    likes = ["vegan", "pizza", "sushi"]
    client.put_profiles([Profile(user_id=tag, liked_tags=[tag]) for tag in likes])
    return {entry.item_id: entry for entry in client.recommend("tagged", likes, page_size=40).recommendations}


def test_only_the_one_member_whose_tag_is_missing_is_least_keen(by_tags):
    least_keen = {item_id: entry.least_keen_member_id for item_id, entry in by_tags.items()}
    assert {item_id: who for item_id, who in least_keen.items() if who} == {"both": "sushi", "all": "vegan"}


def test_a_place_that_meets_two_members_wishes_says_so_for_each(by_tags):
    assert {reason.text for reason in by_tags["both"].reasons} == {
        "Tagged “pizza”, which one of you likes",
        "Tagged “vegan”, which one of you likes",
    }
