"""The option that a refusal suggests works, through a cluster."""

import re
import shlex

import pytest
import xlsxwriter


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    return start_module_cluster(["food"]).address


def suggested(outcome, option):
    return shlex.split(re.search(rf"{option}( '[^']*'| [\w,]+)?", outcome.err)[0])


def test_a_survey_grid_is_imported(cdgrs, saved):
    path = saved("Timestamp,Your name,Rate these [Dosa Hut],Rate these [Pier]\n3/14/2025 18:02:11,Ann,5,\n")
    assert "--grid" in cdgrs("import", "ratings", path, "--domain", "food", status=1).err
    cdgrs("import", "ratings", path, "--domain", "food", "--grid")
    [row] = [row for row in cdgrs("export", "ratings").rows if row["user_id"] == "Ann"]
    assert (row["item_id"], row["rating"], row["timestamp"]) == ("Dosa Hut", "5", "2025-03-14T18:02:11Z")
    assert "only ratings" in cdgrs("import", "items", path, "--domain", "food", "--grid", status=1).err


def test_suggestions_lead_through_a_file_without_a_header_in_another_encoding(cdgrs, saved):
    command = ["import", "items", saved(b"11::Caf\xe9, The::Tea|Cake\n"), "--domain", "food"]
    for option in ("--header", "--encoding"):
        command += suggested(cdgrs(*command, status=1), option)
    cdgrs(*command)
    [row] = [row for row in cdgrs("export", "items").rows if row["item_id"] == "11"]
    assert (row["name"], row["tags"]) == ("Café, The", "Tea|Cake")


def test_prices_positions_and_flags_arrive_as_meant_and_their_export_needs_no_option(cdgrs, saved):
    text = 'id,price,coordinates,is_active\nshut,1.226 €,"[13.4, 52.5]",no\nopen,"1,226 €","[0, 0]",yes\n'
    options = ["--decimal", "comma", "--coordinates", "lonlat"]
    cdgrs("import", "items", saved(text), "--domain", "food", *options)
    cdgrs("import", "items", saved(cdgrs("export", "items").out))
    rows = {row["item_id"]: row for row in cdgrs("export", "items").rows}
    assert [(float(rows[key]["price"]), rows[key]["latitude"]) for key in ("shut", "open")] == [
        (1226, "52.5"),
        (1.226, ""),
    ]
    answer = cdgrs("recommend", "food", "stranger", "--json").json
    assert {"shut", "open"} & {entry["item_id"] for entry in answer["recommendations"]} == {"open"}


def test_a_need_whose_formula_failed_is_not_dropped(cdgrs, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "people.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["user", "required tags"])
        sheet.write(1, 0, "Cy")
        sheet.write_formula(1, 1, "=Z9", None, "#REF!")
    refusal = cdgrs("import", "profiles", tmp_path / "people.xlsx", status=1)
    assert "row 2: required_tags: #REF!" in refusal.err and not cdgrs("export", "profiles").rows
    cdgrs("import", "profiles", tmp_path / "people.xlsx", *suggested(refusal, "--missing"))
    assert [row["user_id"] for row in cdgrs("export", "profiles").rows] == ["Cy"]


def test_running_out_of_memory_is_one_line(cdgrs, saved, monkeypatch):
    monkeypatch.setattr("cdgrs_cli.files.formats._read", lambda _: bytes(2**60))
    assert "not enough memory" in cdgrs("import", "ratings", saved(""), "--domain", "food", status=1).err
