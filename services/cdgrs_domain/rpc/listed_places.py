"""What every list of items says of each: its details, how far it is, and whether it is open."""

import math
from collections.abc import Sequence

import numpy as np

from cdgrs.v1.item_service_pb2 import FoundItem, SimilarItem
from cdgrs.v1.ranking_pb2 import Recommendation
from cdgrs_domain.data import geography
from cdgrs_domain.data.catalogue import Catalogue
from cdgrs_domain.rpc.item_messages import write_item
from cdgrs_domain.serving.filters import Constraints

Entries = Sequence[Recommendation | SimilarItem | FoundItem]


def add_places(entries: Entries, catalogue: Catalogue, wanted: Constraints, items: np.ndarray) -> None:
    for entry, row in zip(entries, items.tolist(), strict=True):
        if row in catalogue.details:
            entry.item.CopyFrom(write_item(catalogue, row))
    if wanted.near:
        for entry, km in zip(
            entries, geography.longest_trips_km(catalogue.points[items], wanted.near).tolist(), strict=True
        ):
            if not math.isnan(km):
                entry.distance_km = km
    if wanted.open_at:
        states = catalogue.hours.opening(items, wanted.open_at, wanted.open_minutes)
        for entry, state in zip(entries, states.tolist(), strict=True):
            if not math.isnan(state):
                entry.open = bool(state)
