"""`cdgrs import --sync`: what a domain holds and a file lacks, which is then removed."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from cdgrs.checks import quote
from cdgrs.client import CdgrsError, Client, Item
from cdgrs.errors import invalid
from cdgrs_cli.pages import pages
from cdgrs_cli.removals import check_removals
from cdgrs_cli.terminal import note, printable, progress

if TYPE_CHECKING:
    from cdgrs_cli.files.ratings import RatingFile

_SHOWN = 10
_BATCH_ROWS = 2_000

Pair = tuple[str, str]
Contents = Mapping[str, Any]
"""What a file has in each domain that it names: a set of item ids, or its ratings."""


class Surplus(NamedTuple):
    """A row is an item's id and name, or a rating's user and item. `stored` counts all of the domain's."""

    kind: str
    domain: str
    rows: list[Pair]
    stored: int

    def state(self, in_full: bool) -> None:
        """Say what goes: every row as data, or the first few as a note."""
        if not self.rows:
            return
        note(f"To remove: {len(self.rows):,} of the {self.stored:,} {self.kind} in {self.domain}")
        for first, second in self.rows if in_full else self.rows[:_SHOWN]:
            if in_full:
                print("remove", self.domain, printable(first), printable(second), sep="\t")
            else:
                note(f"  {quote(first)} {quote(second)}")
        if not in_full and len(self.rows) > _SHOWN:
            note(f"  and {len(self.rows) - _SHOWN:,} more, which --dry-run lists")

    def remove(self, client: Client) -> Iterator[int]:
        """Yield the number of rows in each batch, once it has gone."""
        for start in range(0, len(self.rows), _BATCH_ROWS):
            batch = self.rows[start : start + _BATCH_ROWS]
            if self.kind == "items":
                client.put_items(self.domain, (Item(item_id=item_id, deleted=True) for item_id, _ in batch))
            else:
                client.delete_ratings(self.domain, batch)
            yield len(batch)


@dataclass(frozen=True)
class Sync:
    """`max_removed` is the percentage of a domain that may go, if the user has named one."""

    max_removed: float | None = None

    def check(self, file: str, rows: int, surpluses: list[Surplus]) -> None:
        if not rows and not surpluses:
            raise invalid(file, "it has no rows, so it names no domain to sync; give --domain")
        for kind, domain, removed, stored in surpluses:
            check_removals(file, f"{kind} in {domain}", len(removed), stored, self.max_removed)


def find_surpluses(client: Client, kind: str, contents: Contents, domain: str | None) -> list[Surplus]:
    """Compare the given domain with the file, or else those that the file names."""
    find = _surplus_items if kind == "items" else _surplus_ratings
    return [find(client, name, contents.get(name)) for name in ([domain] if domain else contents)]


def remove_surpluses(client: Client, surpluses: list[Surplus]) -> None:
    try:
        with progress("Removing", sum(len(surplus.rows) for surplus in surpluses)) as advance:
            for surplus in surpluses:
                for count in surplus.remove(client):
                    advance(count)
    except CdgrsError as error:
        outcome = "the file was stored, and it is safe to import it again to remove the rest"
        raise CdgrsError(error.code, f"{error}; {outcome}") from None


def _surplus_items(client: Client, domain: str, in_file: Collection[str] | None) -> Surplus:
    rows, stored = [], 0
    for page in pages(partial(client.list_items, domain)):
        stored += len(page.items)
        rows += [(item.item_id, item.name) for item in page.items if item.item_id not in (in_file or ())]
    return Surplus("items", domain, rows, stored)


def _surplus_ratings(client: Client, domain: str, file: "RatingFile | None") -> Surplus:
    lacking = _finder_of_lacking(file, domain) if file else list
    rows: list[Pair] = []
    stored = 0
    for part in client.export_ratings(domain):
        held = list(zip(part.columns.user_ids, part.columns.item_ids, strict=True))
        rows += lacking(held)
        stored += len(held)
    return Surplus("ratings", domain, rows, stored)


def _finder_of_lacking(file: "RatingFile", domain: str) -> Callable[[list[Pair]], list[Pair]]:
    """Return a function that picks the pairs of user and item which the file does not rate in a domain."""
    import numpy as np

    # A pair is one number, from its user's code and its item's. Ids that the file lacks share a further code.
    users, items = ({name: code for code, name in enumerate(ids.names)} for ids in (file.users, file.items))
    width = len(items) + 1
    own = np.array([name == domain for name in file.domains.names], bool)[file.domains.codes]
    rated = np.sort(file.users.codes[own].astype(np.int64) * width + file.items.codes[own])
    rated = np.append(rated, np.iinfo(np.int64).max)

    def lacking(pairs: list[Pair]) -> list[Pair]:
        codes = np.array(
            [users.get(user, len(users)) * width + items.get(item, len(items)) for user, item in pairs]
        )
        return [pairs[row] for row in np.flatnonzero(rated[np.searchsorted(rated, codes)] != codes)]

    return lacking
