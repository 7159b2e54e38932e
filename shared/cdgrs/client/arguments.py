"""Plain Python values, turned into the fields of requests."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from numbers import Integral
from typing import Any, TypedDict, Unpack
from uuid import uuid4

from cdgrs.errors import invalid
from cdgrs.v1.constraints_pb2 import Constraints, Visited
from cdgrs.v1.position_pb2 import Position
from cdgrs.v1.ranking_pb2 import Model, Strategy
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest

Names = str | Iterable[str]
"""Ids or tags. A string is one of them."""


class Conditions(TypedDict, total=False):
    """The fields of Constraints. None leaves one unset."""

    near: tuple[float, float] | None
    near_all: Iterable[tuple[float, float]] | None
    near_homes: bool
    within_km: float | None
    min_price: float | None
    max_price: float | None
    open_at: str | datetime | None
    open_minutes: int | None
    any_tags: Names | None
    all_tags: Names | None
    no_tags: Names | None
    excluded_item_ids: Names | None
    shortlist_item_ids: Names | None
    visited: str | None
    keep_unknown: bool
    all_branches: bool


class QueryOptions(Conditions, total=False):
    """The fields of RecommendRequest and its Constraints, side by side. None leaves one unset."""

    page_size: int | None
    page_token: str | None
    group_id: str | None
    search: str | None
    variety: float | None
    model: str | None
    strategy: str | None
    member_weights: Mapping[str, float] | None
    target_domain_only: bool
    ignore_influence: bool
    ignore_needs: bool
    brief: bool
    label: str | None
    ignore_turns: bool


def listed(names: Names) -> list[str]:
    """Return the names as a list, without taking a string apart. A frame's column may hold integers."""
    if isinstance(names, str):
        return [names]
    return [name if type(name) is str or not isinstance(name, Integral) else str(name) for name in names]


def new_request_id() -> str:
    """Return an id under which a write is applied once, however often gRPC resends it."""
    return uuid4().hex


def enum_names(enum: Any) -> list[str]:
    """Return an enum's values as callers spell them: `least_misery` for STRATEGY_LEAST_MISERY."""
    return [enum_name(enum, number) for number in enum.values() if number]


def enum_name(enum: Any, number: int) -> str:
    """Return one of them, or nothing for an unspecified value."""
    return enum.Name(number).lower().removeprefix(_field_of(enum) + "_") if number else ""


def enum_value(enum: Any, name: str | None) -> Any:
    """Return the protobuf name of a value, given in any letter case and with `-` or `_`."""
    if name is None:
        return None
    field = _field_of(enum)
    full_name = f"{field}_{name}".upper().replace("-", "_")
    if full_name not in enum.DESCRIPTOR.values_by_name:
        raise invalid(field, f"{name!r} is not one of {', '.join(enum_names(enum))}")
    return full_name


def _field_of(enum: Any) -> str:
    """Return `travel_mode` for TravelMode."""
    return re.sub("(?<=.)(?=[A-Z])", "_", enum.DESCRIPTOR.name).lower()


def _position(point: tuple[float, float]) -> Position:
    return Position(latitude=point[0], longitude=point[1])


_CONVERSIONS: dict[str, Any] = {
    "model": lambda name: enum_value(Model, name),
    "strategy": lambda name: enum_value(Strategy, name),
    "visited": lambda name: enum_value(Visited, name),
    "near": _position,
    "near_all": lambda points: list(map(_position, points)),
    "open_at": lambda moment: moment if isinstance(moment, str) else moment.isoformat(),
    **dict.fromkeys(["any_tags", "all_tags", "no_tags", "excluded_item_ids", "shortlist_item_ids"], listed),
}
_CONSTRAINTS = frozenset(Constraints.DESCRIPTOR.fields_by_name)


def query(domain: str, member_ids: Names = (), **options: Unpack[QueryOptions]) -> RecommendRequest:
    """Return one request for `batch_recommend`. It takes the arguments of `recommend`."""
    fields: dict[str, Any] = {}
    for name, value in options.items():
        if name not in QueryOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if value is not None:
            owner = fields.setdefault("constraints", {}) if name in _CONSTRAINTS else fields
            owner[name] = _CONVERSIONS[name](value) if name in _CONVERSIONS else value
    return RecommendRequest(domain=domain, member_ids=listed(member_ids), **fields)


def constraints(**conditions: Unpack[Conditions]) -> Constraints:
    """Return the conditions of a call that has no other options."""
    if strangers := conditions.keys() - _CONSTRAINTS:
        raise TypeError(f"unexpected keyword argument {min(strangers)!r}")
    return query("", **conditions).constraints
