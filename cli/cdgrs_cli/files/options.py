"""What a user can say about a file that does not explain itself."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cdgrs_cli.options import option


@dataclass(frozen=True)
class ReadOptions:
    """The options of every command that reads a table."""

    domain: Annotated[
        str | None, option("--domain", metavar="DOMAIN", help="The domain, if no column names it.")
    ] = None
    columns: Annotated[
        list[str] | None,
        option(
            "--column",
            metavar="FIELD=HEADER",
            help="Read a field from this column; FIELD= leaves it unread. Repeatable.",
        ),
    ] = None
    header: Annotated[
        str | None, option(metavar="A,B,C", help="The columns of a file that has no header.")
    ] = None
    sheet: Annotated[str | None, option(metavar="NAME", help="The sheet of a workbook.")] = None
    encoding: Annotated[
        str | None, option(metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None, option(help="The decimal mark, to settle 1,234.")
    ] = None
    dates: Annotated[
        Literal["dmy", "mdy", "ymd", "unix", "excel"] | None, option(help="How to read 01/02/2024 or 45321.")
    ] = None
    levels: Annotated[
        str | None, option(metavar="WORD=N,...", help="Numbers for words, such as low=1,medium=2,high=3.")
    ] = None
    missing: Annotated[
        list[str] | None,
        option(metavar="TEXT", help="A cell that stands for unknown, such as '?'. Repeatable."),
    ] = None
    skip_bad: Annotated[
        bool, option("--skip-bad", help="Leave out bad rows instead of refusing the file.")
    ] = False
