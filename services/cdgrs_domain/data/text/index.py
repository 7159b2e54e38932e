"""Which items have a word or a name."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

import numpy as np

from cdgrs.runtime.pacing import paced
from cdgrs_domain.data.lines import resized
from cdgrs_domain.data.text.postings import Postings
from cdgrs_domain.data.text.terms import squeezed, terms

_SPARE_ROWS = 8  # The arrays grow by one part in so many.


class Described(Protocol):
    """What the index reads of an item."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def about(self) -> tuple[str, ...]: ...


class Entry(NamedTuple):
    """An item's terms."""

    names: set[str]
    name_words: set[str]
    other_words: set[str]

    @classmethod
    def of(cls, details: Described | None) -> "Entry":
        if details is None:
            return cls(set(), set(), set())
        in_name = terms(" ".join(details.names))
        others = terms(" ".join(details.about)) - in_name
        return cls({squeezed(name) for name in details.names if name} - {""}, in_name, others)


class TextIndex:
    """A write only notes the item. Its words are filed by `catching_up`, which a reader must run first.

    `names` has rows. `words` has twice the row, plus 1 if the word is in the item's name or brand.
    `name_lengths` and `word_counts` are by row, and may be longer or shorter than the catalogue.
    """

    def __init__(self, items: Mapping[int, Described]) -> None:
        self.names, self.words = Postings(), Postings()
        self.name_lengths, self.word_counts = np.zeros(0, np.int16), np.zeros(0, np.int32)
        self._items = items
        self._filing = asyncio.Lock()
        self._due: dict[int, Described | None] = {}  # the items that have changed, as they were filed

    @property
    def behind(self) -> bool:
        return bool(self._due)

    def note(self, row: int, old: Described | None) -> None:
        """Note that an item has been written over `old`."""
        new = self._items.get(row)
        if not (old and new and old.names == new.names and old.about == new.about):
            self._due.setdefault(row, old)

    def catching_up(self) -> Iterator[None]:
        """File what has been noted, an item a step. Several callers may take turns, and any may give up."""
        while self._due:
            for row in list(self._due):
                if row in self._due:
                    self._file(row, self._due.pop(row), self._items.get(row))
                    yield
                if not self._due:
                    self._due = {}  # An emptied dict keeps its size.
                    break

    def catch_up(self) -> None:
        for _ in self.catching_up():
            pass

    async def catch_up_in_turns(self) -> None:
        """The same, in slices. One caller works at a time, or together they would crowd out queries."""
        if self._due:
            async with self._filing:
                async for _ in paced(self.catching_up()):
                    pass

    def rows(self, words: Iterable[str], in_name: bool = False) -> np.ndarray:
        """Return the rows with any of the words, once for each that they have."""
        numbers = self.words.numbers(words)
        return (numbers[numbers & 1 == 1] if in_name else numbers) >> 1

    def _file(self, row: int, old: Described | None, new: Described | None) -> None:
        before, after = Entry.of(old), Entry.of(new)
        places = (self.names, row), (self.words, 2 * row + 1), (self.words, 2 * row)
        for (postings, number), had, has in zip(places, before, after, strict=True):
            if had:
                postings.remove(had - has, number)
            postings.add(has - had, number)
        if row >= len(self.name_lengths):
            size = row + row // _SPARE_ROWS + 1
            self.name_lengths = resized(self.name_lengths, size)
            self.word_counts = resized(self.word_counts, size)
        self.name_lengths[row] = len(new.names[0]) if new else 0
        self.word_counts[row] = len(after.name_words) + len(after.other_words)
