from uuid import uuid4

import pytest

DOMAIN = "restaurants"


@pytest.fixture(scope="module")
def gateway(cluster):
    return cluster.address


@pytest.fixture
def name():
    return uuid4().hex[:8]


@pytest.fixture
def ask(cdgrs, client, name):
    """`ask()` returns the id and the items of an answer for two people, under a label that is a formula."""
    items = [f"{name}-{n}" for n in range(3)]
    client.put_ratings(DOMAIN, [(f"{name}-regular", item, 5 - n) for n, item in enumerate(items)])

    def answer():
        shortlist = [f"--shortlist={item}" for item in items]
        found = cdgrs(
            "recommend", DOMAIN, f"{name}-a", f"{name}-b", *shortlist, f"--label=={name}", "--json"
        ).json
        return found["answer_id"], [each["item_id"] for each in found["recommendations"]]

    return answer


def test_a_choice_shows_in_the_history_and_the_outcomes_until_it_is_undone(cdgrs, ask, name):
    (answer, items), _ = ask(), ask()
    assert f"went to {items[1]}" in cdgrs("choose", answer, items[1]).err
    assert cdgrs("history", f"{name}-a").out.splitlines()[-1].split()[-1] == items[1]
    row = cdgrs("outcomes", "--by", "label", f"--label=={name}").out.splitlines()[1]
    assert " ".join(row.split()) == f"={name} 2 1 50.0% (9.5% to 90.5%) 2.0 0 0"
    cdgrs("choose", answer, "--undo")
    assert cdgrs("outcomes", f"--label=={name}", "--json").json["outcomes"][-1]["choice_count"] == "0"


def test_choose_needs_an_item_of_the_answer_or_undo(cdgrs, ask):
    answer, items = ask()
    cdgrs("choose", answer, status=2)
    cdgrs("choose", answer, items[0], "--undo", status=2)
    assert "not in that answer" in cdgrs("choose", answer, "elsewhere", status=1).err


def test_answers_and_verdicts_are_exported(cdgrs, ask, name, tmp_path):
    answer, items = ask()
    cdgrs("choose", answer, items[2])
    cdgrs("feedback", answer, items[0], "bad", "--user", f"{name}-b")
    rows = [row for row in cdgrs("export", "answers").rows if row["answer_id"] == answer]
    assert [(row["rank"], row["item_id"]) for row in rows if row["chosen"] == "True"] == [("3", items[2])]
    assert {(row["label"], row["model"], row["member_ids"]) for row in rows} == {
        (f"'={name}", "blend", f"{name}-a|{name}-b")
    }
    (row,) = [row for row in cdgrs("export", "verdicts").rows if row["answer_id"] == answer]
    assert (row["user_id"], row["item_id"], row["verdict"]) == (f"{name}-b", items[0], "bad")
    assert items[0] in cdgrs("verdicts", f"{name}-b").out
    for kind in ("answers", "verdicts"):
        assert answer not in cdgrs("export", kind, "--domain", "hotels").out
        for suffix in ("parquet", "xlsx", "jsonl"):
            cdgrs("export", kind, tmp_path / f"{kind}.{suffix}")
