"""A domain's store as a serving replica sees it: followed into memory, with the fits that it lists."""

import asyncio

from cdgrs.storage.follower import Follower
from cdgrs.storage.store import Store
from cdgrs_domain.data.storage.replica import Replica
from cdgrs_domain.data.storage.store import DomainStore
from cdgrs_domain.models.fitted import DomainFit
from cdgrs_domain.models.stored_fit import STORED_FIT
from cdgrs_domain.serving.domain import Domain


class _ServingReplica(Replica[Domain]):
    """Without a published fit that it can read, it answers as before a first refresh."""

    def __init__(self, domain: Domain, store: Store) -> None:
        super().__init__(domain)
        self._store = store
        self._loaded = self.fits
        self._indexing: asyncio.Task[None] | None = None

    async def settle(self) -> None:
        listed = self.fits
        fits = None if listed == self._loaded else await self._load(listed.generations)
        await super().settle()
        if fits is not None:
            self.dataset.set_fits(fits, listed.published if listed.published in fits else 0)
            self._loaded = listed
        # New words are filed in the background, so that only a search waits for them.
        if self.dataset.catalogue.text_index.behind and (not self._indexing or self._indexing.done()):
            self._indexing = asyncio.create_task(self.dataset.catalogue.text_index.catch_up_in_turns())

    async def _load(self, generations: tuple[int, ...]) -> dict[int, DomainFit | None]:
        """Return the fits that can be read, with None for those that are in memory already."""
        fits: dict[int, DomainFit | None] = {}
        for generation in generations:
            if generation in self.dataset.fits:
                fits[generation] = None
            elif fitted := await STORED_FIT.get(self._store, generation):
                fits[generation] = fitted
        return fits


class ServingStore(DomainStore):
    def __init__(self, store: Store, name: str, cache_bytes: int) -> None:
        super().__init__(store)
        self.follower = Follower(self.journal, lambda: _ServingReplica(Domain(name, cache_bytes), store))

    async def current(self) -> Domain:
        """Return the domain with every acknowledged write, or as last known if Redis is down."""
        return (await self.follower.current()).dataset

    async def searchable(self) -> Domain:
        """The same, once the words of those writes are in its text index."""
        domain = await self.current()
        await domain.catalogue.text_index.catch_up_in_turns()
        return domain
