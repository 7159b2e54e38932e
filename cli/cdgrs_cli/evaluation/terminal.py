"""A report in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from cdgrs_cli.evaluation.report import Report
from cdgrs_cli.evaluation.tables import tables


def print_report(report: Report, console: Console) -> None:
    """Print every table. Names from the file are printed as text, never as markup."""
    for table in tables(report):
        columns = (Column(Text(name), justify="right", overflow="fold") for name in table.columns)
        shown = Table("", *columns, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
        for label, cells in table.rows.items():
            figures = (Text.assemble((c.text, "bold" if c.best else ""), (c.margin, "dim")) for c in cells)
            shown.add_row(Text(label), *figures)
        console.print(Text(table.title, "bold"), shown, "")
    console.print(f"Lists have {report.protocol.list_length} items. ± is half of a 95% bootstrap interval.")
