"""What an import last gave an item, so that the next can tell the map's changes from the user's.

A field, or a tag, changes only when the map's value for it has changed since then.
"""

import json
from dataclasses import dataclass, field, replace

import xxhash

from cdgrs import limits
from cdgrs.v1.item_service_pb2 import Item

_FIELDS = ("name", "description", "brand", "hours", "position")


@dataclass(frozen=True)
class Provenance:
    """`digests` has the fields that the map filled. `gone` is set once an import has hidden the item."""

    source: str = ""
    digests: dict[str, str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    gone: bool = False

    @staticmethod
    def of(item: Item) -> "Provenance":
        """An item with none that can be read is the user's own."""
        try:
            found = Provenance(**json.loads(item.provenance))
            return Provenance(str(found.source), dict(found.digests), list(map(str, found.tags)), found.gone)
        except (ValueError, TypeError):
            return Provenance()

    def __str__(self) -> str:
        parts = {name: value for name, value in vars(self).items() if value}
        return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))


def updated(stored: Item, mapped: Item, source: str) -> tuple[Item, tuple[str, ...]]:
    """Return what to write over a stored item, and which of its fields. None are named if nothing changed."""
    digests = {name: digest for name in _FIELDS if (digest := _digest(mapped, name))}
    before, now = Provenance.of(stored), Provenance(source, digests, list(mapped.tags))
    if before == now:
        return mapped, ()
    fields = [name for name in _FIELDS if before.digests.get(name) != digests.get(name)]
    item = Item(provenance=str(now))
    item.MergeFrom(mapped)
    if before.tags != now.tags:
        from_map = [tag for tag in now.tags if tag in stored.tags or tag not in before.tags]
        own = [tag for tag in stored.tags if tag not in before.tags and tag not in now.tags]
        item.tags[:] = from_map[: limits.TAGS - len(own)] + own
        fields.append("tags")
    if before.gone:
        item.hidden = False
        fields.append("hidden")
    return item, (*fields, "provenance")


def hidden_as_gone(stored: Item) -> tuple[Item, tuple[str, ...]]:
    provenance = replace(Provenance.of(stored), gone=True)
    return Item(item_id=stored.item_id, hidden=True, provenance=str(provenance)), ("hidden", "provenance")


def _digest(item: Item, name: str) -> str:
    if name == "position":
        text = f"{item.position.latitude},{item.position.longitude}"
    else:
        text = getattr(item, name)
    return xxhash.xxh32_hexdigest(text.encode()) if text else ""
