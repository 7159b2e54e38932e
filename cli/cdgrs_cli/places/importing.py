"""`cdgrs import places`: compare a whole extract with the catalogue, then store what differs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cdgrs.checks import check_domain, check_text, quote
from cdgrs.client import Client
from cdgrs.errors import invalid
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.importing import BATCH_UPDATES, in_requests, store
from cdgrs_cli.pages import pages
from cdgrs_cli.places.feature import OSM, OVERTURE
from cdgrs_cli.places.mapping import read_mapping
from cdgrs_cli.places.options import PlaceOptions
from cdgrs_cli.places.reading import Extract, read_extract
from cdgrs_cli.places.updating import Changes, Updater
from cdgrs_cli.removals import check_removals
from cdgrs_cli.terminal import note, progress

_CREDITS = {
    OSM: "Places © OpenStreetMap contributors, under the ODbL: https://www.openstreetmap.org/copyright",
    OVERTURE: "Places from the Overture Maps Foundation: https://docs.overturemaps.org/attribution/",
}
_SHAPES_IN_ORDER = ("node", "way", "relation")


def import_places(
    client: Client,
    path: Path,
    reading: ReadOptions,
    options: PlaceOptions,
    dry_run: bool,
    max_removed: float | None,
) -> None:
    mapping = read_mapping(options.mapping)
    served = [domain.name for domain in client.get_status().domains]
    check_text("--source", options.source or "")
    if reading.domain is not None:
        check_domain("--domain", reading.domain, served)
        if reading.domain not in mapping.domains:
            raise invalid("--domain", f"the mapping has no rules for {quote(reading.domain)}")
    wanted = [reading.domain] if reading.domain else list(mapping.domains)
    with read_extract(path, mapping, reading.skip_bad, reading.domain) as extract:
        if missing := [name for name in wanted if name in extract.domains and name not in served]:
            raise invalid(
                extract.name,
                f"it has places for {', '.join(missing)}, but the cluster has only {', '.join(served)}; add "
                "what it lacks, or choose with --domain or --mapping; nothing was stored",
            )
        store_extract(
            client, extract, [name for name in wanted if name in served], options, dry_run, max_removed
        )


def store_extract(
    client: Client,
    extract: Extract,
    domains: list[str],
    options: PlaceOptions,
    dry_run: bool = False,
    max_removed: float | None = None,
) -> None:
    """Bring these domains up to date, and print what changed."""
    updater = Updater(extract, options.source, options.hide_gone)
    with progress("Comparing", None):
        for domain in domains:
            for page in pages(partial(client.list_items, domain, show_deleted=True)):
                extract.register.add_stored(domain, page.items)
        changes = {domain: updater.update(domain) for domain in domains}
    extract.skipped.print("Skipped:")
    updater.remarks.print("Of the places:")
    if extract.unread:
        note(f"Ignored properties: {', '.join(sorted(extract.unread))}; `import items` reads those")
    if options.hide_gone:
        _check_whole(extract, changes, max_removed)
    if not dry_run:
        store(extract.register.count_writes(), _writes(client, extract))
    for domain, its in changes.items():
        hidden = its.closed + its.gone * options.hide_gone
        counts = f"{its.new} new, {its.updated} updated, {its.unchanged} unchanged, {hidden} hidden"
        print(f"{domain}: {counts}" + f", {its.back} back" * bool(its.back))
    if dry_run:
        print("Nothing was stored.")
    if not extract.domains:
        note("warning: the mapping takes no place in this file; `import items` reads a catalogue of your own")
    for source in sorted(extract.sources & _CREDITS.keys()):
        note(_CREDITS[source])


def _check_whole(extract: Extract, changes: dict[str, Changes], max_removed: float | None) -> None:
    """A file that was cut between two of its blocks or lines reads as a whole one."""
    if not extract.domains:
        raise invalid(extract.name, "it has no places, so it cannot say which have gone; nothing was changed")
    for domain, its in changes.items():
        check_removals(extract.name, f"places in {domain}", its.gone, its.gone + its.kept, max_removed)
    last = max((n for n, shape in enumerate(_SHAPES_IN_ORDER) if shape in extract.shapes), default=None)
    if extract.is_in_blocks and last is not None and max_removed is None:
        for shape in _SHAPES_IN_ORDER[last + 1 :]:
            if any(shape in its.gone_shapes for its in changes.values()):
                raise invalid(
                    extract.name,
                    f"it ends before any {shape}, where the last extract had some, so it may be cut off; "
                    "if it is whole, say how much may go with --max-removed PERCENT; nothing was changed",
                )


def _writes(client: Client, extract: Extract) -> Iterator[tuple[int, WriteCounts]]:
    for domain, fields, items in extract.register.writes():
        for batch in in_requests(items, BATCH_UPDATES):
            yield len(batch), client.put_items(domain, batch, update_fields=fields).counts
