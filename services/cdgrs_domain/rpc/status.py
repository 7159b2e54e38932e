"""A domain's state, as its message."""

import numpy as np

from cdgrs.v1.status_pb2 import DomainStatus, SourceGain
from cdgrs_domain.serving.store import ServingStore


def write_status(store: ServingStore) -> DomainStatus:
    follower = store.follower
    domain = follower.state.dataset
    matrix = domain.ratings.matrix
    ratings = int(matrix.users.counts.sum())
    served = domain.fits.get(domain.published)
    gains = served.fitted.blend.source_gains if served else {}
    return DomainStatus(
        name=domain.name,
        serving=True,
        min_rating=domain.scale.low,
        max_rating=domain.scale.high,
        users=int(np.count_nonzero(matrix.by_user.length)),
        items=int(np.count_nonzero(domain.item_filter().present)),
        ratings=ratings,
        visits=domain.ratings.size - ratings,
        changes=follower.head.changes,
        generation=domain.published,
        unreadable_generation=0 if domain.published else follower.state.fits.published,
        source_gains=[
            SourceGain(source=name, gain=each.gain, users=each.users) for name, each in gains.items()
        ],
        stale=follower.stale,
        digest=f"{domain.digest:016x}",
    )
