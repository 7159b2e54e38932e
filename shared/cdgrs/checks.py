"""What makes an id, an item, a profile or a visit valid. A check raises CdgrsError as `field: problem`."""

import json
import math
import re
import time
from collections.abc import Collection, Sequence, Sized

from google.protobuf.timestamp_pb2 import Timestamp

from cdgrs import hours, limits
from cdgrs.errors import invalid, not_found
from cdgrs.outside_ratings import check_on_scale
from cdgrs.v1.item_service_pb2 import Item
from cdgrs.v1.position_pb2 import Position
from cdgrs.v1.profile_service_pb2 import DomainPreferences, Profile
from cdgrs.v1.rating_service_pb2 import Visit

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_QUOTED_CHARACTERS = 40
_LARGEST_AMOUNT = 1e15
_CLOCK_SLACK_SECONDS = 86_400


def quote(text: str) -> str:
    """Return a caller's text, quoted and shortened, for use in a message."""
    short = text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "..."
    return json.dumps(short, ensure_ascii=not short.isprintable())


def check_id(field: str, value: str) -> None:
    """Any text that is not empty, has no control character and is within the limit is an id."""
    if not value:
        raise invalid(field, "must not be empty")
    if _CONTROL.search(value):
        raise invalid(field, f"{quote(value)} has a control character")
    if len(value.encode()) > limits.ID_BYTES:
        raise invalid(field, f"{quote(value)} is longer than {limits.ID_BYTES} bytes")


def check_ids(field: str, values: Sequence[str], most: int, part: str = "") -> None:
    """Check a list of ids all at once. A bad one is named `field[index]part`."""
    check_count(field, values, most)
    distinct = set(values)
    joined = "".join(distinct)
    longest = max(map(len, distinct if joined.isascii() else map(str.encode, distinct)), default=0)
    if "" in distinct or longest > limits.ID_BYTES or _CONTROL.search(joined):
        for index, value in enumerate(values):
            check_id(f"{field}[{index}]{part}", value)


def check_count(field: str, values: Sized, most: int) -> None:
    if len(values) > most:
        raise invalid(field, f"{len(values)} entries are more than the limit of {most}")


def check_text(field: str, text: str, most: int = limits.NAME_CHARACTERS) -> None:
    if len(text) > most:
        raise invalid(field, f"{len(text)} characters are more than the limit of {most}")


def check_range(field: str, value: float, least: float = 0, most: float = _LARGEST_AMOUNT) -> None:
    """NaN is in no range."""
    if not least <= value <= most:
        raise invalid(field, f"must be from {least:g} to {most:g}, not {value:g}")


def check_domain(field: str, name: str, domains: Collection[str]) -> None:
    if not name:
        raise invalid(field, "must not be empty")
    if name not in domains:
        raise not_found(field, f"there is no domain {quote(name)}; there are {', '.join(domains)}")


def check_tags(field: str, tags: Sequence[str]) -> None:
    check_count(field, tags, limits.TAGS)
    for index, tag in enumerate(tags):
        if not tag.strip() or len(tag) > limits.TAG_CHARACTERS or _CONTROL.search(tag):
            problem = f"must be 1 to {limits.TAG_CHARACTERS} characters on one line, not {quote(tag)}"
            raise invalid(f"{field}[{index}]", problem)


def check_position(field: str, position: Position) -> None:
    check_range(f"{field}.latitude", position.latitude, -90, 90)
    check_range(f"{field}.longitude", position.longitude, -180, 180)


def latest_second() -> int:
    """Return the last time that a write may carry. A later one would outrank every correction."""
    return int(time.time()) + _CLOCK_SLACK_SECONDS


def check_timestamp(field: str, timestamp: Timestamp) -> None:
    if not (0 <= timestamp.seconds <= latest_second() and 0 <= timestamp.nanos < 10**9):
        raise invalid(field, "must be from 1970 to a day from now")


def check_item(field: str, item: Item) -> None:
    at = _inside(field)
    check_id(at + "item_id", item.item_id)
    check_text(at + "name", item.name)
    check_text(at + "description", item.description, limits.TEXT_CHARACTERS)
    check_text(at + "provenance", item.provenance, limits.TEXT_CHARACTERS)
    check_tags(at + "tags", item.tags)
    check_position(at + "position", item.position)
    check_range(at + "price", item.price)
    check_text(at + "hours", item.hours, limits.HOURS_CHARACTERS)
    if item.hours and not hours.is_hours(item.hours):
        example = '"Mo-Fr 09:00-17:00; Sa 18:00-02:00"'
        raise invalid(at + "hours", f"{quote(item.hours)} is not in OpenStreetMap's syntax, as {example} is")
    if item.time_zone and not hours.is_zone(item.time_zone):
        raise invalid(at + "time_zone", f'{quote(item.time_zone)} is not a zone such as "Asia/Kolkata"')
    check_text(at + "brand", item.brand)
    _check_outside_rating(at, item)


def _check_outside_rating(at: str, item: Item) -> None:
    check_range(at + "rating_count", item.rating_count)
    if not math.isfinite(item.rating):
        raise invalid(at + "rating", "must be a number")
    if item.HasField("rating_scale"):
        low, high = item.rating_scale.low, item.rating_scale.high
        if not 0 < high - low < math.inf:
            raise invalid(at + "rating_scale", f"low must be below high, not {low:g}:{high:g}")
        check_on_scale(at + "rating", item, (low, high))


def _check_tag_lists(at: str, holder: Profile | DomainPreferences) -> None:
    for name in ("liked_tags", "disliked_tags", "required_tags"):
        check_tags(at + name, getattr(holder, name))


def check_profile(field: str, profile: Profile, domains: Collection[str]) -> None:
    at = _inside(field)
    check_id(at + "user_id", profile.user_id)
    for name in ("name", "gender", "companion", "locality"):
        check_text(at + name, getattr(profile, name))
    if profile.HasField("birth_year"):
        check_range(at + "birth_year", profile.birth_year, 1800, time.gmtime().tm_year + 1)
    check_position(at + "home", profile.home)
    _check_tag_lists(at, profile)
    for name, wants in profile.domains.items():
        check_domain(at + "domains", name, domains)
        check_range(f"{at}domains[{name}].budget", wants.budget)
        _check_tag_lists(f"{at}domains[{name}].", wants)
    check_count(at + "attributes", profile.attributes, limits.TAGS)
    for name, value in profile.attributes.items():
        check_id(at + "attributes", name)
        check_text(f"{at}attributes[{quote(name)}]", value)


def check_members(field: str, member_ids: Sequence[str], group_id: str) -> None:
    """Check the fields that say who is meant: exactly one of them. A repeated member counts once."""
    at = _inside(field)
    if bool(member_ids) == bool(group_id):
        problem = "give either this or group_id, not both" if group_id else "name a member, or give group_id"
        raise invalid(at + "member_ids", problem)
    if group_id:
        check_id(at + "group_id", group_id)
    check_ids(at + "member_ids", member_ids, limits.LISTED_ITEMS)
    if len(member_ids) > limits.GROUP_MEMBERS:
        check_count(at + "member_ids", set(member_ids), limits.GROUP_MEMBERS)


def check_visit(field: str, visit: Visit) -> None:
    at = _inside(field)
    check_members(field, visit.member_ids, visit.group_id)
    check_id(at + "item_id", visit.item_id)
    check_timestamp(at + "timestamp", visit.timestamp)
    if visit.visit_id:
        check_id(at + "visit_id", visit.visit_id)


def _inside(field: str) -> str:
    return f"{field}." if field else ""
