"""A report in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from cdgrs_cli.evaluation.report import Report
from cdgrs_cli.evaluation.tables import ReportTable, tables


def print_report(report: Report, console: Console) -> None:
    for table in tables(report):
        print_report_table(table, console)
    console.print(f"Lists have {report.protocol.list_length} items. ± is half of a 95% bootstrap interval.")


def print_report_table(table: ReportTable, console: Console) -> None:
    """Names from the file are printed as text, never as markup. If room is short, margins go below."""
    columns = (Column(Text(name), justify="right", overflow="fold") for name in table.columns)
    shown = Table("", *columns, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    gap = "\n" if _width(table) > console.width else ""
    for label, cells in table.rows.items():
        figures = (
            Text.assemble((c.text, "bold" if c.best else ""), (c.margin and gap + c.margin, "dim"))
            for c in cells
        )
        shown.add_row(Text(label), *figures)
    console.print(Text(table.title, "bold"), shown, "")


def _width(table: ReportTable) -> int:
    """Return the room that it needs for each figure and its margin to share a line."""
    widest = max((len(c.text + c.margin) for cells in table.rows.values() for c in cells), default=0)
    return max(map(len, table.rows), default=0) + (widest + 1) * len(table.columns)
