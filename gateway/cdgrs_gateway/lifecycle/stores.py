"""Every store of the cluster, including those of domains that are no longer configured.

A domain that is left out keeps its data. If that is in the gateway's Redis, the domain is *unserved*, and
the gateway looks after the store itself. If it is in another, the domain is *out of reach*.
"""

import asyncio
import copy
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any

from cdgrs.errors import CdgrsError, not_ready
from cdgrs.names import GATEWAY
from cdgrs.storage.journal import Change, Journal
from cdgrs.storage.servicer import StoreServicer
from cdgrs.storage.store import FORMAT_VERSION, Store
from cdgrs_gateway.backends import Backend, Backends
from cdgrs_gateway.people.directory import ERASURE, GROUP, PROFILE, RESTORE
from cdgrs_gateway.people.turns import TURNS
from cdgrs_gateway.settings import GatewaySettings

_OWN_USER_KINDS = (PROFILE, GROUP, TURNS, ERASURE, "answer", "answers", "choice")
# All that the gateway knows of a domain's layout: one record holds what a user did there.
_DOMAIN_USER = "user"
_DOMAIN_USER_KINDS, _DOMAIN_DERIVED_KINDS = (_DOMAIN_USER, "item"), ("fits",)
_SCAN_SECONDS = 60
_RETRY_SECONDS = 0.25


class DirectStore:
    """A StoreService in this process, called as a Backend is."""

    def __init__(self, servicer: StoreServicer) -> None:
        self._servicer = servicer

    async def call(self, method: str, request: Any, **_: Any) -> Any:
        return await getattr(self._servicer, method)(request)

    def stream(self, method: str, request: Any) -> AsyncIterator[Any]:
        return getattr(self._servicer, method)(request)


class UnservedStore(DirectStore):
    def __init__(self, store: Store) -> None:
        self._journal = Journal(store, ())
        super().__init__(StoreServicer(store, _DOMAIN_USER_KINDS, _DOMAIN_DERIVED_KINDS, self._forget))

    async def holds(self, user_id: str) -> bool:
        return bool((await self._journal.get(_DOMAIN_USER, user_id)).fields)

    async def _forget(self, user_id: str) -> None:
        await self._journal.write([Change(_DOMAIN_USER, user_id, drop=True)])


AnyStore = Backend | DirectStore


class Stores:
    def __init__(
        self,
        settings: GatewaySettings,
        own: Store,
        backends: Backends,
        forget_here: Callable[[str], Awaitable[None]],
    ) -> None:
        self._here = DirectStore(StoreServicer(own, _OWN_USER_KINDS, [RESTORE], forget_here, ["outcomes"]))
        self._backends = backends
        self._retired = set(settings.retired_domains)
        self._own = own
        self._domains = backends.domains
        self._domains_prefix = f"{settings.redis_prefix}:domain:"
        self._elsewhere = own.prefix + "local:domains-elsewhere"

    @property
    def served(self) -> dict[str, AnyStore]:
        """The domains, the aggregator and the gateway, in that order."""
        return {**self._backends.all, GATEWAY: self._here}

    @property
    def retired(self) -> set[str]:
        return self._retired - set(self.served)

    async def unserved(self) -> dict[str, UnservedStore]:
        """Find them by their keys, since any version may have written them."""
        async with self._own.reaching(_SCAN_SECONDS):
            keys = [key async for key in self._own.redis.scan_iter(f"{self._domains_prefix}*:format", 5000)]
        names = sorted({key.decode().split(":")[-2] for key in keys} - set(self.served))
        return {name: self.beside_own(name) for name in names if await self._is_beside_own(name)}

    async def out_of_reach(self) -> list[str]:
        async with self._own.reaching():
            names = {name.decode() for name in await self._own.redis.smembers(self._elsewhere)}
        return sorted(names - set(self.served) - self.retired)

    async def check_all_in_reach(self) -> None:
        if names := await self.out_of_reach():
            raise _out_of_reach(names[0])

    async def check_none_left_out(self, user_id: str) -> None:
        """Refuse if a domain that is left out holds data of a user, or may."""
        await self.check_all_in_reach()
        for domain, store in (await self.unserved()).items():
            if await store.holds(user_id):
                raise not_ready(
                    f"the domain {domain} holds data of this user and is left out. Serve it again"
                )

    async def find(self, name: str) -> AnyStore:
        """Return a service's store, served or not."""
        if name in self.served:
            return self.served[name]
        if name not in await self.out_of_reach() and await self._is_beside_own(name):
            return self.beside_own(name)
        raise _out_of_reach(name)

    def beside_own(self, domain: str) -> UnservedStore:
        """Return a domain's store in the gateway's Redis, which need not exist yet."""
        store = copy.copy(self._own)  # It shares the connections.
        store.prefix = f"{self._domains_prefix}{domain}:"
        return UnservedStore(store)

    async def note_domains_elsewhere(self) -> None:
        """Remember which domains use another Redis, for the day that one is left out."""
        waiting = set(self._domains)
        while waiting:
            for name in [name for name in waiting if self._domains[name].connected]:
                with suppress(CdgrsError):  # A domain opens its store before its port.
                    command = "SREM" if await self._is_beside_own(name) else "SADD"
                    await self._own.write((command, self._elsewhere, name))
                    waiting.remove(name)
            await asyncio.sleep(_RETRY_SECONDS)
        await asyncio.Future()  # A background job that ends is started again.

    async def _is_beside_own(self, domain: str) -> bool:
        async with self._own.reaching():
            found = await self._own.redis.get(f"{self._domains_prefix}{domain}:format")
        if found not in (None, FORMAT_VERSION):
            raise not_ready(f"the store of {domain} has format {found.decode()}, unknown to this version")
        return found is not None


def _out_of_reach(domain: str) -> CdgrsError:
    return not_ready(
        f"the domain {domain} is left out of this cluster, and its data is not in the gateway's Redis. "
        "Add it again or, once its data is destroyed, name it in CDGRS_RETIRED_DOMAINS"
    )
