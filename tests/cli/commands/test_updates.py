"""What an import leaves as it was, and what an export carries to another cluster."""

import json
from uuid import uuid4

import pytest

from cdgrs.client import Client, Item, Position, Profile


@pytest.fixture
def gateway(cluster):
    return cluster.address


@pytest.fixture
def own():
    return uuid4().hex


def test_columns_that_a_file_lacks_stay_in_a_profile_and_an_empty_cell_clears(cdgrs, client, saved, own):
    header = "user_id,name,required_tags,hotels.required_tags,restaurants.budget,lat,lon"
    cdgrs("import", "profiles", saved(f"{header}\n{own},Asha,vegan,lift,9,1,2\n"))
    cdgrs("import", "profiles", saved(f"user_id,budget,name\n{own},50,\n"), "--domain", "hotels")
    cdgrs("import", "profiles", saved(f"user_id\n{own}\n"))
    wants = {"hotels": {"budget": 50, "required_tags": ["lift"]}, "restaurants": {"budget": 9}}
    assert client.get_profile(own).profile == Profile(
        user_id=own, required_tags=["vegan"], home=Position(latitude=1, longitude=2), domains=wants
    )


def test_columns_that_a_file_lacks_stay_in_an_item(cdgrs, client, saved, own):
    kept = {"item_id": own, "name": "Inn", "tags": ["quiet"], "hours": "24/7", "hidden": True}
    client.put_items("hotels", [Item(**kept, price=9, position=Position(latitude=5, longitude=5))])
    cdgrs("import", "items", saved(f"id,price,lat,lon\n{own},,1,2\n"), "--domain", "hotels")
    assert client.get_item("hotels", own).item == Item(**kept, position=Position(latitude=1, longitude=2))


def test_a_place_whose_hours_are_no_schedule_is_kept_counted_and_named(cdgrs, client, saved, own):
    path = saved(f"id,hours\n{own}a,Mo - Fr 08:00–17:00;\n{own}b,only in summer\n{own}c,\n{own}d,ask us\n")
    outcome = cdgrs("import", "items", path, "--domain", "hotels")
    assert outcome.out == "items: 4 stored, 0 replaced, 0 outdated, 0 refused\n"
    assert "2 places are kept with unknown hours" in outcome.err
    assert f'line 3: "{own}b" has "only in summer"' in outcome.err and "line 5" in outcome.err
    stored = [client.get_item("hotels", own + row).item.hours for row in "abcd"]
    assert stored == ["Mo - Fr 08:00–17:00;", "", "", ""]


def test_a_visit_without_a_time_is_not_doubled_by_a_second_import(cdgrs, client, saved, own):
    for _ in range(2):
        cdgrs("import", "visits", saved(f"domain,members,item\nhotels,{own},{own}\n"))
    assert len(client.list_ratings("hotels", own).visits) == 1


def test_a_deleted_place_stays_out_after_an_export_is_imported_elsewhere(
    cdgrs, client, start_cluster, monkeypatch, tmp_path, own
):
    gone, kept = f"{own}-gone", f"{own}-kept"
    client.put_items("hotels", [Item(item_id=gone), Item(item_id=kept)])
    client.rate("hotels", own, gone, 5)
    client.delete_item("hotels", gone)
    for kind in ("items", "ratings"):
        cdgrs("export", kind, tmp_path / f"{kind}.csv", "--domain", "hotels")
    elsewhere = start_cluster(["hotels"]).address
    monkeypatch.setenv("CDGRS_ADDRESS", elsewhere)
    for kind in ("items", "ratings"):
        cdgrs("import", kind, tmp_path / f"{kind}.csv")
    with Client(elsewhere) as there:

        def offered():
            answer = there.recommend("hotels", "stranger", shortlist_item_ids=[gone, kept])
            return {entry.item_id for entry in answer.recommendations}

        assert offered() == {kept}
        there.put_items("hotels", [Item(item_id=gone)])
        assert offered() == {gone, kept}


@pytest.mark.parametrize("reviving", ["name\n{},Inn", "deleted\n{},no"])
def test_a_list_of_prices_does_not_bring_a_deleted_place_back(cdgrs, client, saved, own, reviving):
    def offered():
        return len(client.recommend("hotels", "stranger", shortlist_item_ids=own).recommendations)

    client.put_items("hotels", [Item(item_id=own, name="Inn")])
    client.delete_item("hotels", own)
    outcome = cdgrs("import", "items", saved(f"id,price\n{own},9\n"), "--domain", "hotels")
    assert "0 stored, 0 replaced, 1 outdated" in outcome.out and not offered()
    cdgrs("import", "items", saved("id," + reviving.format(own)), "--domain", "hotels")
    assert offered()


def test_a_key_that_a_json_object_lacks_stays_and_null_clears(cdgrs, client, saved, own):
    client.put_profiles([Profile(user_id=own, name="Asha", required_tags=["vegan"])])
    people = [{"user": own, "name": None}, {"user": f"{own}b", "required_tags": ["halal"]}]
    cdgrs("import", "profiles", saved(json.dumps(people)))
    assert client.get_profile(own).profile == Profile(user_id=own, required_tags=["vegan"])

    client.put_items("hotels", [Item(item_id=own, name="Inn", position=Position(latitude=5, longitude=5))])
    places = [
        {"id": f"{own}b", "price": 1, "name": "Hut", "location": {"lat": 1, "lon": 2}},
        {"id": own, "price": 2},
        {"id": own, "price": 3, "location": None},
        {"id": own, "price": 4},
    ]
    cdgrs("import", "items", saved(json.dumps(places)), "--domain", "hotels")
    assert client.get_item("hotels", own).item == Item(item_id=own, name="Inn", price=4)
