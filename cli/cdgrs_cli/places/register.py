"""An import's working copy, on disk, so that memory does not grow with a country's places."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby

from cdgrs.tags import plain_tag
from cdgrs.v1.item_service_pb2 import Item
from cdgrs_cli.places.feature import Box
from cdgrs_cli.places.sorting import Place

_TABLES = """
CREATE TABLE places (domain, id, name, south, place, PRIMARY KEY (id, domain));
CREATE TABLE closed (id PRIMARY KEY);
CREATE TABLE stored (domain, id, name, latitude, longitude, item, matched, PRIMARY KEY (domain, id));
CREATE INDEX stored_by_name ON stored (domain, name, latitude);
CREATE TABLE writes (domain, fields, item);
"""

Write = tuple[Item, tuple[str, ...]]
"""An item, and the fields to take from it."""


class Register:
    """The file's places, the catalogue as it is stored, and the writes that lead from one to the other."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # A temporary file, which goes with the connection.
        self._database.executescript(_TABLES)
        self._run = self._database.execute

    def close(self) -> None:
        self._database.close()

    def add_place(self, place: Place) -> Place | None:
        """Return the place that had this id until now, if any."""
        row = place.domain, place.item_id, plain_tag(place.name), place.box.south, pickle.dumps(place)
        earlier = self._run("SELECT place FROM places WHERE domain = ? AND id = ?", row[:2]).fetchone()
        self._run("REPLACE INTO places VALUES (?, ?, ?, ?, ?)", row)
        return pickle.loads(earlier[0]) if earlier else None

    def add_closed(self, item_id: str) -> None:
        self._run("REPLACE INTO closed VALUES (?)", (item_id,))

    def has_place(self, domain: str, item_id: str) -> bool:
        query = "SELECT 1 FROM places WHERE id = ? AND domain = ?"
        return self._run(query, (item_id, domain)).fetchone() is not None

    def is_known(self, item_id: str) -> bool:
        """Say whether the file has this id, as a place or as one that nobody can go to."""
        query = "SELECT 1 FROM closed WHERE id = :id UNION ALL SELECT 1 FROM places WHERE id = :id"
        return self._run(query, {"id": item_id}).fetchone() is not None

    def namesakes(self, domain: str) -> Iterator[Iterator[Place]]:
        """Yield the places of each name, from south to north."""
        rows = self._run(
            "SELECT name, place FROM places WHERE domain = ? ORDER BY name, south, id", (domain,)
        )
        for _, named in groupby(rows, lambda row: row[0]):
            yield (pickle.loads(place) for _, place in named)

    def add_stored(self, domain: str, items: Iterable[Item]) -> None:
        for item in items:
            at = item.position
            row = (
                domain,
                item.item_id,
                plain_tag(item.name),
                at.latitude,
                at.longitude,
                item.SerializeToString(),
            )
            self._run("REPLACE INTO stored VALUES (?, ?, ?, ?, ?, ?, 0)", row)

    def stored(self, domain: str, item_id: str) -> Item | None:
        return next(self._items("domain = ? AND id = ?", domain, item_id), None)

    def stored_namesakes(self, place: Place, box: Box) -> list[Item]:
        """Return the items of this name in a box that no place has been matched with."""
        where = "domain = ? AND name = ? AND latitude BETWEEN ? AND ? AND longitude BETWEEN ? AND ?"
        bounds = box.south, box.north, box.west, box.east
        return list(self._items(f"{where} AND NOT matched", place.domain, plain_tag(place.name), *bounds))

    def match(self, domain: str, item_id: str) -> None:
        self._run("UPDATE stored SET matched = 1 WHERE domain = ? AND id = ?", (domain, item_id))

    def unmatched(self, domain: str) -> Iterator[Item]:
        return self._items("domain = ? AND NOT matched", domain)

    def add_write(self, domain: str, write: Write) -> None:
        item, fields = write
        self._run("INSERT INTO writes VALUES (?, ?, ?)", (domain, ",".join(fields), item.SerializeToString()))

    def count_writes(self) -> int:
        return self._run("SELECT count(*) FROM writes").fetchone()[0]

    def writes(self) -> Iterator[tuple[str, list[str], Iterator[Item]]]:
        """Yield the items that share a domain and the fields to write."""
        rows = self._run("SELECT domain, fields, item FROM writes ORDER BY domain, fields, rowid")
        for (domain, fields), group in groupby(rows, lambda row: row[:2]):
            yield domain, fields.split(","), (Item.FromString(item) for *_, item in group)

    def _items(self, where: str, *values: object) -> Iterator[Item]:
        return (
            Item.FromString(item) for (item,) in self._run(f"SELECT item FROM stored WHERE {where}", values)
        )
