"""The shape of a protobuf field, told in a way that every supported protobuf understands."""

from google.protobuf.descriptor import FieldDescriptor


def is_repeated(field: FieldDescriptor) -> bool:
    """Say whether it is a list or a map. Protobuf 5 has no `is_repeated`, and 7 no `label`."""
    return isinstance(field.default_value, list)


def map_value(field: FieldDescriptor) -> FieldDescriptor | None:
    """Return the field that holds a map's values, or None if it is no map."""
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None
