"""The terms under which a text and a name are indexed."""

from collections.abc import Sequence

import regex

from cdgrs.tags import plain_tag
from cdgrs_domain.data.text.runs import characters, runs

SPELT = "\0"
"""Joins a word without its accents to the word with them. It sorts before every letter."""

_HAN = regex.compile(r"\p{scx=Han}+")
_PUNCTUATION = regex.compile(r"[^\p{L}\p{N}\p{M}]+")
_HAN_GRAM, _SYLLABIC_GRAM = 2, 3


def terms(text: str) -> set[str]:
    """Return each word without its accents, and with them if it has any, and the grams of unspaced runs."""
    found = set()
    for unspaced, word in runs(text):
        if unspaced:
            found.update(grams(characters(unspaced)))
        elif word.isascii() or (plain := plain_tag(word)) == word:
            found.add(word)
        elif plain:  # Nothing is left of a line of Arabic stretching marks.
            found.update((plain, plain + SPELT + word))
    return found


def grams(letters: Sequence[str]) -> list[str]:
    """Return what begins at each letter: two Han characters, or else three letters, or the rest of the run.

    So whatever a text has at some place is the beginning of a gram, or a series of them.
    """
    pairs = ("".join(letters[start : start + _HAN_GRAM]) for start in range(len(letters)))
    return [
        pair if is_han(pair) else "".join(letters[start : start + _SYLLABIC_GRAM])
        for start, pair in enumerate(pairs)
    ]


def is_han(text: str) -> bool:
    return _HAN.fullmatch(text) is not None


def squeezed(name: str) -> str:
    """Return a name without case, accents, spaces and punctuation. One of symbols alone keeps them."""
    plain = name.lower() if name.isascii() else plain_tag(name)
    return _PUNCTUATION.sub("", plain) or "".join(plain.split())
