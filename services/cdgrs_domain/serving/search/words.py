"""The items that have each word of a search."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from cdgrs.tags import plain_tag
from cdgrs_domain.data.tag_index import is_among
from cdgrs_domain.data.text.index import TextIndex
from cdgrs_domain.data.text.runs import characters, runs
from cdgrs_domain.data.text.terms import SPELT, grams, is_han
from cdgrs_domain.serving.search.spelling import forms, is_slip, other_singulars

_FILLERS = frozenset(
    regex.findall(
        r"\w+",
        """an and any are at by cuisine food for from in is it like me my near of on or our place places
        please some something somewhere that the to us want we with
        au aux avec con da das de del der des di du el en et ja la le les los med met mit och og und""",
    )
)
"""Words that join the others or add nothing to them. They count only in a search that has nothing else."""

_KATAKANA = regex.compile(r"(\p{Katakana}[\p{Katakana}ー]+)")
_PARTICLES = "のとでやがをには"
_SYLLABLES_A_WORD = 4  # Fewer letters of kana or Thai, from within a run, say nothing by themselves.
_SHORTEST_PART = 3  # of a compound
_SHORTEST_BEGINNING = 5
_NO_ROWS = np.zeros(0, np.int32)


class Piece(NamedTuple):
    """Letters of a word from `start` on, and the rows that have them. A row may come twice."""

    start: int
    text: str
    rows: np.ndarray


class Word(NamedTuple):
    """A word as typed. It is one piece, unless its script has no spaces and it may be several words."""

    typed: str
    pieces: list[Piece]


def look_up(index: TextIndex, search: str) -> list[Word]:
    """Return the distinct words of a search. One that is no item's is read as the likeliest that is."""
    parts = runs(search)
    spaced = [word for _, word in parts if word]
    compounds: dict[str, list[str]] = {}
    for pair in pairwise(spaced):  # "roof top" for "rooftop"
        for word in pair:
            compounds.setdefault(word, []).extend(forms(plain_tag("".join(pair))))
    words: dict[frozenset[str], Word] = {}
    for unspaced, word in [part for part in parts if part[1] not in _FILLERS] or parts:
        if word and (key := frozenset(forms(plain_tag(word)))) not in words:
            words[key] = Word(word, [_spaced(index, word, compounds.get(word, []))])
        for run in _loan_words_apart(unspaced):
            words[frozenset([run])] = Word(run, list(_pieces(index, run)))
    return list(words.values())


def rows_with_run(index: TextIndex, run: str, in_name: bool = False) -> np.ndarray:
    """Return the rows that have these letters of an unspaced script."""
    needed = grams(characters(run))
    # The last grams are cut short. Those that an earlier one holds whole add nothing.
    needed = needed[: next(n for n, gram in enumerate(needed) if _ends(needed, n)) + 1]
    return in_all(index.rows(index.words.starting(gram), in_name) for gram in needed)


def in_all(row_lists: Iterable[np.ndarray]) -> np.ndarray:
    """Return the rows that every list has, or none if there is no list. It sorts no rows."""
    common, *others = sorted(row_lists, key=len) or [_NO_ROWS]
    for rows in others:
        if len(common):
            common = common[np.isin(common, rows, kind="table")]
    return common


def _ends(needed: Sequence[str], place: int) -> bool:
    return place + len(characters(needed[place])) >= len(needed)


def _spaced(index: TextIndex, word: str, compounds: list[str]) -> Piece:
    plain = plain_tag(word)
    rows = _as_accented(index, word, plain, index.rows([*forms(plain), *compounds]))
    if len(rows) or plain in index.words:
        return Piece(0, word, rows)
    if len(rows := _written_apart(index, plain)):
        return Piece(0, word, rows)
    if meant := _likeliest(index, _corrections(index, plain)):
        return Piece(0, meant, index.rows(forms(meant)))
    if len(plain) >= _SHORTEST_BEGINNING and plain.isalpha():  # "steak" for "steakhouse"
        return Piece(0, word, index.rows(index.words.starting(plain)))
    return Piece(0, word, _NO_ROWS)


def _as_accented(index: TextIndex, word: str, plain: str, rows: np.ndarray) -> np.ndarray:
    """As in tags, an accent may be left out but not exchanged: "phở" (soup) is not "phố" (street)."""
    spellings = index.words.starting(plain + SPELT) if word != plain else []
    others = {term for term in spellings if not is_among(word, [term.partition(SPELT)[2]])}
    if not others:
        return rows
    return np.concatenate([np.setdiff1d(rows, index.rows(others)), index.rows(set(spellings) - others)])


def _corrections(index: TextIndex, plain: str) -> Iterator[str]:
    yield from (word for word in other_singulars(plain) if word in index.words)
    # A mistyped plural may be of a word that items have only in the singular.
    for typed in {plain, plain.removesuffix("s")}:
        yield from (word for word in index.words.near(typed) if is_slip(typed, word))


def _likeliest(index: TextIndex, words: Iterable[str]) -> str:
    return max(sorted(words), key=index.words.count, default="")


def _written_apart(index: TextIndex, plain: str) -> np.ndarray:
    """Return the rows that have both parts of a compound: "ice cream" for "icecream"."""
    found = [_NO_ROWS]
    for place in range(_SHORTEST_PART, len(plain) - _SHORTEST_PART + 1):
        if plain[:place] in index.words:
            found.append(in_all([index.rows([plain[:place]]), index.rows(forms(plain[place:]))]))
    return np.concatenate(found)


def _loan_words_apart(run: str) -> list[str]:
    """In Japanese a stretch of katakana is a word. A particle beside it is none."""
    parts = _KATAKANA.split(run)
    return [part for part in (each.strip(_PARTICLES) if parts[1:] else each for each in parts) if part]


def _pieces(index: TextIndex, run: str) -> Iterator[Piece]:
    """Yield the stretches that could be words: two Han characters, or a few letters of another script."""
    letters, start = characters(run), 0
    width = len(letters) if _KATAKANA.fullmatch(run) else min(len(letters), _SYLLABLES_A_WORD)
    for place, letter in enumerate(letters):
        pair = "".join(letters[place : place + 2])
        if len(pair) > 1 and is_han(pair):
            yield Piece(start, pair, rows_with_run(index, pair))
        elif place + width <= len(letters):
            text = "".join(letters[place : place + width])
            yield Piece(start, text, rows_with_run(index, text))
        start += len(letter)
