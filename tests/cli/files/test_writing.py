import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from cdgrs.errors import CdgrsError
from cdgrs_cli.files.cells import split_tags
from cdgrs_cli.files.fields import Fields
from cdgrs_cli.files.headers import Layout
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.table import Table
from cdgrs_cli.files.writing import write_table

COLUMNS = {"item_id": str, "name": str, "tags": list}
TEXT = st.text("a7é'\"=+-@,;|[]{}(). \t\r\n\xa0", max_size=6)
ROW = st.tuples(TEXT.filter(bool), TEXT, st.lists(TEXT.filter(bool), max_size=3))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ROW, min_size=1, max_size=4))
def test_any_text_reads_back_unchanged(tmp_path, suffix, rows):
    path = tmp_path / f"table{suffix}"
    write_table(path, COLUMNS, [list(zip(*rows, strict=True))])
    fields = Fields(Table(path, Layout(tuple(COLUMNS)), ReadOptions()), None, needs_domain=False)
    assert fields.read_rows(lambda row: (row["item_id"], row["name"], split_tags(row["tags"]))) == rows


def test_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-5"]
    for name in ("t.csv", "t.xlsx"):
        write_table(tmp_path / name, {"name": str}, [[names]])
    assert (tmp_path / "t.csv").read_text().split() == ["name", "'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "-5"]
    cells = (
        CalamineWorkbook.from_path(tmp_path / "t.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in cells[1:]] == names


def test_text_too_long_for_a_workbook_is_refused_and_the_old_file_stays(saved):
    path = saved("old", "t.xlsx")
    with pytest.raises(CdgrsError, match="32,767"):
        write_table(path, {"name": str}, [[["x" * 40_000]]])
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
