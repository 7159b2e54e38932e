import pytest
from rich.console import Console

from cdgrs_cli.evaluation.tables import Cell, ReportTable
from cdgrs_cli.evaluation.terminal import print_report_table

KINDS = ["warm", "cold", *(f"groups of {size}" for size in (3, 11, 16, 24))]


@pytest.mark.parametrize(("width", "on_one_line"), [(70, 0), (80, 0), (86, 6), (120, 6)])
def test_a_narrow_terminal_breaks_no_number(capsys, width, on_one_line):
    table = ReportTable("Gains", KINDS, {"declared trust": [Cell("+0.281", "±.063")] * len(KINDS)})
    print_report_table(table, Console(width=width))
    shown = capsys.readouterr().out
    assert [shown.count(text) for text in ("+0.281", "±.063", "+0.281±.063")] == [6, 6, on_one_line]
