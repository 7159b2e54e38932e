"""Protobuf messages as OpenAPI schemas of their JSON."""

from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from cdgrs.fields import is_repeated, map_value

Schema = dict[str, Any]

# JSON's numbers cannot hold 64 bits, so those integers are strings.
_SCALARS: dict[int, Schema] = {
    FieldDescriptor.CPPTYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.CPPTYPE_STRING: {"type": "string"},
    FieldDescriptor.CPPTYPE_DOUBLE: {"type": "number", "format": "double"},
    FieldDescriptor.CPPTYPE_FLOAT: {"type": "number", "format": "float"},
    FieldDescriptor.CPPTYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.CPPTYPE_UINT32: {"type": "integer", "format": "int64", "minimum": 0},
    FieldDescriptor.CPPTYPE_INT64: {"type": "string", "pattern": "^-?[0-9]+$"},
    FieldDescriptor.CPPTYPE_UINT64: {"type": "string", "pattern": "^[0-9]+$"},
}
_BYTES = {"type": "string", "format": "byte"}
_WELL_KNOWN: dict[str, Schema] = {
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.protobuf.Duration": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"},
    "google.protobuf.FieldMask": {"type": "string"},
}


def reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def name_of(definition: Descriptor | EnumDescriptor) -> str:
    return definition.full_name.removeprefix(f"{definition.file.package}.")


class Schemas:
    """The schemas of some messages, and of all that they hold."""

    def __init__(self, comments: Mapping[str, str]) -> None:
        self._comments = comments

    def of(self, requests: Iterable[Descriptor], replies: Iterable[Descriptor]) -> dict[str, Schema]:
        sent = _reached(requests)
        schemas = {
            name_of(each): self._message(each, each in sent)
            if isinstance(each, Descriptor)
            else self._enum(each)
            for each in sent | _reached(replies)
        }
        return dict(sorted(schemas.items()))

    def _message(self, message: Descriptor, is_sent: bool) -> Schema:
        """A caller may leave out any field. A reply leaves out only those that can be unset."""
        choices = [
            f"At most one of {', '.join(f'`{field.json_name}`' for field in oneof.fields)} is set."
            for oneof in message.oneofs
            if len(oneof.fields) > 1
        ]
        schema: Schema = {
            "type": "object",
            "description": "\n\n".join([self._comment(message.full_name), *choices]),
            "properties": {field.json_name: self._property(field) for field in message.fields},
        }
        if is_sent:
            schema["additionalProperties"] = False
        elif always := [field.json_name for field in message.fields if not field.has_presence]:
            schema["required"] = always
        return schema

    def _property(self, field: FieldDescriptor) -> Schema:
        schema: Schema
        if value := map_value(field):
            schema = {"type": "object", "additionalProperties": _value(value)}
        elif is_repeated(field):
            schema = {"type": "array", "items": _value(field)}
        elif "$ref" in (schema := _value(field)):
            schema = {"allOf": [schema]}  # What stands beside a reference is ignored.
        return schema | {"description": self._comment(field.full_name)}

    def _enum(self, enum: EnumDescriptor) -> Schema:
        names = [value.name for value in enum.values]
        meanings = "\n".join(f"- `{name}`: {self._comment(f'{enum.full_name}.{name}')}" for name in names)
        description = f"{self._comment(enum.full_name)}\n\n{meanings}"
        return {"type": "string", "enum": names, "description": description}

    def _comment(self, full_name: str) -> str:
        return self._comments.get(full_name, "")


def _value(field: FieldDescriptor) -> Schema:
    """Return the schema of one value, also if the field holds several."""
    if definition := field.message_type or field.enum_type:
        return _WELL_KNOWN.get(definition.full_name) or reference(name_of(definition))
    return _BYTES if field.type == field.TYPE_BYTES else _SCALARS[field.cpp_type]


def _reached(messages: Iterable[Descriptor]) -> set[Descriptor | EnumDescriptor]:
    reached: set[Descriptor | EnumDescriptor] = set()
    waiting: list[Descriptor | EnumDescriptor | None] = [*messages]
    while waiting:
        definition = waiting.pop()
        if definition and definition not in reached and definition.full_name not in _WELL_KNOWN:
            reached.add(definition)
            if isinstance(definition, Descriptor):
                fields = (map_value(field) or field for field in definition.fields)
                waiting += [field.message_type or field.enum_type for field in fields]
    return reached
