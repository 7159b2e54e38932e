"""Which items have a tag."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import regex
from scipy import sparse

from cdgrs.tags import plain_tag, tag_key
from cdgrs_domain.data.lines import GrowingLines
from cdgrs_domain.data.numbering import Numbering

_LATIN_LETTER = regex.compile(r"\p{Latin}(\p{Mn}*)")

Accents = tuple[str, ...]
"""The marks on each Latin letter of a tag. It is empty for a tag that has none."""


class TagIndex:
    """An accent may be left out, but not exchanged: `bò` (beef) matches `bo`, and not `bơ` (butter)."""

    def __init__(self) -> None:
        self._columns: Numbering[tuple[str, Accents]] = Numbering()
        self._spellings: defaultdict[str, dict[Accents, int]] = defaultdict(dict)  # with their columns
        self._columns_of = GrowingLines.empty(np.zeros(0, np.float32))
        self._table: sparse.csr_array | None = None
        self._by_tag: sparse.csc_array | None = None

    def replace(self, row: int, old: Sequence[str], new: Sequence[str]) -> None:
        """Change an item's tags. Nothing is kept of a tag that no item has now."""
        if old == new:
            return
        if old:
            self._remove(row)
        columns = []
        for plain, accents in sorted(set(map(_spelling, new))):
            columns.append(self._columns.hold((plain, accents)))
            self._spellings[plain][accents] = columns[-1]
        self._columns_of.set(row, np.array(columns, np.int32), np.ones(len(columns), np.float32))
        self._table = self._by_tag = None

    def count(self, tags: Iterable[str], size: int) -> tuple[np.ndarray, int]:
        """Return how many of the tags each of `size` items has, and how many distinct tags those are."""
        counts, distinct = np.zeros(size, np.int32), set(map(_spelling, tags))
        for plain, wanted in distinct:
            spellings = self._spellings.get(plain, {}).items()
            if found := [
                self._rows(column, size) for accents, column in spellings if _agree(wanted, accents)
            ]:
                counts[np.concatenate(found, dtype=np.intp)] += 1  # A row that comes twice is counted once.
        return counts, len(distinct)

    def table(self, size: int) -> sparse.csr_array:
        """Return items × spellings of tags. Columns are in no set order, but each row's are alphabetical."""
        if self._table is None or self._table.shape[0] != size:
            self._columns_of.reserve(size)
            offsets, columns, ones = self._columns_of.lines.entries(np.arange(size))
            entries = ones, columns, offsets.astype(np.int32)
            self._table = sparse.csr_array(entries, (size, len(self._columns)))
        return self._table

    def _rows(self, column: int, size: int) -> np.ndarray:
        if self._by_tag is None:
            self._by_tag = self.table(size).tocsc()
        return self._by_tag.indices[self._by_tag.indptr[column] : self._by_tag.indptr[column + 1]]

    def _remove(self, row: int) -> None:
        for column in self._columns_of.lines.line(row)[0].tolist():
            plain, accents = self._columns.key(column)
            self._columns.release(column)
            if not self._columns.holders(column):
                del self._spellings[plain][accents]
                if not self._spellings[plain]:
                    del self._spellings[plain]


def is_among(tag: str, tags: Iterable[str]) -> bool:
    """Say whether a tag matches one of some others."""
    plain, accents = _spelling(tag)
    return any(plain == other and _agree(accents, marks) for other, marks in map(_spelling, tags))


def in_table_order(tags: Iterable[str]) -> list[str]:
    """Return an item's tags as its row of the table has them."""
    spelt = {_spelling(tag): tag for tag in tags}
    return [spelt[spelling] for spelling in sorted(spelt)]


@lru_cache(maxsize=2**14)
def _spelling(tag: str) -> tuple[str, Accents]:
    if tag.isascii():
        return tag_key(tag), ()
    letters = _LATIN_LETTER.finditer(unicodedata.normalize("NFKD", tag.casefold()))
    # A letter such as æ is two plain ones.
    accents = tuple(letter[1] for letter in letters for _ in plain_tag(letter[0]))
    return tag_key(tag), accents if any(accents) else ()


def _agree(one: Accents, other: Accents) -> bool:
    return all(a == b or not a or not b for a, b in zip(one, other, strict=False))
