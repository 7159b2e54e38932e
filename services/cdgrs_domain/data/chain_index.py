"""Which items are branches of one chain."""

from collections import Counter

import numpy as np
import regex

from cdgrs.tags import plain_tag
from cdgrs_domain.data.lines import resized
from cdgrs_domain.data.numbering import Numbering

_APOSTROPHES = regex.compile(r"['’ʼ`]")
_PUNCTUATION = regex.compile(r"\p{P}")


class ChainIndex:
    """An item's chain is its brand. One without a brand takes that of its namesakes, or else a brand with
    which its name begins, as "Hesburger Kamppi" does. Failing both, its chain is its name.

    Names and brands share one numbering, in which 0 is none.
    """

    def __init__(self) -> None:
        self._texts: Numbering[str] = Numbering()
        self._texts.hold("")
        self._name_of, self._brand_of = np.zeros(0, np.int32), np.zeros(0, np.int32)
        self._brands: dict[str, int] = {}  # those in use, with their numbers
        self._branches: Counter[int] = Counter()  # by brand
        self._long_texts: dict[str, set[int]] = {}  # those of several words, by the first
        self._leading_brands: dict[int, int] = {}  # the longest with which each text begins
        self._chains: np.ndarray | None = None

    def resize(self, size: int) -> None:
        self._name_of, self._brand_of = resized(self._name_of, size), resized(self._brand_of, size)
        self._chains = None

    def put(self, row: int, name: str, brand: str) -> None:
        old_name, old_brand = old = int(self._name_of[row]), int(self._brand_of[row])
        self._name_of[row], self._brand_of[row] = new = self._hold(name), self._hold(brand)
        self._count_branch(new[1], 1)
        self._count_branch(old_brand, -1)
        self._release(old_name)
        self._release(old_brand)
        if new != old:
            self._chains = None

    def chains(self) -> np.ndarray:
        """Return each item's chain. Later writes leave the array as it is."""
        if self._chains is None:
            branded, by_name = self._brand_of > 0, np.arange(len(self._texts), dtype=np.int32)
            names, brands = self._name_of[branded], self._brand_of[branded]
            by_name[list(self._leading_brands)] = list(self._leading_brands.values())
            by_name[names] = brands
            disputed = names[by_name[names] != brands]
            by_name[disputed], by_name[brands], by_name[0] = disputed, brands, 0
            self._chains = np.where(branded, self._brand_of, by_name[self._name_of])
        return self._chains

    def _hold(self, text: str) -> int:
        if not text or not (plain := _plain(text)):
            return 0
        number = self._texts.hold(plain)
        if self._texts.holders(number) == 1 and " " in plain:
            self._long_texts.setdefault(self._first_word(number), set()).add(number)
            self._find_leading_brand(number)
        return number

    def _release(self, number: int) -> None:
        if not number:
            return
        if self._texts.holders(number) == 1 and " " in self._texts.key(number):
            self._leading_brands.pop(number, None)
            self._long_texts[first := self._first_word(number)].remove(number)
            if not self._long_texts[first]:
                del self._long_texts[first]
        self._texts.release(number)

    def _count_branch(self, brand: int, change: int) -> None:
        if not brand:
            return
        text = self._texts.key(brand)
        self._branches[brand] += change
        if not self._branches[brand]:
            del self._branches[brand], self._brands[text]
        elif text in self._brands:
            return
        else:
            self._brands[text] = brand
        for number in self._long_texts.get(self._first_word(brand), ()):
            if self._texts.key(number).startswith(text):
                self._find_leading_brand(number)

    def _find_leading_brand(self, number: int) -> None:
        self._leading_brands.pop(number, None)
        beginning = self._texts.key(number)
        while beginning := beginning.rpartition(" ")[0]:
            if beginning in self._brands:
                self._leading_brands[number] = self._brands[beginning]
                return

    def _first_word(self, number: int) -> str:
        return self._texts.key(number).partition(" ")[0]


def _plain(text: str) -> str:
    """Return a name as tags are compared, and without its punctuation."""
    return " ".join(_PUNCTUATION.sub(" ", _APOSTROPHES.sub("", plain_tag(text))).split())
