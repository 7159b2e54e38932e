"""`cdgrs evaluate`, from a file to its reports."""

import json
import re
from contextlib import redirect_stdout
from io import StringIO

import pytest

from cdgrs_cli.city import generate_city
from cdgrs_cli.main import run

DOMAINS = ("hotels", "restaurants")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """Generated ratings, as a spreadsheet saves them, under a name that is markup."""
    city = generate_city(20_000)
    lines = ["Domain;User ID;Item ID;Rating"]
    for domain in DOMAINS:
        of = city.ratings[domain]
        lines += [
            f"{domain};p{user};i{item};{stars:g}"
            for user, item, stars in zip(of.people, of.places, of.stars, strict=True)
        ]
    path = tmp_path_factory.mktemp("evaluate") / "<img src=x>.csv"
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    return path


@pytest.fixture(scope="module")
def report(file):
    with redirect_stdout(StringIO()) as output:
        assert (
            run(["evaluate", str(file), "--json", "--sample", "300", "--html", str(file.with_name("r.html"))])
            == 0
        )
    return json.loads(output.getvalue())


def test_every_rating_is_trained_or_tested_on_but_for_a_few(report):
    used = sum(of[part] for of in report["data"].values() for part in ("train", "warm", "cold"))
    assert 14_950 < used <= 15_000


def test_the_default_model_beats_most_liked_where_tastes_are_real(report):
    for comparison in report["people"].values():
        assert comparison["blend"]["ndcg"]["value"] > comparison["popular"]["ndcg"]["value"]


def test_other_domains_help_cold_users(report):
    cold = report["people"]["cold"]
    assert cold["blend"]["ndcg"]["value"] > cold["blend_one_domain"]["ndcg"]["value"]
    assert cold["blend"]["rmse"]["value"] < cold["blend_one_domain"]["rmse"]["value"]


def test_the_papers_experiments_are_all_there(report):
    assert list(report["groups"]) == ["3", "11", "16", "24"]
    assert tuple(report["domains"]) == DOMAINS
    for domain in DOMAINS:
        assert set(report["correlations"][domain]) == set(DOMAINS)
        assert list(report["influence"][domain]) == ["5", "11", "16", "24"]
        assert all(-1 <= rho <= 1 for rho in report["influence"][domain].values())


def test_the_page_has_the_figures_and_shows_the_files_name_as_text(report, file):
    page = file.with_name("r.html").read_text(encoding="utf-8")
    assert f"{report['people']['warm']['blend']['ndcg']['value']:.3f}" in page
    assert page.count("<svg") == 9
    assert "&lt;img src=x&gt;.csv" in page
    assert "<img" not in page


def test_the_page_opens_with_advice_and_its_group_plots_have_intervals(report, file):
    page = file.with_name("r.html").read_text(encoding="utf-8")
    assert page.index("Use blend") < page.index(f"{report['leads']['popular']['everyone']['low']:+.3f}")
    assert page.index("Use blend") < page.index("<svg")
    by_size = page.partition("<figcaption>nDCG by group size")[2].partition("</svg>")[0]
    assert by_size.count('class="interval"') == by_size.count("<circle") == 4 * 6


def test_a_tiny_file_of_one_domain_gets_tables_for_what_it_can_show(tmp_path, capsys):
    path = tmp_path / "tiny.csv"
    path.write_text("user,item,rating\n" + "".join(f"u{n % 4},i{n % 9},{n % 3}\n" for n in range(30)))
    assert run(["evaluate", str(path), "--domain", "bars", "--html", str(tmp_path / "tiny.html")]) == 0
    tables = capsys.readouterr().out
    assert "0 to 2" in tables
    assert "RMSE" in tables
    assert "Groups of 11" not in tables
    assert tables.startswith("Keep blend, the default model: this test is too small")
    for text in (tables, (tmp_path / "tiny.html").read_text(encoding="utf-8")):
        assert not re.search(r"±\.\d|Spearman|millionths|, one domain|class=.best", text)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--split", "time"], "needs a timestamp"),
        (["--scale", "0:2"], "ratings from 1 to 5"),
        (["--scale", "five"], "--scale"),
        (["--html", "no/such/folder.html"], "--html"),
    ],
)
def test_bad_options_are_refused_in_one_line(file, capsys, options, problem):
    assert run(["evaluate", str(file), *options]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert problem in line
