"""A report in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from cdgrs_cli.evaluation.glossary import YARDSTICK, method, terms
from cdgrs_cli.evaluation.report import Report
from cdgrs_cli.evaluation.support import supported
from cdgrs_cli.evaluation.tables import ReportTable, tables
from cdgrs_cli.evaluation.verdict import verdict


def print_report(report: Report, console: Console) -> None:
    """The advice comes first, and again last, where a terminal leaves the reader."""
    shown, left_out = supported(report)
    advice, *grounds = verdict(shown)
    console.print(Text(advice, "bold"), Text(" ".join([*grounds, YARDSTICK])), "", sep="\n")
    for table in tables(shown):
        print_report_table(table, console)
    for paragraph in method(shown):
        console.print(Text(paragraph + "\n"))
    meanings = Table.grid(padding=(0, 2))
    for term, meaning in terms(shown).items():
        meanings.add_row(Text(term), Text(meaning))
    console.print(meanings)
    if left_out:
        console.print(Text("\nLeft out", "bold"), *map(Text, left_out), sep="\n")
    console.print(Text("\n" + advice, "bold"))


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
