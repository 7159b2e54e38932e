"""When two tags are the same."""

import unicodedata
from functools import lru_cache

import regex

# Only marks that people leave out when they type. Elsewhere a mark makes another letter: Cyrillic й,
# the vowels of Devanagari and Thai, Japanese voicing.
_ACCENTS = regex.compile(
    r"""
      (?<=[\p{Latin}\p{Greek}]) \p{Mn}+
    | (?<=\p{Hebrew}) \p{Mn}+                                           # vowel points
    | [\u064b-\u0652\u0670\N{ARABIC TATWEEL}]                           # Arabic short vowels, stretching
    | (?<=\N{CYRILLIC SMALL LETTER IE}) \N{COMBINING DIAERESIS}
    """,
    regex.VERBOSE,
)
# Letters that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "æ": "ae", "œ": "oe", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)
_JOINTS = regex.compile(r"(?<=[\p{L}\p{M}])[ _\p{Pd}]+(?=[\p{L}\p{N}])|(?<=\p{N})[ _\p{Pd}]+(?=\p{L})")


@lru_cache(maxsize=2**14)
def tag_key(tag: str) -> str:
    """Return what the spellings of a tag share: `gluten-free`, `Gluten free` and `glutenfree` are one.

    A dash between digits or at an end counts, as in `1-2` and `-18`.
    """
    return _JOINTS.sub("", plain_tag(tag))


@lru_cache(maxsize=2**14)
def plain_tag(tag: str) -> str:
    """Return a tag without its letter case, accents, spacing and encoding."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", tag).casefold())
    return unicodedata.normalize("NFC", " ".join(_ACCENTS.sub("", letters).translate(_PLAIN_LETTERS).split()))
