"""`cdgrs evaluate` says what items, visits and trust add, on generated people who keep to one quarter."""

import json

import numpy as np
import pytest

from cdgrs_cli.main import run

QUARTERS, PLACES, PEOPLE = 10, 30, 30  # The last two in each quarter.


@pytest.fixture
def went(tmp_path, monkeypatch):
    """Each person, and the places where they went."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    return {
        f"u{quarter}-{person}": [f"i{quarter}-{place}" for place in rng.choice(PLACES, 8, replace=False)]
        for quarter in range(QUARTERS)
        for person in range(PEOPLE)
    }


def write(name, header, lines):
    with open(name, "w") as file:
        print(header, *lines, sep="\n", file=file)


def test_visits_add_to_few_ratings(went, capsys):
    write("r.csv", "user,item,rating", (f"{user},{item},5" for user in went for item in went[user][:1]))
    write("v.csv", "member_ids,item_id", (f"{user},{item}" for user in went for item in went[user]))
    write("t.csv", "truster_id,trustee_id", ["u0-0,u0-1"])
    files = ["r.csv", "--visits", "v.csv", "--trust", "t.csv", "--mutual"]
    assert run(["evaluate", *files, "--domain", "bars", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    bars = report["data"]["bars"]
    assert bars["visits"] == 8 * len(went) - bars["warm"]
    assert list(report["inputs"]) == ["visits", "declared_trust"]
    assert report["inputs"]["visits"]["warm"]["low"] > 0.05
    assert abs(report["inputs"]["declared_trust"]["warm"]["value"]) < 0.05


def test_visits_alone_are_enough_and_tags_add_to_them(went, capsys, tmp_path):
    write("v.csv", "member_ids,item_id", (f"{user},{item}" for user in went for item in went[user][:2]))
    places = (
        f"i{quarter}-{place},quarter{quarter}" for quarter in range(QUARTERS) for place in range(PLACES)
    )
    write("i.csv", "item_id,Where", places)
    files = ["--visits", "v.csv", "--items", "i.csv", "--column", "items:tags=Where"]
    assert run(["evaluate", *files, "--domain", "bars", "--json", "--html", "r.html"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert "rmse" not in report["people"]["warm"]["blend"]
    assert list(report["inputs"]) == ["tags"]
    gain = report["inputs"]["tags"]["warm"]
    assert gain["low"] > 0
    assert f"{gain['value']:+.3f}" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--items", "i.csv"], "give ratings, or --visits"),
        (["--visits", "v.csv", "--mutual"], "it needs --trust"),
        (["--visits", "v.csv", "--html", "v.csv"], "--html"),
        (["--visits", "v.csv", "--items", "i.csv"], "i.csv: line 2: latitude"),
    ],
)
def test_bad_input_is_refused_in_one_line(went, capsys, options, problem):
    write("v.csv", "member_ids,item_id", ["a,x"])
    write("i.csv", "item_id,latitude,longitude", ["x,far,8"])
    assert run(["evaluate", *options, "--domain", "bars"]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert problem in line
