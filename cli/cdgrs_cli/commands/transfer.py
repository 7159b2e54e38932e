"""`cdgrs import` and `cdgrs export`."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.options import Mutual, option, with_option_groups
from cdgrs_cli.places.options import PlaceOptions

Kind = Annotated[
    Literal["ratings", "items", "profiles", "visits", "trust", "answers", "verdicts"],
    typer.Argument(metavar="ratings|items|profiles|visits|trust|answers|verdicts"),
]


@with_option_groups
def import_(
    kind: Annotated[
        Literal["ratings", "items", "places", "profiles", "visits", "trust"],
        typer.Argument(metavar="ratings|items|places|profiles|visits|trust"),
    ],
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="CSV, TSV, JSON Lines, Parquet or xlsx. For places, an OpenStreetMap extract, GeoJSON or "
            "Overture's Parquet. - is stdin.",
        ),
    ],
    reading: ReadOptions,
    places: PlaceOptions,
    dry_run: Annotated[bool, option("--dry-run", help="Check the file and store nothing.")] = False,
    mutual: Mutual = False,
    sync: Annotated[
        bool, option("--sync", help="Remove the items or ratings that the file lacks from its domains.")
    ] = False,
    max_removed: Annotated[
        float | None,
        typer.Option(
            min=0, max=100, metavar="PERCENT", help="The share of a domain that may go; 10 by default."
        ),
    ] = None,
) -> None:
    """Check a whole file, then store its rows."""
    from cdgrs.client import Client
    from cdgrs_cli.importing import import_file
    from cdgrs_cli.syncing import Sync

    if mutual and kind != "trust":
        raise typer.BadParameter("only trust can be mutual", param_hint="--mutual")
    _check_domain_option(kind, reading.domain)
    _check_place_options(kind, reading, places)
    _check_removal_options(kind, sync, places.hide_gone, max_removed, reading.skip_bad)
    with Client() as client:
        if kind == "places":
            from cdgrs_cli.places.importing import import_places

            import_places(client, file, reading, places, dry_run, max_removed)
            return
        import_file(client, kind, file, reading, dry_run, mutual, Sync(max_removed) if sync else None)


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


def _check_place_options(kind: str, reading: ReadOptions, places: PlaceOptions) -> None:
    if kind != "places" and places != PlaceOptions():
        raise typer.BadParameter("--mapping, --hide-gone and --source are only for places")
    if kind == "places" and reading != ReadOptions(domain=reading.domain, skip_bad=reading.skip_bad):
        raise typer.BadParameter(
            "places are no table: of a table's options, they take --domain and --skip-bad"
        )


def _check_removal_options(
    kind: str, sync: bool, hide_gone: bool, max_removed: float | None, skip_bad: bool
) -> None:
    if sync and kind not in ("items", "ratings"):
        raise typer.BadParameter("it is for items and ratings; places take --hide-gone", param_hint="--sync")
    if max_removed is not None and not (sync or hide_gone):
        raise typer.BadParameter("it needs --sync or --hide-gone", param_hint="--max-removed")
    if max_removed is not None and math.isnan(max_removed):
        raise typer.BadParameter("it must be from 0 to 100", param_hint="--max-removed")
    if skip_bad and (sync or hide_gone):
        raise typer.BadParameter("a skipped row would count as gone; mend it first", param_hint="--skip-bad")


def _check_domain_option(kind: str, domain: str | None) -> None:
    if kind == "trust" and domain:
        raise typer.BadParameter("trust holds in every domain", param_hint="--domain")
