"""`cdgrs import` and `cdgrs export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.options import Mutual, option, with_option_groups

Kind = Annotated[
    Literal["ratings", "items", "profiles", "visits", "trust"],
    typer.Argument(metavar="ratings|items|profiles|visits|trust"),
]


@with_option_groups
def import_(
    kind: Kind,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, TSV, JSON Lines, Parquet or xlsx; - is stdin.")
    ],
    reading: ReadOptions,
    dry_run: Annotated[bool, option("--dry-run", help="Check the file and store nothing.")] = False,
    mutual: Mutual = False,
) -> None:
    """Check a whole file, then store its rows."""
    from cdgrs.client import Client
    from cdgrs_cli.importing import import_file

    if mutual and kind != "trust":
        raise typer.BadParameter("only trust can be mutual", param_hint="--mutual")
    _check_domain_option(kind, reading.domain)
    with Client() as client:
        import_file(client, kind, file, reading, dry_run, mutual)


def export(
    kind: Kind,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A .csv, .tsv, .jsonl, .parquet or .xlsx file to write."),
    ] = None,
    domain: Annotated[str | None, option("--domain", metavar="DOMAIN", help="Only this domain.")] = None,
) -> None:
    """Write stored rows to a file, or as CSV to standard output."""
    from cdgrs.client import Client
    from cdgrs_cli.exporting import export_file

    _check_domain_option(kind, domain)
    with Client() as client:
        export_file(client, kind, file, domain)


def _check_domain_option(kind: str, domain: str | None) -> None:
    if kind == "trust" and domain:
        raise typer.BadParameter("trust holds in every domain", param_hint="--domain")
