from uuid import uuid4

import pytest

from cdgrs.client import Client
from cdgrs.errors import unavailable

ODD_IDS = ["007", "7", "7.0", "1e3", "NA", "null", "a/b", "Café & Co"]
FILES = {
    "ratings": "domain,user,item,rating,time\n"
    'hotels,=1+1," padded ",3.3,2024-01-31T18:30:00.25Z\nshops,007,7.0,0,\n',
    "items": "domain,id,name,description,tags,lat,lon,price,hours,hidden\n"
    'hotels,007,=1+1,"<script>\n""x""","a, b|c",28.613,77.2,1.2340,24/7,yes\nshops,NA,,,,,,,,\n',
    "profiles": "id,name,born,likes,dislikes,lat,lon,budget_hotels,"
    "shops.disliked_tags,shops.required_tags,attributes\n"
    'zoë,@Zoë,1989,jazz,pop,0,9,0,mall,vegan,"{""car"": ""no""}"\n007,,,,,,,,,,\n',
    "visits": "domain,members,item,date\nhotels,a|b,h1,2024-01-31\nhotels,a|b,h1,2024-02-20\nshops,é,007,\n",
}


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    return start_module_cluster(
        ["hotels", "shops", "films"], scales={"shops": "0:10", "films": "0.5:5"}
    ).address


@pytest.fixture
def user():
    return uuid4().hex


@pytest.fixture
def stored(cdgrs):
    def of(*users):
        rows = cdgrs("export", "ratings").rows
        return sorted((row["item_id"], row["rating"]) for row in rows if row["user_id"] in users)

    return of


@pytest.fixture
def load(cdgrs, saved):
    def ratings(rows, *options, domain="hotels", status=0):
        path = saved("user_id,item_id,rating,timestamp\n" + "\n".join(rows))
        return cdgrs("import", "ratings", path, "--domain", domain, *options, status=status)

    return ratings


def test_ids_that_look_like_numbers_or_blanks_stay_apart_and_can_be_recommended(cdgrs, load, stored, user):
    assert (
        load(f"{user},{item},4" for item in ODD_IDS).out
        == "ratings: 8 stored, 0 replaced, 0 outdated, 0 refused\n"
    )
    assert stored(user) == [(item, "4") for item in sorted(ODD_IDS)]
    answer = cdgrs("recommend", "hotels", "newcomer", "-n", 500, "--json").json
    assert {entry["item_id"] for entry in answer["recommendations"]} >= set(ODD_IDS)


def test_ids_with_colons_do_not_run_together(load, stored, user):
    load([f"{user}:b,c,4", f"{user},b:c,5"])
    assert stored(user, f"{user}:b") == [("b:c", "5"), ("c", "4")]


def test_the_newest_rating_wins_or_else_the_last_also_on_a_second_import(load, stored, user):
    rows = [f"{user},last,2", f"{user},last,5", f"{user},newest,5,2024-02-01", f"{user},newest,2,2024-01-01"]
    for stored_count in (2, 0):
        assert load(rows).out.startswith(f"ratings: {stored_count} stored")
        assert stored(user) == [("last", "5"), ("newest", "5")]


def test_zero_and_half_stars_are_kept_as_given(load, stored, user):
    load([f"{user},zero,0"], domain="shops")
    load([f"{user},half,0.5"], domain="films")
    assert stored(user) == [("half", "0.5"), ("zero", "0")]


@pytest.mark.parametrize("bad", ["0", "6", "NaN", "five"])
def test_one_bad_rating_stores_nothing_unless_it_is_skipped(load, stored, user, bad):
    rows = [f"{user},i{row},{bad if row == 3 else 4}" for row in range(1, 6)]
    refusal = load(rows, status=1)
    assert "line 4: rating" in refusal.err and bad in refusal.err and refusal.err.count("\n") == 1
    assert stored(user) == []
    assert load(rows, "--skip-bad").out == "ratings: 4 stored, 0 replaced, 0 outdated, 1 refused\n"
    assert len(stored(user)) == 4


def test_a_dry_run_counts_and_stores_nothing(load, stored, user):
    assert "1 would be sent" in load([f"{user},i,4"], "--dry-run").out
    assert stored(user) == []


@pytest.mark.parametrize("cause", [KeyboardInterrupt(), unavailable("the gateway went away")])
def test_an_interrupted_import_says_what_was_stored(load, monkeypatch, user, cause):
    whole = Client.import_ratings

    def cut_short(client, domain, batches):
        yield from whole(client, domain, [next(batches)])
        raise cause

    monkeypatch.setattr("cdgrs_cli.files.ratings._BATCH_ROWS", 2)
    monkeypatch.setattr(Client, "import_ratings", cut_short)
    assert "at least 2 of 5 rows were stored" in load([f"{user},i{row},4" for row in range(5)], status=1).err


def test_a_visit_of_an_unknown_group_stops_the_file_before_anything_is_stored(cdgrs, saved, user):
    path = saved(f"domain,members,group,item\nhotels,{user},,h\nshops,,{user},s\n")
    assert "line 3: group_id" in cdgrs("import", "visits", path, status=1).err
    assert user not in cdgrs("export", "visits").out
    cdgrs("groups", "put", user, user)
    assert cdgrs("import", "visits", path).out.startswith("visits: 2 stored")


def test_a_budget_column_needs_its_domain(cdgrs, saved, user):
    path = saved(f"userID,budget\n{user},medium\n")
    assert "--domain" in cdgrs("import", "profiles", path, "--levels", "medium=2", status=1).err
    cdgrs("import", "profiles", path, "--levels", "medium=2", "--domain", "hotels")
    assert cdgrs("profiles", "show", user, "--json").json["profile"]["domains"]["hotels"]["budget"] == 2


def test_long_items_are_sent_in_messages_that_fit(cdgrs, saved):
    path = saved("id,description\n" + "".join(f"long{row},{'x' * 30_000}\n" for row in range(150)))
    assert cdgrs("import", "items", path, "--domain", "films").out.startswith("items: 150 stored")
    assert len(cdgrs("export", "items", "--domain", "films").rows) == 150
    with Client() as client:
        for row in range(150):
            client.delete_item("films", f"long{row}")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"])
@pytest.mark.parametrize("kind", FILES)
def test_an_export_imports_back_unchanged(cdgrs, saved, tmp_path, kind, suffix):
    cdgrs("import", kind, saved(FILES[kind]))
    before = cdgrs("export", kind)
    cdgrs("export", kind, tmp_path / f"export{suffix}")
    again = cdgrs("import", kind, tmp_path / f"export{suffix}")
    assert again.out.startswith(f"{kind}: 0 stored") and " 0 replaced" not in again.out and not again.err
    assert cdgrs("export", kind).out == before.out


def test_every_column_of_a_file_reaches_the_export(cdgrs, saved):
    for kind, content in FILES.items():
        cdgrs("import", kind, saved(content))
    assert 'hotels,\'=1+1," padded ",3.3,2024-01-31T18:30:00.250000Z' in cdgrs("export", "ratings").out
    assert (
        'hotels,007,\'=1+1,"<script>\n""x""","a, b|c",28.613,77.2,1.2340,24/7,,True'
        in cdgrs("export", "items").out
    )
    assert "hotels,a|b,h1,2024-02-20T00:00:00Z" in cdgrs("export", "visits").out
    [profile] = [row for row in cdgrs("export", "profiles").rows if row["user_id"] == "zoë"]
    assert list(filter(None, profile.values()))[1:] == [
        "'@Zoë",
        "1989",
        "0",
        "9",
        "jazz",
        "pop",
        "0",
        "mall",
        "vegan",
        '{"car": "no"}',
    ]
