"""An import: check the whole file, then store it batch by batch."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from grpc import StatusCode

from cdgrs import limits
from cdgrs.checks import check_domain
from cdgrs.client import CdgrsError, Client, Visit
from cdgrs.errors import invalid, unavailable
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs.visit_ids import described_id
from cdgrs_cli.files import items, profiles, trust, visits
from cdgrs_cli.files.fields import Fields, Row
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.sheets import Absent
from cdgrs_cli.files.table import EmptyFile, Table, file_name
from cdgrs_cli.syncing import Contents, Sync, find_surpluses, remove_surpluses
from cdgrs_cli.terminal import note, progress

_BATCH_VISITS = 2_000
_BATCH_EDGES = 5_000
BATCH_UPDATES = 500  # The stored rows that they change count against limits.UPDATED_BYTES.
_UNREAD_SHOWN = 20
_BATCH_BYTES = limits.MESSAGE_BYTES // 2

_Columns = tuple[str, ...]


class _Group(NamedTuple):
    """Rows that can share a request. The second row with an id has turn 2, so that the last one wins."""

    turn: int
    domain: str
    columns: _Columns


@dataclass(frozen=True)
class _Checked:
    """A file that is fit to store. Reading `writes` stores it, and gives each batch's rows and outcome."""

    rows: int
    refused: int
    ignored: list[str]
    writes: Iterator[tuple[int, WriteCounts]]
    contents: Contents = field(default_factory=dict)


def import_file(
    client: Client,
    kind: str,
    path: Path,
    options: ReadOptions,
    dry_run: bool,
    mutual: bool = False,
    sync: Sync | None = None,
) -> None:
    """Import ratings, items, profiles, visits or trust, and print the counts."""
    with progress("Checking", None):
        checked = _check(client, kind, path, options, mutual, bool(sync))
        surpluses = find_surpluses(client, kind, checked.contents, options.domain) if sync else []
    if checked.ignored:
        note(f"Ignored columns: {', '.join(checked.ignored)}")
    for surplus in surpluses:
        surplus.state(in_full=dry_run)
    if sync:
        sync.check(file_name(path), checked.rows, surpluses)
    to_remove = sum(len(surplus.rows) for surplus in surpluses)
    if dry_run:
        removed = f", {to_remove} would be removed" if sync else ""
        print(f"{kind}: {checked.rows} would be sent, {checked.refused} refused{removed}; nothing was stored")
        return
    counts = store(checked.rows, checked.writes)
    remove_surpluses(client, surpluses)
    outcome = f"{counts.stored} stored, {counts.replaced} replaced, {counts.outdated} outdated"
    print(f"{kind}: {outcome}, {checked.refused} refused" + (f", {to_remove} removed" if sync else ""))


def _check(
    client: Client, kind: str, path: Path, options: ReadOptions, mutual: bool, whole: bool
) -> _Checked:
    try:
        if kind == "ratings":
            return _check_ratings(client, path, options)
        if kind == "trust":
            return _check_trust(client, path, options, mutual)
        return _check_rows(client, kind, path, options, whole)
    except EmptyFile as error:
        note(f"warning: {error}")
        if options.domain:
            check_domain("--domain", options.domain, [domain.name for domain in client.get_status().domains])
        return _Checked(0, 0, [], iter(()))


def store(rows: int, writes: Iterator[tuple[int, WriteCounts]]) -> WriteCounts:
    """Send the batches and sum their outcomes. A failure says how far it got."""
    done, total = 0, WriteCounts()
    try:
        with progress("Storing", rows) as advance:
            for batch_rows, counts in writes:
                done += batch_rows
                total.stored += counts.stored
                total.replaced += counts.replaced
                total.outdated += counts.outdated
                advance(batch_rows)
    except (CdgrsError, KeyboardInterrupt) as error:
        code = error.code if isinstance(error, CdgrsError) else StatusCode.CANCELLED
        outcome = f"at least {done} of {rows} rows were stored, and it is safe to import the file again"
        raise CdgrsError(code, f"{str(error) or 'interrupted'}; {outcome}") from None
    return total


def _check_ratings(client: Client, path: Path, options: ReadOptions) -> _Checked:
    from cdgrs_cli.files.ratings import read_ratings

    domains = client.get_status().domains
    down = {domain.name for domain in domains if not domain.serving}
    scales = {
        d.name: (d.min_rating, d.max_rating) if d.serving else (-float("inf"), float("inf")) for d in domains
    }
    file = read_ratings(path, options, scales)
    if missing := down.intersection(file.domains.names):
        raise unavailable(f"no answer from {', '.join(sorted(missing))}; nothing was stored")

    def writes() -> Iterator[tuple[int, WriteCounts]]:
        for domain in file.domains.names:
            for response in client.import_ratings(domain, file.batches(domain)):
                counts = response.counts
                yield counts.stored + counts.replaced + counts.outdated, counts

    return _Checked(
        len(file.ratings), file.refused, file.ignored, writes(), dict.fromkeys(file.domains.names, file)
    )


def _check_trust(client: Client, path: Path, options: ReadOptions, mutual: bool) -> _Checked:
    table = Table(path, trust.LAYOUT, options)
    edges = trust.read_edges(table, mutual)
    batches = _batches([(_Group(0, "", ()), edge) for edge in edges], _BATCH_EDGES)
    writes = ((len(batch), client.put_trust(batch).counts) for _, batch in batches)
    return _Checked(len(edges), table.refused, table.ignored, writes)


def _check_rows(client: Client, kind: str, path: Path, options: ReadOptions, whole: bool) -> _Checked:
    """A file that is its domain's `whole` truth also brings back the items that were deleted."""
    statuses = client.get_status().domains
    domains = [domain.name for domain in statuses]
    layout = {"items": items.LAYOUT, "visits": visits.LAYOUT, "profiles": profiles.layout(domains)}[kind]
    table = Table(path, layout, options)
    fields = Fields(table, domains, needs_domain=kind != "profiles")
    fields.scales = {each.name: (each.min_rating, each.max_rating) for each in statuses if each.serving}
    members_of = cache(partial(_members_of, client))

    def read_visit(row: Row) -> tuple[str, Visit]:
        domain, visit = visits.read_visit(fields, row)
        members = members_of(visit.group_id) if visit.group_id else visit.member_ids
        if not members:
            raise ValueError(f"group_id: no saved group {visit.group_id!r} has members")
        if not (visit.visit_id or visit.HasField("timestamp")):  # Importing a row again is not going again.
            visit.visit_id = described_id(Visit(item_id=visit.item_id, member_ids=members))
        return domain, visit

    def put_items(domain: str, batch: list[Any], columns: _Columns) -> Any:
        return client.put_items(
            domain, batch, update_fields=items.given_fields(columns + ("deleted",) * whole)
        )

    def put_profiles(_: str, batch: list[Any], columns: _Columns) -> Any:
        return client.put_profiles(batch, update_fields=profiles.given_fields(fields, domains, columns))

    kinds: dict[str, tuple[Callable[[Row], tuple[str, Any]], Callable[[str, Any, _Columns], Any]]] = {
        "items": (partial(items.read_item, fields), put_items),
        "visits": (read_visit, lambda domain, batch, _: client.put_visits(domain, batch)),
        "profiles": (partial(profiles.read_profile, fields, domains), put_profiles),
    }
    read, put = kinds[kind]
    turns: Counter[tuple[str, str]] = Counter()

    def read_with_group(row: Row) -> tuple[_Group, Any]:
        domain, message = read(row)
        if kind == "visits":
            return _Group(0, domain, ()), message
        turns[domain, row[layout.key]] += 1
        columns = tuple(column for column, cell in row.items() if not isinstance(cell, Absent))
        return _Group(turns[domain, row[layout.key]], domain, columns), message

    rows = fields.read_rows(read_with_group)
    if whole and table.ends_short:
        raise invalid(table.name, "its last row lacks cells, so it may be cut off; nothing was changed")
    _note_unread_hours(fields.unread_hours)
    item_ids: dict[str, set[str]] = {}
    for group, item in rows if whole else ():
        item_ids.setdefault(group.domain, set()).add(item.item_id)
    batches = _batches(rows, _BATCH_VISITS if kind == "visits" else BATCH_UPDATES)
    writes = ((len(batch), put(group.domain, batch, group.columns).counts) for group, batch in batches)
    return _Checked(len(rows), table.refused, table.ignored, writes, item_ids)


def _note_unread_hours(remarks: list[str]) -> None:
    if remarks:
        places = f"{len(remarks):,} places are" if len(remarks) > 1 else "1 place is"
        note(f"{places} kept with unknown hours, since the text is no schedule:")
    for remark in remarks[:_UNREAD_SHOWN]:
        note(f"  {remark}")
    if len(remarks) > _UNREAD_SHOWN:
        note(f"  and {len(remarks) - _UNREAD_SHOWN:,} more")


def _members_of(client: Client, group_id: str) -> Sequence[str]:
    try:
        return client.get_group(group_id).group.member_ids
    except CdgrsError as error:
        if error.code == StatusCode.NOT_FOUND:
            return ()
        # Not the row's fault, so it must not count as a bad row.
        raise OSError(error.message) from None


def _batches(rows: list[tuple[_Group, Any]], most: int) -> Iterator[tuple[_Group, list[Any]]]:
    """Split messages into requests of one group each, within the limits."""
    for group, members in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
        for batch in in_requests((message for _, message in members), most):
            yield group, batch


def in_requests(messages: Iterable[Any], most: int) -> Iterator[list[Any]]:
    """Split messages, in their order, into lists of up to `most` that each fit a request."""
    batch: list[Any] = []
    size = 0
    for message in messages:
        size += message.ByteSize()
        if batch and (len(batch) == most or size > _BATCH_BYTES):
            yield batch
            batch, size = [], message.ByteSize()
        batch.append(message)
    if batch:
        yield batch
