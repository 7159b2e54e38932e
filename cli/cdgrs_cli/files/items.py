"""Items as rows of a table."""

from collections.abc import Collection
from typing import Any

from cdgrs import limits
from cdgrs.checks import check_item, quote
from cdgrs.hours import is_hours
from cdgrs.v1.item_service_pb2 import Item
from cdgrs_cli.files.cells import UNKNOWN, parse_flag, split_tags
from cdgrs_cli.files.fields import Fields, Row, parse_field
from cdgrs_cli.files.headers import Layout
from cdgrs_cli.files.outside_ratings import read_outside_rating

COLUMNS = {
    "domain": str,
    "item_id": str,
    "name": str,
    "description": str,
    "tags": list,
    "latitude": float,
    "longitude": float,
    "price": float,
    "hours": str,
    "time_zone": str,
    "hidden": bool,
    "deleted": bool,
    "brand": str,
    "rating": float,
    "rating_count": float,
    "rating_scale_low": float,
    "rating_scale_high": float,
    "provenance": str,
}
LAYOUT = Layout(
    ("item_id",),
    (*(name for name in COLUMNS if name != "item_id"), "position"),
    key="item_id",
    usual=("name", "tags"),
)


def read_item(fields: Fields, row: Row) -> tuple[str, Item]:
    """Return a row's domain and its checked item. Hours that are no schedule are unknown, and noted."""
    hours, zone, brand = (
        "" if (text := row.get(name, "")).lower() in UNKNOWN - {"unknown"} else text
        for name in ("hours", "time_zone", "brand")
    )
    is_schedule = len(hours) <= limits.HOURS_CHARACTERS and is_hours(hours)
    item = Item(
        item_id=row["item_id"],
        name=row.get("name", ""),
        description=row.get("description", ""),
        tags=parse_field("tags", split_tags, row.get("tags", "")),
        position=fields.position(row),
        price=fields.number("price", row.get("price"), large=True),
        hours=hours if is_schedule else "",
        time_zone=zone,
        brand=brand,
        hidden=fields.hidden(row.get("hidden", "")),
        deleted=parse_field("deleted", parse_flag, row.get("deleted", "")) or False,
        provenance=row.get("provenance", ""),
    )
    domain = fields.domain(row.get("domain", ""))
    read_outside_rating(fields, row, item, domain)
    check_item("", item)
    if hours and not is_schedule:
        where = f"{fields.table.sheet.unit} {fields.line}"
        fields.unread_hours.append(f"{where}: {quote(item.item_id)} has {quote(hours)}")
    return domain, item


def given_fields(found: Collection[str]) -> list[str]:
    """Return the fields of an item that a row with these columns sets."""
    names = {"position" if column in ("latitude", "longitude") else column for column in found}
    return [name for name in Item.DESCRIPTOR.fields_by_name if name in names]


def item_row(domain: str, item: Item) -> tuple[Any, ...]:
    """Return an item's values, in the order of COLUMNS."""
    place = (item.position.latitude, item.position.longitude) if item.HasField("position") else (None, None)
    price = item.price if item.HasField("price") else None
    scale = (item.rating_scale.low, item.rating_scale.high) if item.HasField("rating_scale") else (None, None)
    return (
        domain,
        item.item_id,
        item.name,
        item.description,
        list(item.tags),
        *place,
        price,
        item.hours,
        item.time_zone,
        item.hidden,
        item.deleted,
        item.brand,
        item.rating if item.HasField("rating") else None,
        float(item.rating_count) if item.HasField("rating_count") else None,
        *scale,
        item.provenance,
    )
