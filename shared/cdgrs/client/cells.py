"""One cell of a frame, as the value of a protobuf field. A cell that does not fit raises ValueError."""

import json
import math
import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any
from uuid import UUID

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper

from cdgrs.client.arguments import enum_value
from cdgrs.errors import CdgrsError
from cdgrs.fields import is_repeated, map_value

Reader = Callable[[Any], Any]

PAIRS = {"Position": ("latitude", "longitude"), "RatingScale": ("low", "high")}
"""Messages of two numbers, of which one alone means nothing."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_EXACT_FLOATS = 2**53
_INT32 = range(-(2**31), 2**31)
# In seconds these are 1973 and 5138. No number is in that range in two units, and 20240131 is in none.
_EARLIEST, _LATEST = 10**8, 10**11
_UNITS_A_SECOND = (1, 10**3, 10**6, 10**9)
_FLAGS = {"true": True, "false": False, "1": True, "0": False}


def plain(cell: Any) -> Any:
    """Return a cell without NumPy's types, or None if it is missing."""
    if type(cell) is str:
        return cell or None
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    if isinstance(cell, float | Decimal):
        return None if math.isnan(cell) else cell
    return None if type(cell).__name__ in ("NAType", "NaTType") else cell


def reader_of(field: FieldDescriptor) -> Reader:
    """Return what makes the field's value from a plain cell, as a message's constructor takes it."""
    if value := map_value(field):
        return partial(_mapping, reader_of(value))
    if is_repeated(field):
        return partial(_list, _one(field), field.name.endswith("tags"))
    return _one(field)


def _one(field: FieldDescriptor) -> Reader:
    if field.enum_type:
        return partial(_enum, EnumTypeWrapper(field.enum_type))
    if field.message_type:
        return _timestamp if field.message_type.name == "Timestamp" else partial(_message, field.message_type)
    if field.cpp_type == field.CPPTYPE_STRING:
        return identifier if field.name.endswith(("_id", "_ids")) else _text
    return {field.CPPTYPE_BOOL: _flag, field.CPPTYPE_INT32: _integer}.get(field.cpp_type, number)


def identifier(cell: Any) -> str:
    """7.0 is the id 7, since pandas makes floats of integers that have a gap among them."""
    if isinstance(cell, float) and not (cell.is_integer() and abs(cell) < _EXACT_FLOATS):
        raise ValueError(f"{cell!r} is no exact id; make the column text or integers")
    return _text(cell)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        cell.encode()  # Protobuf refuses a lone surrogate too, but cannot say where it is.
        return cell
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, bool) or not isinstance(cell, int | float | Decimal | UUID):
        raise _not("text", cell)
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def number(cell: Any) -> float:
    try:
        if math.isfinite(value := float(cell)):
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    raise _not("a number", cell)


def _integer(cell: Any) -> int:
    if not (value := number(cell)).is_integer() or int(value) not in _INT32:
        raise _not("a whole number of 32 bits", cell)
    return int(value)


def _flag(cell: Any) -> bool:
    if (flag := _FLAGS.get(str(cell).lower().removesuffix(".0"))) is None:
        raise _not("true or false", cell)
    return flag


def _enum(enum: EnumTypeWrapper, cell: Any) -> str:
    try:
        return enum_value(enum, _text(cell))
    except CdgrsError as error:
        raise ValueError(error.message.partition(": ")[2]) from None


def micros(cell: Any) -> int:
    """Return a time as microseconds since 1970. One without a zone is in UTC."""
    if isinstance(cell, str):
        try:
            cell = datetime.fromisoformat(cell)
        except ValueError:
            raise _not("a time in ISO 8601", cell) from None
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MICROSECOND
    if isinstance(cell, int | float | Decimal):
        for units in _UNITS_A_SECOND:
            if _EARLIEST * units <= cell < _LATEST * units:
                return round(Fraction(cell) * 10**6 / units)
    raise _not("a time, or seconds to nanoseconds since 1970", cell)


def _timestamp(cell: Any) -> dict[str, int]:
    seconds, rest = divmod(micros(cell), 10**6)
    return {"seconds": seconds, "nanos": rest * 1000}


def _list(read: Reader, of_tags: bool, cell: Any) -> list[Any]:
    if isinstance(cell, str):
        separator = "[;,]" if of_tags and "|" not in cell else r"\|"
        cell = _json(cell) if cell.startswith("[") else [part.strip() for part in re.split(separator, cell)]
    entries = [plain(entry) for entry in (cell if isinstance(cell, list | tuple | set) else [cell])]
    if not of_tags and None in entries:
        raise ValueError(f"entry {entries.index(None)} of the list is missing")
    return [read(entry) for entry in entries if entry is not None]


def _mapping(read: Reader, cell: Any) -> dict[str, Any]:
    values = {_text(key): read(value) for key, value in _entries(cell).items()}
    return {key: value for key, value in values.items() if value is not None}


def _message(message: Descriptor, cell: Any) -> dict[str, Any] | None:
    pair = PAIRS.get(message.name)
    if pair and isinstance(cell, list | tuple) and len(cell) == len(pair):
        cell = dict(zip(pair, cell, strict=True))
    entries = _entries(cell)
    if strangers := entries.keys() - message.fields_by_name.keys():
        raise ValueError(f"has {min(map(str, strangers))!r}, and takes {', '.join(message.fields_by_name)}")
    if pair and len(entries) == 1:
        raise ValueError(f"needs both {' and '.join(pair)}")
    return {name: reader_of(message.fields_by_name[name])(value) for name, value in entries.items()} or None


def _entries(cell: Any) -> dict[str, Any]:
    """Return those that have a value. A Polars struct has every key in every row."""
    if not isinstance(entries := _json(cell) if isinstance(cell, str) else cell, Mapping):
        raise _not("a dict", cell)
    return {key: value for key, entry in entries.items() if (value := plain(entry)) is not None}


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise _not("JSON", text) from None


def _not(wanted: str, cell: Any) -> ValueError:
    return ValueError(f"must be {wanted}, not {cell!r:.60}")
