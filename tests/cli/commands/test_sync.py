"""`import --sync`, which makes a file the whole truth for its domains, and imports of no rows."""

import random

import pytest

from cdgrs.client import CdgrsError, Client, Item
from cdgrs.v1.rating_service_pb2 import DeleteRatingsRequest

ITEMS = ("import", "items")
RATINGS = ("import", "ratings")
IN_INNS = ("--domain", "inns")
ANY_SHARE = ("--sync", "--max-removed", 100)


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    return start_module_cluster(["inns", "cafes"]).address


@pytest.fixture
def api(gateway):
    with Client(gateway) as client:
        yield client


@pytest.fixture
def inns(cdgrs, saved):
    """`inns(count)` is a file of so many. The domain holds forty at first."""

    def file(count, ending=""):
        return saved("id,name,price\n" + "".join(f"i{n},Inn {n},5\n" for n in range(count)) + ending)

    cdgrs(*ITEMS, file(40), *IN_INNS, *ANY_SHARE)
    return file


def ids(api, domain="inns"):
    return {item.item_id for item in api.list_items(domain).items}


def ratings(cdgrs):
    return {(r["domain"], r["user_id"], r["item_id"]) for r in cdgrs("export", "ratings").rows}


def test_items_that_the_file_lacks_are_named_and_deleted_in_its_domain_alone(cdgrs, api, inns):
    api.put_items("cafes", [Item(item_id="c")])
    done = cdgrs(*ITEMS, inns(38), *IN_INNS, "--sync")
    assert done.out.endswith(", 2 removed\n")
    assert "2 of the 40 items in inns" in done.err and '"i39" "Inn 39"' in done.err
    assert ids(api) == {f"i{n}" for n in range(38)}
    assert ids(api, "cafes") == {"c"}


def test_a_dry_run_lists_every_removal_and_changes_nothing(cdgrs, api, inns):
    done = cdgrs(*ITEMS, inns(20), *IN_INNS, *ANY_SHARE, "--dry-run")
    assert done.out.count("remove\tinns\t") == 20 and "20 would be removed" in done.out
    assert len(ids(api)) == 40


def test_an_item_that_is_in_the_file_again_comes_back_without_a_name_column(cdgrs, api, inns, saved):
    cdgrs(*ITEMS, inns(39), *IN_INNS, "--sync")
    cdgrs(*ITEMS, saved("id\n" + "".join(f"i{n}\n" for n in range(40))), *IN_INNS, "--sync")
    assert len(ids(api)) == 40


@pytest.mark.parametrize(
    ("count", "ending", "cause"),
    [(0, "", "--max-removed 100"), (20, "new,New,1\n", "--max-removed 50"), (38, "i38,In", "last row lacks")],
)
def test_a_file_that_looks_cut_off_changes_nothing(cdgrs, api, inns, count, ending, cause):
    before = api.list_items("inns")
    assert cause in cdgrs(*ITEMS, inns(count, ending), *IN_INNS, "--sync", status=1).err
    assert api.list_items("inns") == before


def test_a_file_of_no_bytes_empties_a_domain_only_when_that_is_allowed(cdgrs, api, inns, saved):
    assert "40 of the 40" in cdgrs(*ITEMS, saved(""), *IN_INNS, "--sync", status=1).err
    assert "--domain" in cdgrs(*ITEMS, saved(""), *ANY_SHARE, status=1).err
    assert len(ids(api)) == 40
    cdgrs(*ITEMS, saved(""), *IN_INNS, *ANY_SHARE)
    assert not ids(api)


@pytest.mark.parametrize(
    "arguments",
    [
        ("items", "--sync", "--skip-bad"),
        ("trust", "--sync"),
        ("items", "--max-removed", 5),
        ("items", "--hide-gone"),
    ],
)
def test_options_that_do_not_go_together_are_refused(cdgrs, saved, arguments):
    cdgrs("import", arguments[0], saved("id\n"), *arguments[1:], status=2)


def test_after_each_sync_the_ratings_are_those_of_the_file_and_visits_stay(cdgrs, api, saved):
    api.visit("inns", ["u0"], "i0")
    draw = random.Random(0)
    for _ in range(4):
        rows = {
            (domain, f"u{draw.randrange(6)}", f"i{draw.randrange(6)}") for domain in ("inns", "cafes") * 9
        }
        file = saved("domain,user_id,item_id,rating\n" + "".join(f"{','.join(row)},4\n" for row in rows))
        cdgrs(*RATINGS, file, *ANY_SHARE)
        assert ratings(cdgrs) == rows
    for nothing in ("", "user_id,item_id,rating\n"):
        assert "cut off" in cdgrs(*RATINGS, saved(nothing), *IN_INNS, "--sync", status=1).err
    assert ratings(cdgrs) == rows
    assert len(api.list_ratings("inns", "u0").visits) == 1


def test_thousands_of_ratings_go_also_when_they_are_one_users(cdgrs, api, saved):
    many = [("keen", f"i{n}", 4) for n in range(9_000)] + [(f"u{n}", "i0", 4) for n in range(3_000)]
    api.put_ratings("cafes", many[:6_000])
    api.put_ratings("cafes", many[6_000:])
    users, items = ["keen"] * 8_500 + ["nobody"], [row[1] for row in many[:8_501]]
    api.stubs.rating.DeleteRatings(DeleteRatingsRequest(domain="cafes", user_ids=users, item_ids=items))
    assert len(api.list_ratings("cafes", "keen").ratings) == 500
    cdgrs(*RATINGS, saved("user_id,item_id,rating\nkeen,i1,4\n"), "--domain", "cafes", *ANY_SHARE)
    assert {row for row in ratings(cdgrs) if row[0] == "cafes"} == {("cafes", "keen", "i1")}


def test_a_removal_of_ratings_is_checked_whole_and_applied_once(api):
    request = DeleteRatingsRequest(domain="inns", user_ids=["back"], item_ids="xy", request_id="once")
    with pytest.raises(CdgrsError, match="item_ids: has 2 entries"):
        api.stubs.rating.DeleteRatings(request)
    del request.item_ids[1]
    for left in (0, 1):
        api.rate("inns", "back", "x", 4)
        api.stubs.rating.DeleteRatings(request)
        assert len(api.list_ratings("inns", "back").ratings) == left


@pytest.mark.parametrize("kind", ["ratings", "items", "profiles", "visits", "trust"])
@pytest.mark.parametrize(
    "content",
    ["", "\ufeff\r\n", "[]\n", '{"rows": []}', '{"type": "FeatureCollection", "features": []}', None],
)
def test_an_import_of_no_rows_succeeds(cdgrs, saved, kind, content):
    header = cdgrs("export", kind).out.splitlines()[0]
    assert f"{kind}: 0 stored" in cdgrs("import", kind, saved(header if content is None else content)).out
