"""What putting, updating, hiding and deleting an item do to its record."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from cdgrs.storage.journal import NOW, Change
from cdgrs.storage.packing import pack, unpack
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.storage import layout

_LONG_AGO = (1).to_bytes(len(NOW), "little")


class ItemWrite(NamedTuple):
    """An item as it is sent. A `hidden` of None leaves that as it was."""

    item_id: str
    details: Details
    hidden: bool | None = None
    deleted: bool = False


def putting(item: ItemWrite) -> list[Change]:
    if item.deleted:
        return [deleting(item.item_id)]
    put = Change(layout.ITEM, item.item_id, [layout.DETAILS], [NOW + pack(item.details)], [layout.DELETED])
    return [put] if item.hidden is None else [put, hiding(item.item_id, item.hidden)._replace(counted=False)]


def updating(
    names: Collection[str], item: ItemWrite, stored: bytes | None, deleted: bytes | None
) -> list[Change]:
    """Return the changes that take the named fields from `item`, and the rest from its stored details.

    A deleted item comes back only with a name or an explicit `deleted`: a list of prices leaves it out.
    """
    if deleted is not None and "name" not in names and "deleted" not in names:
        return [Change(layout.ITEM, item.item_id, [layout.DELETED], [_LONG_AGO])]  # It counts as outdated.
    given = {name: getattr(item.details, name) for name in names if hasattr(item.details, name)}
    details = replace(unpack(Details, stored) if stored else Details(), **given)
    hidden = item.hidden if "hidden" in names else None
    return putting(ItemWrite(item.item_id, details, hidden, item.deleted and "deleted" in names))


def hiding(item_id: str, hidden: bool) -> Change:
    return Change(layout.ITEM, item_id, [layout.HIDDEN], [NOW + (b"1" if hidden else b"0")])


def deleting(item_id: str) -> Change:
    removed = [layout.DETAILS, layout.HIDDEN]
    return Change(layout.ITEM, item_id, [layout.DELETED], [NOW], removed, even_if_full=True)
