"""How much of a group's search each item matches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cdgrs_domain.data.text.index import TextIndex
from cdgrs_domain.data.text.terms import squeezed
from cdgrs_domain.serving.search.words import Piece, Word, look_up

_WHOLE_WORD = 720_720  # A word's pieces share it in whole numbers, so that equal matches are equal.
# A word that so many items have counts a shade less: for "thai restaurant", a Thai café beats any restaurant.
_COMMON_SHARE, _COMMON_ITEMS = 1 / 3, 100


@dataclass(frozen=True)
class Matches:
    """`levels` is 0 for an item that has none of the words. The counts are of the allowed items."""

    words: list[Word]
    levels: np.ndarray
    named: np.ndarray  # the rows whose name or brand is the search
    count: int
    unmatched: list[str]

    def matched_words(self, items: np.ndarray) -> list[list[str]]:
        """Return what each item has of the search."""
        found: list[list[str]] = [[] for _ in items]
        places = np.full(len(self.levels), -1, np.int16)
        places[items] = np.arange(len(items))
        for word in self.words:
            held: dict[int, list[Piece]] = {}
            for piece in word.pieces:
                having = places[piece.rows]
                for place in set(having[having >= 0].tolist()):
                    held.setdefault(place, []).append(piece)
            for place, pieces in held.items():
                found[place] += _joined(pieces)
        return [list(dict.fromkeys(words)) for words in found]

    def best(self, items: np.ndarray) -> np.ndarray:
        """Mark those of the marked items that match most."""
        levels = self.levels * items
        return items & (levels == levels.max(initial=0))

    def best_first(self, items: np.ndarray) -> Iterator[np.ndarray]:
        """Yield the marked items a level at a time."""
        while items.any():
            yield (level := self.best(items))
            items = items ^ level


def match(index: TextIndex, search: str, allowed: np.ndarray) -> Matches:
    index.catch_up()
    words, levels = look_up(index, search), np.zeros(len(allowed), np.int32)
    named = index.names.numbers([squeezed(search)])
    if not words:  # A name such as "H&M" has no word.
        words = [Word(search.strip().lower(), [Piece(0, search.strip().lower(), named)])]
    elif len(named):  # A name is found however it is spaced: "kmarket" for "K-Market".
        words = [
            Word(typed, [piece._replace(rows=np.concatenate([piece.rows, named])) for piece in pieces])
            for typed, pieces in words
        ]
    common = max(_COMMON_SHARE * len(allowed), _COMMON_ITEMS)
    for word in words:
        share = _WHOLE_WORD // len(word.pieces)
        for piece in word.pieces:
            levels[piece.rows] += share - (len(piece.rows) > common)  # A row that comes twice gains once.
    # The chain that is asked for may be mistyped.
    named = np.concatenate([named, index.names.numbers([squeezed("".join(w.pieces[0].text for w in words))])])
    levels[named] += levels[named] > 0  # It goes before the places that only mention it.
    unmatched = [word.typed for word in words if not any(allowed[each.rows].any() for each in word.pieces)]
    return Matches(words, levels, named, int(np.count_nonzero(levels * allowed)), unmatched)


def _joined(pieces: list[Piece]) -> Iterator[str]:
    """Yield the pieces' texts, with those that overlap as one."""
    start, text, _ = pieces[0]
    for piece in pieces[1:]:
        if piece.start < start + len(text):
            text += piece.text[start + len(text) - piece.start :]
        else:
            yield text
            start, text, _ = piece
    yield text
