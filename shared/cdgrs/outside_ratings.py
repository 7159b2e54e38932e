"""What an outside source says of an item: a mean rating, on that source's scale, and how many gave it."""

from cdgrs.errors import invalid
from cdgrs.v1.item_service_pb2 import Item

_TOO_FEW_VOTES = 3
"""Catalogues write 0 for "not rated", and some do so until a place has more votes than this."""


def has_rating(item: Item) -> bool:
    return item.HasField("rating") and (item.rating != 0 or item.rating_count > _TOO_FEW_VOTES)


def scale_of(item: Item, default: tuple[float, float]) -> tuple[float, float]:
    return (item.rating_scale.low, item.rating_scale.high) if item.HasField("rating_scale") else default


def check_on_scale(field: str, item: Item, scale: tuple[float, float], advice: str = "") -> None:
    low, high = scale
    if has_rating(item) and not low <= item.rating <= high:
        raise invalid(field, f"{item.rating:g} is outside the scale {low:g}:{high:g}{advice}")
