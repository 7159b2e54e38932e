"""The commands that ask and change things, on a small town of two tastes."""

import pytest

from cdgrs.client import Client, Item, Position

WORDS = ["spicy curry chilli masala", "fresh sushi rice fish"]


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    address = start_module_cluster().address
    with Client(address) as client:
        for domain in ("restaurants", "hotels"):
            places = (
                Item(
                    item_id=f"p{i}",
                    name=f"Place {i}",
                    description=WORDS[i % 2],
                    tags=["veg"] if i % 2 else ["meat"],
                    price=i,
                    position=Position(latitude=28.6 + i / 100, longitude=77.2),
                    hours="Fr 18:00-02:00" if i < 15 else "Mo 09:00-10:00",
                )
                for i in range(30)
            )
            client.put_items(domain, places)
            pairs = [(u, (u + step) % 30) for u in range(40) for step in range(10)]
            client.put_ratings(domain, [(f"u{u}", f"p{i}", 5 if u % 2 == i % 2 else 2) for u, i in pairs])
        client.refresh()
    return address


@pytest.fixture
def listed(cdgrs):
    def item_ids(*arguments):
        answer = cdgrs("recommend", "restaurants", *arguments, "--json").json
        return [entry["item_id"] for entry in answer["recommendations"]]

    return item_ids


def test_an_answer_shows_each_members_stars_and_names_the_unknown(cdgrs):
    answer = cdgrs("recommend", "restaurants", "u1", "u2", "typo", "-n", 3)
    header, *lines = answer.out.splitlines()
    assert header.split()[:3] == ["#", "item", "name"] and " u1 " in header
    assert [line[0] for line in lines[:3]] == ["1", "2", "3"]
    assert "nothing is known of typo" in answer.err


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--near 28.6,77.2 --within-km 3", [0, 1, 2]),
        ("--near 28.6,77.2 --near 28.63,77.2 --within-km 3", [1, 2]),
        ("--min-price 13 --open-at 2027-01-09T01:00 --open-minutes 61", []),
        ("--min-price 4 --max-price 8 --tag veg", [5, 7]),
        ("--max-price 4 --no-tag veg --exclude p2", [0, 4]),
        ("--max-price 1 --any-tag veg --any-tag meat", [0, 1]),
        ("--min-price 13 --open-at 2027-01-09T01:00", [13, 14]),
        ("--shortlist p1 --shortlist p20 --visited drop-if-any", [20]),
    ],
)
def test_constraints_reach_the_answer(listed, options, expected):
    assert set(listed("u1", "--visited", "keep", *options.split())) == {f"p{i}" for i in expected}


def test_weights_are_each_members_say(cdgrs):
    answer = cdgrs("recommend", "restaurants", "u1", "u2", "--weight", "u1=3", "--json").json
    assert [member["weight"] for member in answer["members"]] == pytest.approx([0.75, 0.25])


def test_the_printed_token_leads_to_the_next_page(cdgrs, listed):
    token = cdgrs("recommend", "restaurants", "u1", "-n", 3).err.split()[-1]
    assert listed("u1", "-n", 3, token) == listed("u1", "-n", 6)[3:]


def test_one_call_asks_several_domains(cdgrs):
    answers = cdgrs("recommend", "restaurants,hotels", "u1", "--json").json["responses"]
    assert [answer["domain"] for answer in answers] == ["restaurants", "hotels"]


@pytest.mark.parametrize("options", ["", "--model paper --target-domain-only --strategy least_misery -n 3"])
def test_a_file_of_queries_gives_the_lists_of_single_calls_in_its_order(cdgrs, listed, saved, options):
    text = "query_id,kind,domain,member_ids\n" + "".join(
        f"q{q},x,restaurants,u{q % 40}|u3\n" for q in range(450)
    )
    rows = cdgrs("recommend", "--queries", saved(text), *options.split()).rows
    assert [row["query_id"] for row in rows if row["rank"] == "1"] == [f"q{q}" for q in range(450)]
    assert [row["item_id"] for row in rows if row["query_id"] == "q401"] == listed(
        "u1", "u3", *options.split()
    )


def test_predictions_keep_the_files_order_and_its_repeats(cdgrs, saved):
    pairs = [
        ("hotels", "u2", "p3"),
        ("restaurants", "u1", "p21"),
        ("hotels", "u1", "p3"),
        ("hotels", "u2", "p3"),
    ]
    rows = cdgrs(
        "predict", saved("Domain;User;Item\n" + "\n".join(map(";".join, pairs))), "--model", "paper"
    ).rows
    assert [(row["domain"], row["user_id"], row["item_id"]) for row in rows] == pairs
    with Client() as client:
        expected = [client.predict(*pair, model="paper").predictions[0] for pair in pairs]
    assert [float(row["prediction"]) for row in rows] == pytest.approx(expected)


def test_a_rating_or_a_visit_takes_a_place_off_the_list_until_it_is_removed(cdgrs, listed):
    for do, undo in [
        ("rate restaurants ana p4 5", "unrate restaurants ana p4"),
        ("visit restaurants p4 ana", "unvisit restaurants p4 ana"),
    ]:
        cdgrs(*do.split())
        assert "p4" in cdgrs("ratings", "restaurants", "ana").out
        assert listed("ana", "--shortlist", "p4") == []
        cdgrs(*undo.split())
        assert listed("ana", "--shortlist", "p4") == ["p4"]


def test_an_item_is_put_hidden_and_deleted_and_its_text_never_acts_on_the_terminal(cdgrs, listed):
    name = "[bold]x\x1b[2J\x9b"
    cdgrs("items", "put", "restaurants", "new", "--name", name, "--price", 99)
    for command in (
        "items show restaurants new",
        "items list restaurants",
        "recommend restaurants u1 --min-price 99",
    ):
        assert r"[bold]x\u001b[2J\u009b" in cdgrs(*command.split()).out
    assert cdgrs("items", "show", "restaurants", "new", "--json").json["item"]["name"] == name
    for command, expected in [("hide", []), ("hide --undo", ["new"]), ("delete", [])]:
        cdgrs("items", *command.split(), "restaurants", "new")
        assert listed("u1", "--shortlist", "new") == expected


def test_a_profile_changes_part_by_part_and_its_needs_bind(cdgrs, listed):
    cdgrs("profiles", "set", "bo", "--name", "Bo", "--budget", "restaurants=4")
    cdgrs("profiles", "set", "bo", "--require", "veg", "--domain", "restaurants")
    assert "Bo" in cdgrs("profiles", "list", "--search", "bo").out
    assert sorted(listed("bo")) == ["p1", "p3"]
    assert len(listed("bo", "--ignore-needs")) == 10
    cdgrs("profiles", "set", "bo", "--dislike", "veg")
    assert "veg" in cdgrs("profiles", "show", "bo", "--json").json["profile"]["disliked_tags"]
    assert not {"p1", "p3"} & set(listed("bo", "--ignore-needs")[:3])
    cdgrs("profiles", "delete", "bo")
    cdgrs("profiles", "show", "bo", status=1)


def test_a_saved_group_asks_keeps_a_history_and_gives_feedback(cdgrs, listed):
    cdgrs("groups", "put", "club", "u1", "u2")
    cdgrs("groups", "add", "club", "u3")
    cdgrs("groups", "remove", "club", "u2")
    assert "u1|u3" in cdgrs("groups", "show", "club").out
    assert "club" in cdgrs("groups", "list", "--user", "u3").out
    items = listed("--group", "club")
    assert items == listed("u1", "u3")
    [answer] = cdgrs("history", "--group", "club", "--json").json["answers"]
    cdgrs("feedback", answer["answer_id"], items[0], "good", "--user", "u3")
    assert [given["item_id"] for given in cdgrs("export-user", "u3").json["feedback"]] == items[:1]
    cdgrs("feedback", answer["answer_id"], items[0], "bad")
    assert items[0] not in listed("--group", "club", "--strategy", "gfar")[:-1]
    assert "2" in cdgrs("withdraw-feedback", "restaurants", items[0], "u1", "u3").err
    assert listed("--group", "club") == items
    cdgrs("groups", "delete", "club")
    cdgrs("groups", "show", "club", status=1)


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("status", "serving"),
        ("correlations", "hotels"),
        ("influence u1 u2", "u2"),
        ("reputation u1 u3", "trust"),
        ("companions u1", "u3"),
        ("groups form u1 u2 u3 u4", "|"),
        ("topics hotels", "sushi"),
        ("topics hotels --item p2", "curry"),
        ("items similar hotels p2", "Place"),
    ],
)
def test_a_reading_prints_a_table_or_json(cdgrs, command, word):
    assert word in cdgrs(*command.split()).out
    assert cdgrs(*command.split(), "--json").json


def test_companions_are_printed_with_a_shrunk_likeness_and_the_overlap(cdgrs):
    best = cdgrs("companions", "u1", "--json").json["companions"][0]
    user_id, likeness, overlap = cdgrs("companions", "u1").out.splitlines()[1].split()
    assert (user_id, int(overlap)) == ("u31", 20)  # The same ten ratings in each of two domains.
    assert float(likeness) == pytest.approx(best["likeness"], abs=1e-3)
    assert best["likeness"] < 0.7 * best["similarity"]


def test_a_refresh_raises_the_generation(cdgrs):
    generation = int(cdgrs("status", "--json").json["refresh"]["generation"])
    assert f"generation {generation + 1}," in cdgrs("refresh").out


def test_an_erased_user_is_in_no_export(cdgrs):
    cdgrs("rate", "hotels", "leaver", "p1", 4)
    cdgrs("erase-user", "leaver", "--yes")
    assert "leaver" not in cdgrs("export", "ratings").out


@pytest.mark.parametrize(
    ("command", "status", "word"),
    [
        ("recommend bars u1", 1, "bars"),
        ("recommend hotels", 1, "member_ids"),
        ("recommend hotels u1 --model best", 1, "blend"),
        ("recommend hotels u1 --near here", 2, "--near"),
        ("recommend hotels u1 --weight u1", 2, "--weight"),
        ("recommend hotels u1 -n 99999999999", 2, "-n"),
        ("rate hotels u1 p1 9", 1, "rating"),
        ("rate hotels u1 p1 nan", 1, "rating"),
        ("import ratings no-such-file.csv", 1, "no-such-file.csv"),
        ("export ratings out.docx", 1, ".parquet"),
        ("recomend", 2, "recommend"),
    ],
)
def test_bad_input_gets_one_line_and_no_data(cdgrs, command, status, word):
    outcome = cdgrs(*command.split(), status=status)
    assert word in outcome.err and outcome.err.count("\n") == 1 and not outcome.out
