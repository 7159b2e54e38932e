"""Members' contexts, from the aggregator or from the cache. To the gateway they are opaque bytes."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from cachetools import TTLCache

from cdgrs.errors import CdgrsError
from cdgrs.keys import key_of
from cdgrs.model_needs import MODEL_NEEDS, ModelNumber
from cdgrs.names import AGGREGATOR
from cdgrs_gateway import metrics
from cdgrs_gateway.backends import Backends

MOST_DROPPED = 500
"""When more users than this change at once, it is cheaper to drop everyone."""

_DETAILS = {needs.to_rank for needs in MODEL_NEEDS.values()}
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
        self._cache: TTLCache[tuple[int, str, int], bytes] = TTLCache(
            _CACHE_BYTES, _KEEP_SECONDS, getsizeof=lambda context: len(context) + _ENTRY_OVERHEAD_BYTES
        )
        self._unsettled: TTLCache[int | None, None] = TTLCache(math.inf, _SETTLE_SECONDS)  # None is everyone.
        self._generations: dict[str, int] = {}
        # For each fetch under way, the users who have not written since it began.
        self._fetches: dict[object, set[int]] = {}

    async def get(
        self, domain: str, user_ids: Iterable[str], model: ModelNumber, seconds: float
    ) -> FetchedContexts:
        """Return the contexts that a model ranks by, waiting so long for the aggregator."""
        found: dict[str, bytes] = {}
        missing: dict[str, int] = {}
        usable, detail = self._backends.connected, MODEL_NEEDS[model].to_rank
        with self._cache.timer:
            for user_id in user_ids:
                key = key_of(user_id)
                if usable and (context := self._cache.get((key, domain, detail))) is not None:
                    found[user_id] = context
                else:
                    missing[user_id] = key
        metrics.CONTEXT_HITS.inc(len(found))
        if not missing:
            return FetchedContexts(found)
        metrics.CONTEXT_MISSES.inc(len(missing))
        fetched = await self._fetch(domain, missing, model, usable, seconds)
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
            for domain, detail in product(self._backends.domains, _DETAILS):
                self._cache.pop((key, domain, detail), None)

    def drop_users(self, user_ids: Iterable[str] | None) -> None:
        """The same by id."""
        distinct = None if user_ids is None else set(user_ids)
        self.drop(None if distinct is None or len(distinct) > MOST_DROPPED else map(key_of, distinct))

    def note_generation(self, domain: str, generation: int) -> None:
        """Drop everything if a domain has moved on to another refresh."""
        if self._generations.get(domain, generation) != generation:
            self.drop(None)
        self._generations[domain] = generation

    async def _fetch(
        self, domain: str, keys: dict[str, int], model: ModelNumber, usable: bool, seconds: float
    ) -> FetchedContexts:
        settled = usable and not any(key in self._unsettled for key in (None, *keys.values()))
        fetch = object()
        unchanged = self._fetches[fetch] = set(keys.values())
        try:
            reply = await self._backends.user_contexts(domain, keys, model, settled, seconds)
        except CdgrsError:
            return FetchedContexts({}, [AGGREGATOR])
        finally:
            del self._fetches[fetch]
        contexts = dict(zip(keys, reply.contexts, strict=True))
        current = reply.generation >= self._generations.setdefault(domain, reply.generation)
        if current and not reply.unreachable and not reply.stale:
            for user_id, key in keys.items():
                if key in unchanged:
                    self._cache[key, domain, MODEL_NEEDS[model].to_rank] = contexts[user_id]
            metrics.CONTEXT_BYTES.set(self._cache.currsize)
        return FetchedContexts(contexts, reply.unreachable, reply.stale)
