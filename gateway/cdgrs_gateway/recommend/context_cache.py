"""Members' contexts, from the aggregator or from the cache. To the gateway they are opaque bytes."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cachetools import TTLCache

from cdgrs.errors import CdgrsError
from cdgrs.keys import key_of
from cdgrs.names import AGGREGATOR
from cdgrs.v1.aggregator_service_pb2 import GetUserContextsRequest
from cdgrs.v1.ranking_pb2 import MODEL_BLEND, MODEL_PAPER
from cdgrs_gateway import metrics
from cdgrs_gateway.backends import Backends

_CACHE_BYTES = 96 * 2**20
_ENTRY_OVERHEAD_BYTES = 500
_KEEP_SECONDS = 45  # Other people's ratings reach a member's neighbourhood within a minute.
_SETTLE_SECONDS = 2  # After so long, the aggregator has learnt of a write by itself.


class FetchedContexts(NamedTuple):
    """The contexts that could be had, by user id, and what they had to do without."""

    by_user: dict[str, bytes]
    unreachable: Sequence[str] = ()
    stale: bool = False


class ContextCache:
    """Keeps only whole, fresh contexts. While a service is away it is not read, so that answers say so."""

    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._cache: TTLCache[tuple[int, str, bool], bytes] = TTLCache(
            _CACHE_BYTES, _KEEP_SECONDS, getsizeof=lambda context: len(context) + _ENTRY_OVERHEAD_BYTES
        )
        self._unsettled: TTLCache[int | None, None] = TTLCache(math.inf, _SETTLE_SECONDS)  # None is everyone.
        self._generations: dict[str, int] = {}
        # For each fetch under way, the users who have not written since it began.
        self._fetches: dict[object, set[int]] = {}

    async def get(self, domain: str, user_ids: Iterable[str], paper: bool, seconds: float) -> FetchedContexts:
        """Return contexts for the paper's model or for the others, waiting so long for the aggregator."""
        found: dict[str, bytes] = {}
        missing: dict[str, int] = {}
        usable = self._backends.connected
        with self._cache.timer:
            for user_id in user_ids:
                key = key_of(user_id)
                if usable and (context := self._cache.get((key, domain, paper))) is not None:
                    found[user_id] = context
                else:
                    missing[user_id] = key
        metrics.CONTEXT_HITS.inc(len(found))
        if not missing:
            return FetchedContexts(found)
        metrics.CONTEXT_MISSES.inc(len(missing))
        fetched = await self._fetch(domain, missing, paper, usable, seconds)
        fetched.by_user.update(found)
        return fetched

    def drop(self, user_keys: Iterable[int] | None) -> None:
        """Drop some users' contexts, or with None everyone's, also from fetches that are under way."""
        if user_keys is None:
            self._unsettled[None] = None
            self._cache.clear()
            for unchanged in self._fetches.values():
                unchanged.clear()
            return
        for key in user_keys:
            self._unsettled[key] = None
            for unchanged in self._fetches.values():
                unchanged.discard(key)
            for domain in self._backends.domains:
                self._cache.pop((key, domain, False), None)
                self._cache.pop((key, domain, True), None)

    def note_generation(self, domain: str, generation: int) -> None:
        """Drop everything if a domain has moved on to another refresh."""
        if self._generations.get(domain, generation) != generation:
            self.drop(None)
        self._generations[domain] = generation

    async def _fetch(
        self, domain: str, keys: dict[str, int], paper: bool, usable: bool, seconds: float
    ) -> FetchedContexts:
        settled = usable and not any(key in self._unsettled for key in (None, *keys.values()))
        request = GetUserContextsRequest(
            settled=settled, domain=domain, user_ids=keys, model=MODEL_PAPER if paper else MODEL_BLEND
        )
        fetch = object()
        unchanged = self._fetches[fetch] = set(keys.values())
        try:
            reply = await self._backends.aggregator.call("GetUserContexts", request, timeout=seconds)
        except CdgrsError:
            return FetchedContexts({}, [AGGREGATOR])
        finally:
            del self._fetches[fetch]
        contexts = dict(zip(keys, reply.contexts, strict=True))
        current = reply.generation >= self._generations.setdefault(domain, reply.generation)
        if current and not reply.unreachable and not reply.stale:
            for user_id, key in keys.items():
                if key in unchanged:
                    self._cache[key, domain, paper] = contexts[user_id]
            metrics.CONTEXT_BYTES.set(self._cache.currsize)
        return FetchedContexts(contexts, list(reply.unreachable), reply.stale)
