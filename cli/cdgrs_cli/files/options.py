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
    grid: Annotated[
        bool, option("--grid", help="Ratings have a row for each user and a column for each item.")
    ] = False
    separator: Annotated[str | None, option(metavar="TEXT", help="What stands between cells.")] = None
    encoding: Annotated[str, option(metavar="NAME", help="The encoding of text, such as cp1252.")] = "utf-8"
    coordinates: Annotated[
        Literal["latlon", "lonlat"] | None, option(help="The order of a pair, such as [13.4, 52.5].")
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
    rating_scale: Annotated[
        str | None,
        option(metavar="LOW:HIGH", help="The scale of items' outside ratings. By default, the domain's."),
    ] = None
    missing: Annotated[
        list[str] | None,
        option(metavar="TEXT", help="A cell that stands for unknown, such as '?'. Repeatable."),
    ] = None
    skip_bad: Annotated[
        bool, option("--skip-bad", help="Leave out bad rows instead of refusing the file.")
    ] = False
