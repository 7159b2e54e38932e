"""Terms with the numbers filed under each, which can be looked up whole, by their beginning or by a typo."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator

import numpy as np

_AFTER_ALL = chr(0x10FFFF)


class Postings:
    """Every change is made in place, so there is nothing to rebuild, and what is removed leaves nothing."""

    def __init__(self) -> None:
        # Ascending. Most terms are of one item, and a bare number takes a third of an array's memory.
        self._numbers: dict[str, int | array[int]] = {}
        # The terms in order, by their first letter so that an insertion moves few.
        self._shelves: dict[str, list[str]] = {}

    def __contains__(self, term: str) -> bool:
        return term in self._numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, terms: Iterable[str], number: int) -> None:
        """File a number under terms that do not have it."""
        for term in terms:
            held = self._numbers.get(term)
            if held is None:
                self._numbers[term] = number
                insort(self._shelves.setdefault(term[0], []), term)
            elif isinstance(held, int):
                self._numbers[term] = array("i", sorted((held, number)))
            elif number > held[-1]:
                held.append(number)
            else:
                insort(held, number)

    def remove(self, terms: Iterable[str], number: int) -> None:
        """Take a number from terms that have it."""
        for term in terms:
            held = self._numbers[term]
            if isinstance(held, int):
                shelf = self._shelves[term[0]]
                del self._numbers[term], shelf[bisect_left(shelf, term)]
                if not shelf:
                    del self._shelves[term[0]]
            else:
                del held[bisect_left(held, number)]
                if len(held) == 1:
                    self._numbers[term] = held[0]

    def count(self, term: str) -> int:
        held = self._numbers.get(term, ())
        return 1 if isinstance(held, int) else len(held)

    def numbers(self, terms: Iterable[str]) -> np.ndarray:
        """Return the numbers of any of the terms, once for each that has it."""
        found = array("i")
        for held in map(self._numbers.get, terms):
            if isinstance(held, int):
                found.append(held)
            elif held:
                found.extend(held)
        return np.frombuffer(found, np.int32)

    def starting(self, prefix: str) -> list[str]:
        """Return the terms that begin with one or more letters, in order."""
        shelf = self._shelves.get(prefix[:1], [])
        return shelf[bisect_left(shelf, prefix) : bisect_left(shelf, prefix + _AFTER_ALL)]

    def near(self, text: str) -> set[str]:
        """Return the terms that are one typo away."""
        return self._numbers.keys() & self.typos(text)

    def typos(self, text: str) -> set[str]:
        """Return the texts that differ by a wrong, missing, extra or swapped letter, and may begin a term.

        Only letters that follow in some term are tried, so the work does not grow with the terms.
        """
        edits: set[str] = set()
        for place in range(len(text) + 1):
            head, tail, rest = text[:place], text[place:], text[place + 1 :]
            letters = list(self._next_letters(head))
            edits.update((head + rest, head + rest[:1] + tail[:1] + rest[1:]))
            edits.update([head + letter + end for letter in letters for end in (tail, rest)])
            if tail[:1] not in letters:  # The typo cannot be any later.
                break
        return edits - {text, ""}

    def _next_letters(self, head: str) -> Iterator[str]:
        if not head:
            yield from self._shelves
            return
        shelf = self._shelves[head[0]]
        place = bisect_left(shelf, head + "\0")
        while place < len(shelf) and shelf[place].startswith(head):
            yield (letter := shelf[place][len(head)])
            place = bisect_left(shelf, head + letter + _AFTER_ALL, place + 1)
