"""Split text in any script at its spaces and punctuation."""

import unicodedata

import regex

MOST_CHARACTERS = 20_000
"""How much of a text is read."""

_UNSPACED = r"[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
_SPACED = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_RUN = regex.compile(
    rf"({_UNSPACED}[{_UNSPACED}\p{{M}}]*)|({_SPACED}[{_SPACED}\p{{M}}\u200c\u200d]+)", regex.V1
)
_ASCII_RUN = regex.compile(r"()([a-z0-9]{2,})")
_CHARACTER = regex.compile(r"\X")


def runs(text: str) -> list[tuple[str, str]]:
    """Return pairs in lower case, of which one side is empty: a run of a script without spaces, or a word.

    A word is two or more letters, digits and marks.
    """
    text = unicodedata.normalize("NFKC", text[:MOST_CHARACTERS]).lower()
    return (_ASCII_RUN if text.isascii() else _RUN).findall(text)


def characters(run: str) -> list[str]:
    """Return the letters of a run, each with its marks."""
    return _CHARACTER.findall(run)
