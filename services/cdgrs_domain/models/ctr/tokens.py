"""Split text in any script into words."""

import unicodedata
from itertools import pairwise

import regex

from cdgrs_domain.models.ctr.settings import SETTINGS

_UNSPACED = r"[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
_SPACED = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_RUN = regex.compile(
    rf"({_UNSPACED}[{_UNSPACED}\p{{M}}]*)|({_SPACED}[{_SPACED}\p{{M}}\u200c\u200d]+)", regex.V1
)
_ASCII_WORD = regex.compile(r"[a-z0-9]{2,}")
_CHARACTER = regex.compile(r"\X")
_OPTIONAL_MARKS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}])\p{M}+")


def tokenise(text: str) -> list[str]:
    """Return the lower-case words among the first `most_characters` characters.

    A word is two or more letters, digits and marks. Scripts that are written without spaces give
    overlapping pairs of characters instead, which needs no dictionary.
    """
    text = unicodedata.normalize("NFKC", text[: SETTINGS.most_characters]).lower()
    if text.isascii():
        return _ASCII_WORD.findall(text)
    words = []
    for unspaced, word in _RUN.findall(text):
        if word:
            words.append(word)
        else:
            words += [a + b for a, b in pairwise(_CHARACTER.findall(unspaced))] or [unspaced]
    return words


def fold(word: str) -> str:
    """Return the key under which spellings meet: "café" and "cafe", "straße" and "strasse".

    Marks go only in scripts whose writers often leave them out. In Devanagari or Thai they are vowels.
    """
    if word.isascii():
        return word
    return _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word.casefold()))
