"""Reads a descriptor set, and prints each definition's comment by its full name, as JSON.

Python's stubs drop the comments, and the gateway needs them for /openapi.json.
"""

import json
import sys
from collections.abc import Iterator

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet


def comments(file: FileDescriptorProto) -> Iterator[tuple[str, str]]:
    for location in file.source_code_info.location:
        text = location.leading_comments or location.trailing_comments
        # The path to a definition is pairs of a field's number and an index into that field.
        if text and len(location.path) % 2 == 0:
            definition, names = file, [file.package]
            for number, index in zip(location.path[::2], location.path[1::2], strict=True):
                definition = getattr(definition, definition.DESCRIPTOR.fields_by_number[number].name)[index]
                names.append(definition.name)
            yield ".".join(names), "\n".join(line.removeprefix(" ") for line in text.splitlines())


if __name__ == "__main__":
    files = FileDescriptorSet.FromString(sys.stdin.buffer.read()).file
    print(json.dumps(dict(pair for file in files for pair in comments(file)), indent=0))
