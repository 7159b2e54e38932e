"""The tags in use, with how many items have each."""

import asyncio
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import regex

from cdgrs.runtime.pacing import paced
from cdgrs.tags import plain_tag, tag_key
from cdgrs_domain.data.tag_index import in_table_order, is_among
from cdgrs_domain.serving.filters import ItemFilter

_WORD_BREAKS = regex.compile(r"[\p{P}\p{Z}]+")


class TagCount(NamedTuple):
    """These sort as they are listed. `words` has a space before each word, for a prefix to begin at."""

    minus_count: int
    tag: str
    words: str


class TagCounts:
    """Counts once for each version of the catalogue."""

    def __init__(self) -> None:
        self._counted: WeakKeyDictionary[ItemFilter, list[TagCount]] = WeakKeyDictionary()
        self._counting = asyncio.Lock()

    async def of(self, item_filter: ItemFilter) -> list[TagCount]:
        async with self._counting:
            if item_filter not in self._counted:
                self._counted[item_filter] = await _count(item_filter)
            return self._counted[item_filter]


def with_prefix(counts: list[TagCount], prefix: str, after: TagCount | None) -> Iterator[TagCount]:
    wanted = _words(prefix)
    return (each for each in counts[bisect_right(counts, after) if after else 0 :] if wanted in each.words)


def tag_count(tag: str, count: int) -> TagCount:
    return TagCount(-count, tag, _words(tag))


def _words(text: str) -> str:
    return " " + _WORD_BREAKS.sub(" ", plain_tag(text)).strip()


async def _count(item_filter: ItemFilter) -> list[TagCount]:
    """Spellings that a filter takes for one tag are listed as the most used of them."""
    catalogue = item_filter.catalogue
    visible = item_filter.present & ~catalogue.hidden
    # In order of id, so that every replica takes a tag's letter case from the same item.
    rows = np.argsort(catalogue.ids.ranks)
    rows = rows[visible[rows]]
    table = catalogue.traits().tags[rows]
    counts, entries = np.bincount(table.indices), np.arange(table.nnz)
    firsts = np.full(len(counts), table.nnz)
    np.minimum.at(firsts, table.indices, entries)
    firsts, counts = firsts[counts > 0], counts[counts > 0]
    owners = np.searchsorted(table.indptr, firsts, "right") - 1
    own_tags = [catalogue.details[row].tags for row in rows[owners].tolist()]

    spellings: dict[str, list[TagCount]] = {}
    places = (firsts - table.indptr[owners]).tolist()
    async for tags, place, count in paced(zip(own_tags, places, counts.tolist(), strict=True)):
        tag = in_table_order(tags)[place]
        spellings.setdefault(tag_key(tag), []).append(tag_count(tag, count))

    listed: list[TagCount] = []
    async for alike in paced(spellings.values()):
        if len(alike) == 1:
            listed += alike
            continue
        shown: list[str] = []
        for each in sorted(alike):
            if not is_among(each.tag, shown):
                shown.append(each.tag)
                having = catalogue.count_tags([each.tag])[0][: len(visible)]
                listed.append(tag_count(each.tag, int(np.count_nonzero(having * visible))))
    return sorted(listed)
