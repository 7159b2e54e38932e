"""Reading a domain from Redis, for a trainer."""

from cdgrs.errors import unavailable
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import Head
from cdgrs_domain.data.dataset import Dataset
from cdgrs_domain.data.storage.replica import Replica
from cdgrs_domain.data.storage.store import DomainStore
from cdgrs_domain.models.sparse_vector import places_of
from cdgrs_domain.models.stored_fit import STORED_FIT
from cdgrs_domain.training.snapshot import Snapshot

_ATTEMPTS = 3  # A follower gives up on Redis after a second, which a process of low priority can miss.


async def load_snapshot(store: DomainStore, name: str) -> tuple[Snapshot, Head]:
    """Return the domain with every write up to a point in its journal, and that point."""
    async with store.store.reaching():
        await store.store.open()
    replica, head = await _load(store, name)
    catalogue, published = replica.dataset.catalogue, replica.fits.published
    # Which items are new is all that one fit takes over from the one before.
    last = await STORED_FIT.get(store.store, published) if published else None
    arrivals = None
    if last:
        fit_rows = places_of(catalogue.ids.rows(last.item_ids), len(catalogue))
        arrivals = last.arrivals_at(fit_rows, replica.dataset.vacant())
    return Snapshot.of(replica.dataset, arrivals), head


async def _load(store: DomainStore, name: str) -> tuple[Replica[Dataset], Head]:
    for _ in range(_ATTEMPTS):
        follower = Follower(store.journal, lambda: Replica(Dataset(name, for_queries=False)))
        replica = await follower.current()
        if not follower.stale:
            return replica, follower.head
    raise unavailable("its trainer cannot read Redis")
