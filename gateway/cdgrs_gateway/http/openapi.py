"""The HTTP API's OpenAPI description, made from the services' descriptors and the contract's comments."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from importlib.metadata import version
from importlib.resources import files

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from grpc import StatusCode

from cdgrs_gateway.http.bridge import JSON, JSON_LINES, OTHER_STATUS, STATUSES, path_of
from cdgrs_gateway.http.schemas import Schema, Schemas, name_of, reference

_OPENAPI = "3.0.3"  # More generators read it than 3.1.
_INTRODUCTION = (
    "Recommendations for groups. Bodies are protobuf's JSON, so a request may also have a field's name in "
    "snake_case, as the descriptions do, a number as a string, an enum as its number, and null for a field "
    "that is unset. A request that fits its schema is still refused if a value is missing or out of range."
)
_ERRORS: dict[str, Schema] = {
    "Error": {
        "type": "object",
        "description": "Why a call failed.",
        "required": ["code", "message"],
        "properties": {
            "code": {
                "type": "string",
                "description": "The gRPC status.",
                "enum": [code.name.lower() for code in StatusCode if code != StatusCode.OK],
            },
            "message": {
                "type": "string",
                "description": "It starts with the field that is wrong, if one is.",
            },
        },
    },
    "StreamError": {
        "type": "object",
        "description": "The last line of a stream that failed after it had begun.",
        "required": ["error"],
        "properties": {"error": {"allOf": [reference("Error")], "description": "What went wrong."}},
    },
}


def describe(services: Collection[ServiceDescriptor], needs_key: bool) -> Schema:
    comments = json.loads(files("cdgrs.v1").joinpath("comments.json").read_bytes())
    methods = [method for service in services for method in service.methods]
    schemas = Schemas(comments).of((m.input_type for m in methods), (m.output_type for m in methods))
    return {
        "openapi": _OPENAPI,
        "info": {"title": "CDGRS", "version": version("cdgrs"), "description": _INTRODUCTION},
        "tags": [{"name": each.name, "description": comments.get(each.full_name, "")} for each in services],
        "security": [{"key": []}] if needs_key else [],
        "paths": {path_of(method): {"post": _operation(method, comments)} for method in methods},
        "components": {
            "schemas": schemas | _ERRORS,
            "responses": {f"Status{status}": refusal for status, refusal in _refusals().items()},
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(method: MethodDescriptor, comments: Mapping[str, str]) -> Schema:
    request, reply = reference(name_of(method.input_type)), reference(name_of(method.output_type))
    body = {"required": True, "content": _content(request, JSON)}
    if method.client_streaming:
        body["description"] = "A stream: one such object on each line."
        body["content"] = _content(request, JSON, JSON_LINES)
    answer = {"description": "The reply.", "content": _content(reply, JSON)}
    if method.server_streaming:
        answer["description"] = "A stream: one such object on each line."
        answer["content"] = _content({"anyOf": [reply, reference("StreamError")]}, JSON_LINES)
    refusals = {status: {"$ref": f"#/components/responses/Status{status}"} for status in _refusals()}
    return {
        # Generators also name types after an operation, and those must not clash with its messages.
        "operationId": f"{method.containing_service.name}_{method.name}",
        "tags": [method.containing_service.name],
        "description": comments.get(method.full_name, ""),
        "requestBody": body,
        "responses": {"200": answer, **refusals},
    }


def _refusals() -> dict[str, Schema]:
    codes = defaultdict(list)
    for code, status in (STATUSES | {StatusCode.INTERNAL: OTHER_STATUS}).items():
        codes[str(status)].append(f"`{code.name.lower()}`")
    return {
        status: {"description": " or ".join(names), "content": _content(reference("Error"), JSON)}
        for status, names in codes.items()
    }


def _content(schema: Schema, *media_types: str) -> Schema:
    return {media_type: {"schema": schema} for media_type in media_types}
