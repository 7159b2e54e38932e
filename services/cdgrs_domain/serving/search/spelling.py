"""Which other spellings of a word a search forgives. Short words get little: "beer" is not "beef"."""

from rapidfuzz.distance import Prefix

_SHORTEST_STEM, _SHORTEST_PLACE = 3, 5
_TAKE_ES = ("s", "x", "z", "ch", "sh", "o")
_VOWELS = frozenset("aeiouy")
_LIKE_SOUNDS = ("bp", "dt", "ck", "cs", "sz", "vw", "gk")
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"
_NOT_PLURALS = frozenset({"news", "goods", "paris", "mars", "blues", "chaos", "laos", "hers", "his", "has"})

# The least letters, in the longer of two words, for each kind of typo.
_SWAPPED_OR_DOUBLED, _LEFT_OUT_OR_VOWEL, _WRONG_LETTER, _FIRST_LETTER = 4, 5, 6, 7


def forms(word: str) -> set[str]:
    """Return a word with its English singular or plural, and a country with its adjective."""
    if word in _NOT_PLURALS or len(word) < _SHORTEST_STEM or not word[-1].isalpha():
        return {word}
    found = {word + "es" if word.endswith(_TAKE_ES) else word, word if word.endswith("s") else word + "s"}
    if word.endswith("y"):
        found.add(word[:-1] + "ies")
    if word.endswith("s") and not word.endswith("ss"):
        found.add(word[:-1])
    if word.endswith("es") and word[:-2].endswith(_TAKE_ES):
        found.add(word[:-2])
    if word.endswith("ies"):
        found.add(word[:-3] + "y")
    found |= _of_place(word) if len(word) > _SHORTEST_STEM else set()
    return {form for form in found if len(form) >= _SHORTEST_STEM} - _NOT_PLURALS | {word}


def _of_place(word: str) -> set[str]:
    """Return "indian" for "india" and "nepalese" for "nepal", and the other way round."""
    if word.endswith(("ia", "ian")):
        return {word.removesuffix("n"), word.removesuffix("n") + "n"}
    stem = word.removesuffix("ese")
    return {stem, stem + "ese"} if len(stem) >= _SHORTEST_PLACE else set()


def other_singulars(word: str) -> list[str]:
    """Return what a word would be the plural of in Spanish, French, German, Dutch or a Nordic language."""
    stems = (word.removesuffix(ending) for ending in ("es", "x", "en", "er", "ar") if word.endswith(ending))
    return [stem for stem in stems if len(stem) >= _LEFT_OUT_OR_VOWEL]


def is_slip(typed: str, meant: str) -> bool:
    """Say whether a word that is one typo from another is likelier that one mistyped than a word itself."""
    if any(letter.isdigit() for letter in typed + meant):
        return False
    shorter, longer = sorted((typed, meant), key=len)
    place = Prefix.similarity(typed, meant)
    if len(shorter) < len(longer):
        doubled = place > 0 and longer[place] == longer[place - 1] and len(shorter) >= _SWAPPED_OR_DOUBLED
        if doubled:
            return True
        # A letter too many makes another word more often than one too few: "chain", "chai".
        least = _LEFT_OUT_OR_VOWEL + (typed == longer)
    elif sorted(typed) == sorted(meant):
        return len(longer) >= (_SWAPPED_OR_DOUBLED if place else _LEFT_OUT_OR_VOWEL)
    elif _easily_mixed(typed, meant[place], place):
        least = _LEFT_OUT_OR_VOWEL
    else:
        least = _WRONG_LETTER
    return len(longer) >= (least if place else _FIRST_LETTER)


def _easily_mixed(typed: str, meant: str, place: int) -> bool:
    """Vowels are, like sounds, neighbouring keys, and a letter with the one beside it ("pizaa")."""
    pairs = typed[place] + meant, meant + typed[place]
    return (
        set(pairs[0]) <= _VOWELS
        or not pairs[0].isascii()
        or any(pair in _LIKE_SOUNDS or pair in _KEY_ROWS for pair in pairs)
        or typed[place] * 2 in typed
    )
