"""Items as messages, and back."""

import numpy as np

from cdgrs.errors import not_found
from cdgrs.hours.regions import zone_at
from cdgrs.outside_ratings import has_rating, scale_of
from cdgrs.v1.item_service_pb2 import Item, ItemStats
from cdgrs_domain.data.catalogue import Catalogue, Details
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.serving.domain import Domain


def read_details(item: Item, scale: Scale) -> Details:
    """An outside rating that names no scale is on `scale`."""
    rated = has_rating(item)
    return Details(
        name=item.name,
        description=item.description,
        tags=tuple(item.tags),
        position=(item.position.latitude, item.position.longitude) if item.HasField("position") else None,
        price=item.price if item.HasField("price") else None,
        hours=item.hours,
        time_zone=item.time_zone,
        brand=item.brand,
        provenance=item.provenance,
        rating=item.rating if rated else None,
        rating_count=item.rating_count if item.HasField("rating_count") else None,
        rating_scale=scale_of(item, (scale.low, scale.high)) if rated else None,
    )


def write_item(catalogue: Catalogue, row: int) -> Item:
    details = catalogue.details.get(row) or Details()
    item = Item(
        item_id=catalogue.ids.ids[row],
        name=details.name,
        description=details.description,
        tags=details.tags,
        price=details.price,
        hours=details.hours,
        time_zone=details.time_zone,
        brand=details.brand,
        rating=details.rating,
        rating_count=details.rating_count,
        hidden=True if catalogue.hidden[row] else None,
    )
    if details.position:
        item.position.latitude, item.position.longitude = details.position
    if details.rating_scale:
        item.rating_scale.low, item.rating_scale.high = details.rating_scale
    return item


def write_whole_item(catalogue: Catalogue, row: int) -> Item:
    """With its provenance, which a copy of the item needs and an answer does not."""
    item = write_item(catalogue, row)
    if details := catalogue.details.get(row):
        item.provenance = details.provenance
    return item


def zone_of(item: Item) -> str:
    if item.time_zone or not item.HasField("position"):
        return item.time_zone
    return zone_at(item.position.latitude, item.position.longitude) or ""


def write_stats(domain: Domain, row: int) -> ItemStats:
    tally, view = domain.ratings.matrix.items, domain.view()
    stats = ItemStats(item_id=domain.catalogue.ids.ids[row], count=tally.counts[row])
    if stats.count:
        stats.mean = domain.scale.to_ratings(tally.sums[[row]] / stats.count)[0]
    if view.loaded and (fit_row := view.state.item_map.to_fit[row]) >= 0:
        reputation = domain.scale.to_ratings(view.loaded.fitted.item_reputations[[fit_row]])[0]
        if not np.isnan(reputation):
            stats.reputation = reputation
    return stats


def find_item(domain: Domain, item_id: str, field: str = "item_id") -> int:
    """Return an item's row, or refuse."""
    row = domain.catalogue.ids.row(item_id)
    if row < 0 or not domain.item_filter().present[row]:
        raise not_found(field, f"{domain.name} has no item {item_id[:60]!r}")
    return row
