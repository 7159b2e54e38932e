"""A domain's store as a serving replica sees it: followed into memory, with the fits that it lists."""

import msgpack

from cdgrs.storage.follower import Follower
from cdgrs.storage.packing import unpack
from cdgrs.storage.store import Store
from cdgrs_domain.data.storage import layout
from cdgrs_domain.data.storage.replica import Replica
from cdgrs_domain.data.storage.store import DomainStore
from cdgrs_domain.models.fitted import Fitted
from cdgrs_domain.serving.domain import Domain


class _ServingReplica(Replica[Domain]):
    def __init__(self, domain: Domain, store: Store) -> None:
        super().__init__(domain)
        self._store = store
        self._loaded = self.fits

    async def settle(self) -> None:
        listed = self.fits
        fits = {number: await self._load(number) for number in listed.generations}
        await super().settle()
        if listed != self._loaded:
            self.dataset.set_fits(fits, listed.published)
            self._loaded = listed

    async def _load(self, generation: int) -> Fitted | None:
        if generation in self.dataset.fits:
            return None
        return unpack(Fitted, await self._store.get_blob(layout.fit_blob(generation)))


class ServingStore(DomainStore):
    def __init__(self, store: Store, name: str, cache_bytes: int) -> None:
        super().__init__(store)
        self.follower = Follower(self.journal, lambda: _ServingReplica(Domain(name, cache_bytes), store))

    async def current(self) -> Domain:
        """Return the domain with every acknowledged write, or as last known if Redis is down."""
        return (await self.follower.current()).dataset

    def position(self) -> bytes:
        """Return the point in the journal that the replica has reached."""
        return msgpack.packb(self.follower.head)
