"""The words that the topic model counts."""

import unicodedata
from itertools import pairwise

import regex

from cdgrs_domain.data.text.runs import characters, runs

_OPTIONAL_MARKS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}])\p{M}+")


def tokenise(text: str) -> list[str]:
    """Return the lower-case words of a text.

    Scripts that are written without spaces give overlapping pairs of characters, which needs no dictionary.
    """
    words = []
    for unspaced, word in runs(text):
        if word:
            words.append(word)
        else:
            words += [a + b for a, b in pairwise(characters(unspaced))] or [unspaced]
    return words


def fold(word: str) -> str:
    """Return the key under which spellings meet: "café" and "cafe", "straße" and "strasse".

    Marks go only in scripts whose writers often leave them out. In Devanagari or Thai they are vowels.
    """
    if word.isascii():
        return word
    return _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word.casefold()))
