"""Fitted results as bytes: dataclasses of arrays, numbers and strings, in msgpack. Nothing in them runs."""

import dataclasses
import io
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgpack
import numpy as np

T = TypeVar("T")

_ARRAY = 1
_hints = cache(get_type_hints)

STORED_AS = "stored_as"
"""The key in a field's metadata that gives its name in the stored form, where that is another."""


def pack(value: object) -> bytes:
    """Return a dataclass as bytes."""
    return msgpack.packb(value, default=_plain)


def unpack(kind: type[T], data: bytes) -> T:
    """Return the dataclass that `pack` was given."""
    return typed(kind, msgpack.unpackb(data, ext_hook=lambda _, array: np.load(io.BytesIO(array))))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        buffer = io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        return msgpack.ExtType(_ARRAY, buffer.getvalue())
    if isinstance(value, np.generic):
        return value.item()
    return {stored: getattr(value, name) for stored, name in _field_names(value.__class__).items()}


@cache
def _field_names(record: Any) -> dict[str, str]:
    """Return each field's name, by its name in the stored form."""
    return {field.metadata.get(STORED_AS, field.name): field.name for field in dataclasses.fields(record)}


def typed(kind: Any, value: Any) -> Any:
    """Return unpacked lists and dicts as `kind`. Those in a field of type Any are left to its owner."""
    if kind is Any:
        return value
    if isinstance(value, list):
        kind = get_args(kind)[0] if isinstance(kind, UnionType) else kind
        return get_origin(kind)(typed(get_args(kind)[0], each) for each in value)
    if not isinstance(value, dict):
        return value
    if get_origin(kind) is dict:
        return {name: typed(get_args(kind)[1], each) for name, each in value.items()}
    record: Any = next(option for option in (kind, *get_args(kind)) if dataclasses.is_dataclass(option))
    hints, names = _hints(record), _field_names(record)
    return record(**{names[stored]: typed(hints[names[stored]], each) for stored, each in value.items()})
