"""A stop as it is typed: DOMAIN:MINUTES, then any conditions as ,KEY=VALUE."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import typer

from cdgrs.client import stop
from cdgrs.v1.plan_service_pb2 import Stop
from cdgrs_cli.options import point
from cdgrs_cli.plans.clock import read_time

_FLAG = "--stop"
_HEAD = re.compile(r"(.+):\s*(\d{1,6})", re.ASCII)
_NEXT_CONDITION = re.compile(r",\s*(?=[a-z_-]+=)")  # Any other comma belongs to a value.
_LATELY = timedelta(hours=6)  # after=09:00 on a day that starts at 10:00 does not mean tomorrow.

_LISTS = {
    "tag": "all_tags",
    "any-tag": "any_tags",
    "no-tag": "no_tags",
    "exclude": "excluded_item_ids",
    "shortlist": "shortlist_item_ids",
}


def read_stop(text: str, zone: str, start: datetime) -> Stop:
    single: dict[str, tuple[str, Callable[[str], object]]] = {
        "search": ("search", str),
        "item": ("item_id", str),
        "after": ("earliest_time", lambda time: read_time("after", time, zone, start - _LATELY)),
        "before": ("latest_time", lambda time: read_time("before", time, zone, start)),
        "min-price": ("min_price", float),
        "max-price": ("max_price", float),
        "near": ("near", lambda place: point(_FLAG, place)),
        "within-km": ("within_km", float),
        "visited": ("visited", str),
    }
    head, *conditions = _NEXT_CONDITION.split(text.strip())
    if not (parts := _HEAD.fullmatch(head)):
        raise typer.BadParameter(
            f"{text!r} is not of the form DOMAIN:MINUTES[,KEY=VALUE]...", param_hint=_FLAG
        )
    options: dict[str, Any] = {}
    for condition in conditions:
        key, _, value = condition.partition("=")
        if (key := key.replace("_", "-")) in _LISTS:
            options.setdefault(_LISTS[key], []).append(value)
        elif key in single:
            name, read = single[key]
            try:
                options[name] = read(value)
            except ValueError:
                raise typer.BadParameter(f"{key} must be a number, not {value!r}", param_hint=_FLAG) from None
        else:
            raise typer.BadParameter(
                f"{key!r} is not one of {', '.join([*single, *_LISTS])}", param_hint=_FLAG
            )
    return stop(parts[1], int(parts[2]), **options)
