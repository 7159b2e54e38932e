"""What an evaluation may know beside ratings: items, visits and declared trust."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from cdgrs.client import Item, Visit
from cdgrs.v1.trust_service_pb2 import TrustEdge
from cdgrs.visit_ids import described_id
from cdgrs_cli.files import items, trust, visits
from cdgrs_cli.files.fields import Fields, Row
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.table import Table
from cdgrs_cli.terminal import note

T = TypeVar("T")
KINDS = ("items", "visits", "trust")


@dataclass(frozen=True)
class SideData:
    """Items and visits are by domain."""

    items: dict[str, list[Item]] = field(default_factory=dict)
    visits: dict[str, list[Visit]] = field(default_factory=dict)
    trust: list[TrustEdge] = field(default_factory=list)


def options_for(kind: str, reading: ReadOptions, is_first: bool = False) -> ReadOptions:
    """Return how to read one of the files. Options about layout are the first's, but `--column KIND:…`."""
    named = [column.removeprefix(f"{kind}:") for column in reading.columns or () if _kind_of(column) == kind]
    if is_first:
        return replace(reading, columns=[*(c for c in reading.columns or () if not _kind_of(c)), *named])
    domain = None if kind == "trust" else reading.domain
    return replace(reading, domain=domain, columns=named, header=None, sheet=None, separator=None, grid=False)


def read_items(path: Path, options: ReadOptions, domains: Collection[str]) -> dict[str, list[Item]]:
    """Return the items of these domains. Of rows with the same id, the last counts."""
    found = _by_domain(Table(path, items.LAYOUT, options), domains, items.read_item)
    if others := found.keys() - set(domains):
        note(f"Left out the items of domains without ratings or visits: {', '.join(sorted(others))}")
    return {name: list({item.item_id: item for item in found.get(name, ())}.values()) for name in domains}


def read_visits(path: Path, options: ReadOptions, domains: Collection[str]) -> dict[str, list[Visit]]:
    """Return the visits of these domains, and of any other."""
    return _by_domain(Table(path, visits.LAYOUT, options), domains, _read_visit)


def read_trust(path: Path, options: ReadOptions, mutual: bool) -> list[TrustEdge]:
    return trust.read_edges(Table(path, trust.LAYOUT, options), mutual)


def _kind_of(column: str) -> str | None:
    return next((kind for kind in KINDS if column.startswith(f"{kind}:")), None)


def _read_visit(fields: Fields, row: Row) -> tuple[str, Visit]:
    domain, visit = visits.read_visit(fields, row)
    if visit.group_id:
        raise ValueError("group_id: an evaluation knows no saved groups; list the member_ids")
    visit.visit_id = visit.visit_id or described_id(visit)
    return domain, visit


def _by_domain(
    table: Table, known: Collection[str], read: Callable[[Fields, Row], tuple[str, T]]
) -> dict[str, list[T]]:
    fields = Fields(table, _with_named(table, known))
    found = defaultdict(list)
    for domain, message in fields.read_rows(partial(read, fields)):
        found[domain].append(message)
    return dict(found)


def _with_named(table: Table, known: Collection[str]) -> list[str]:
    """Return the known domains and those that the table names, with one spelling of each."""
    named: Iterable[str] = table.cells("domain") if "domain" in table.columns else ()
    spellings: dict[str, str] = {}
    for name in filter(None, (*known, table.options.domain, *named)):
        spellings.setdefault(name.casefold(), name)
    return list(dict.fromkeys([*known, *spellings.values()]))
