"""Whether a map says that a place has closed down, or has yet to open."""

import re
from datetime import date

from cdgrs_cli.places.mapping import Mapping, Tags

CLOSED, NOT_YET_OPEN = "closed down", "not yet open"

_ENDED = ("disused", "abandoned", "closed", "demolished", "razed", "removed", "destroyed")
PREFIXES = dict.fromkeys((*_ENDED, "was"), CLOSED) | dict.fromkeys(("construction", "proposed"), NOT_YET_OPEN)
"""What stands before a key that no longer holds, or does not yet, as in `disused:amenity`."""

_EMPTY_PREMISES = ("vacant", "empty", "closed", "disused", "abandoned")
_CLOSED_NAME = re.compile(r"[(\[](?:permanently )?closed(?: down| permanently)?[)\]]|^vacant$", re.IGNORECASE)
_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}")


def closure_of_place(tags: Tags, keys: list[str], today: date) -> str | None:
    """Say why a feature that is mapped as a place cannot be gone to, if so."""
    if (
        any(tags.get(key) in _EMPTY_PREMISES for key in ("shop", "amenity"))
        or "closed" in tags.get("operating_status", "").lower()
        or tags.get("opening_hours", "").lower() in ("closed", "off")
        or _CLOSED_NAME.search(tags.get("name", ""))
        or any(tags[key] == tags.get(f"{prefix}:{key}") for key in keys if key in tags for prefix in _ENDED)
    ):
        return CLOSED
    if _compared(tags.get("opening_date"), today) > 0:
        return NOT_YET_OPEN
    # An abandoned fort is still a sight, and its end date is its history.
    is_sight = "historic" in tags or tags.get("tourism") == "attraction"
    if is_sight and not tags.keys() & {"amenity", "shop"} and tags.get("tourism") in (None, "attraction"):
        return None
    has_ended = _compared(tags.get("end_date"), today) < 0 or any(tags.get(key) == "yes" for key in _ENDED)
    return CLOSED if has_ended else None


def closure_of_former_place(tags: Tags, mapping: Mapping) -> str | None:
    """Say whether a feature that is no place now was one, or will be."""
    for prefix in {key.partition(":")[0] for key in tags} & PREFIXES.keys():
        former = {key.removeprefix(f"{prefix}:"): tags[key] for key in tags if key.startswith(f"{prefix}:")}
        if mapping.sort(tags | former):
            return PREFIXES[prefix]
    return None


def _compared(text: str | None, today: date) -> int:
    """Return -1 if all of a year, month or day is past, 1 if all of it is to come, and else 0."""
    if not (found := _DATE.search(text or "")):
        return 0
    now = today.isoformat()[: len(found[0])]
    return (found[0] > now) - (found[0] < now)
