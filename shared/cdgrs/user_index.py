"""Finding users by id or name. Each service indexes its own, and all rank them alike."""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cdgrs.runtime.pacing import paced
from cdgrs.tags import plain_tag

_SHARDS = 128  # With 400,000 users, one is written out anew within a few milliseconds.
_EDGE = "\t"  # It stands on both sides of an id or name, neither of which has one once it is folded.


class Match(NamedTuple):
    """Matches sort from the best. Shorter ids go first, so that numbers are in their order."""

    rank: int
    length: int
    user_id: str


class UserSearch:
    """The best match is a whole id or name; then its start, a word's start, and all words anywhere."""

    def __init__(self, text: str) -> None:
        folded = _fold(text)
        self.words = set(folded.split())
        self.patterns = [_EDGE + folded + _EDGE, _EDGE + folded, " " + folded]

    def match(self, user_id: str, name: str) -> Match:
        line = _line(user_id, name)
        ranks = (rank for rank, pattern in enumerate(self.patterns) if pattern in line)
        return Match(next(ranks, len(self.patterns)), len(user_id), user_id)


class _Shard:
    """Some users as one text with a line each, in the order of equal matches. A search writes it."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._ids: list[str] = []
        self._text = ""

    def outdate(self) -> None:
        if self._text:
            self._ids, self._text = [], ""

    def matches(self, search: UserSearch, limit: int) -> Iterator[Match]:
        """Yield the best matches, up to the limit."""
        if not self._text:
            self._ids = sorted(sorted(self.names), key=len)
            self._text = "".join([_line(user_id, self.names[user_id]) for user_id in self._ids])
        if not all(word in self._text for word in search.words):
            return
        seen: set[str] = set()
        for rank, pattern in enumerate([*search.patterns, None]):
            found = self._holding(pattern) if pattern else self._holding_all(search.words)
            for user_id in islice((each for each, _ in found if each not in seen), limit - len(seen)):
                seen.add(user_id)
                yield Match(rank, len(user_id), user_id)

    def _holding_all(self, words: set[str]) -> Iterator[tuple[str, str]]:
        for user_id, line in self._holding(min(words, key=self._text.count)):
            if all(word in line for word in words):
                yield user_id, line

    def _holding(self, pattern: str) -> Iterator[tuple[str, str]]:
        """Yield the id and the line of each user whose line has a pattern."""
        text, end, number = self._text, 0, 0
        while (place := text.find(pattern, end)) >= 0:
            number += text.count("\n", end, place)
            end = text.index("\n", place)
            yield self._ids[number], text[text.rfind("\n", 0, place) + 1 : end]


class UserIndex:
    """Users' ids, with their names where those are known. A change costs next to nothing until a search."""

    def __init__(self) -> None:
        self._shards = [_Shard() for _ in range(_SHARDS)]

    def __contains__(self, user_id: str) -> bool:
        return user_id in self._shard(user_id).names

    def put(self, user_id: str, name: str = "") -> None:
        shard = self._shard(user_id)
        if shard.names.get(user_id) != name:
            shard.names[user_id] = name
            shard.outdate()

    def remove(self, user_id: str) -> None:
        shard = self._shard(user_id)
        if shard.names.pop(user_id, None) is not None:
            shard.outdate()

    async def best(self, search: UserSearch, limit: int) -> list[str]:
        """Return the ids that match best, in order."""
        shards = self._shards if search.words else []
        matches = [match async for shard in paced(shards) for match in shard.matches(search, limit)]
        return [match.user_id for match in heapq.nsmallest(limit, matches)]

    def _shard(self, user_id: str) -> _Shard:
        return self._shards[hash(user_id) % _SHARDS]


def _line(user_id: str, name: str) -> str:
    return f"{_EDGE}{_fold(user_id)}{_EDGE}{name and _fold(name) + _EDGE}\n"


def _fold(text: str) -> str:
    """Fold as tags are folded, but past their cache, which so many names would only flush."""
    return " ".join(text.lower().split()) if text.isascii() else plain_tag.__wrapped__(text)
