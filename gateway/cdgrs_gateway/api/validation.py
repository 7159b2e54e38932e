"""Everything about a request that can be checked without data. The services behind trust it.

A field has the rule of its name, unless `_OWN_RULES` has one for its message. A request with a field
that has no rule stops the gateway from starting.
"""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from grpc import StatusCode

from cdgrs import checks, limits
from cdgrs.checks import check_count, check_id, check_ids, check_range, check_tags, check_text
from cdgrs.errors import TOO_MANY_TAGS, CdgrsError, invalid
from cdgrs.hours import parse_moment
from cdgrs.outcome_cells import Cell, check_day
from cdgrs.trust_edges import check_edge
from cdgrs.v1.item_service_pb2 import Item
from cdgrs.v1.rating_service_pb2 import Rating, RatingColumns
from cdgrs_gateway.api import plan_rules
from cdgrs_gateway.people.updates import profile_fields

Rule = Callable[[str, Any], object]
"""Given a field's path and its value, raises CdgrsError if the value is wrong."""

Check = Callable[[str, Any], None]
"""The same for a whole message. Its path ends in a dot, or is empty."""


def checker(message: Descriptor, domains: Collection[str]) -> Check:
    """Return the check of one kind of request. A field with presence is checked only if it is set."""
    rules = [(field.name, field.has_presence, _rule(field, domains)) for field in message.fields]
    together = _TOGETHER.get(message.name)

    def check(at: str, request: Any) -> None:
        for name, has_presence, rule in rules:
            if not has_presence or request.HasField(name):
                rule(at + name, getattr(request, name))
        if together:
            together(at, request)

    return check


def _rule(field: FieldDescriptor, domains: Collection[str]) -> Rule:
    def nested() -> Rule:
        assert field.message_type
        check = checker(field.message_type, domains)
        return lambda path, value: check(path + ".", value)

    domain = partial(checks.check_domain, domains=domains)
    assert field.containing_type
    match field.containing_type.name, field.name:
        case _ if field.type == field.TYPE_BOOL:
            return _anything
        case _ if field.enum_type:
            return partial(_enum, field.enum_type.values_by_number)
        case "ListInfluentialUsersRequest" | "FindCompanionsRequest" | "FormGroupsRequest", "domain":
            return _optional(domain)
        case "ListFeedbackRequest" | "ExportAnswersRequest" | "ExportFeedbackRequest", "domain":
            return _optional(domain)
        case _, "domain":
            return domain
        case _, "profiles":
            return _each(partial(checks.check_profile, domains=domains))
        case "PutProfilesRequest", "update_fields":
            return lambda path, names: _each(partial(_field_name, profile_fields(domains)))(path, names)
        case _, "requests":
            return _each(nested(), limits.BATCH_QUERIES)
        case _, "stops":
            return _each(nested(), limits.STOPS)
        case _, "constraints" | "group":
            return nested()
        case message, name:
            return _OWN_RULES.get(f"{message}.{name}") or _RULES[name]
    raise AssertionError


def _anything(field: str, value: object) -> None:
    """The rule of a field that cannot be wrong, or that is checked together with others."""


def _optional(rule: Rule) -> Rule:
    return lambda field, value: value and rule(field, value)


def _ids(most: int) -> Rule:
    return _optional(partial(check_ids, most=most))


def _each(rule: Rule, most: int = limits.BATCH_ROWS) -> Rule:
    def check(field: str, rows: Sequence[Any]) -> None:
        check_count(field, rows, most)
        for index, row in enumerate(rows):
            rule(f"{field}[{index}]", row)

    return check


def _enum(known: Collection[int], field: str, value: int) -> None:
    if value not in known:
        raise invalid(field, f"{value} is not one of its values")


def _field_name(known: Collection[str], field: str, name: str) -> None:
    if name not in known:
        raise invalid(field, f"{checks.quote(name)} is not one of {', '.join(known)}")


def _weights(field: str, weights: Any) -> None:
    check_count(field, weights, limits.GROUP_MEMBERS)
    for user_id, weight in weights.items():
        check_range(f"{field}[{checks.quote(user_id)}]", weight)


def _ratings(field: str, rows: Sequence[Rating]) -> None:
    check_count(field, rows, limits.BATCH_ROWS)
    rows = list(rows)
    check_ids(field, [row.user_id for row in rows], limits.BATCH_ROWS, ".user_id")
    check_ids(field, [row.item_id for row in rows], limits.BATCH_ROWS, ".item_id")
    for index, row in enumerate(rows):
        if not row.HasField("rating") or not math.isfinite(row.rating):
            raise invalid(f"{field}[{index}].rating", "must be a number")
        if row.HasField("timestamp"):
            checks.check_timestamp(f"{field}[{index}].timestamp", row.timestamp)


def _columns(field: str, columns: RatingColumns) -> None:
    check_ids(f"{field}.user_ids", columns.user_ids, limits.BATCH_ROWS)
    _parallel(
        f"{field}.", columns, "item_ids", "ratings", *["timestamp_micros"] * bool(columns.timestamp_micros)
    )
    check_ids(f"{field}.item_ids", columns.item_ids, limits.BATCH_ROWS)
    micros = np.array(columns.timestamp_micros, np.int64)
    untimely = (micros < 0) | (micros > checks.latest_second() * 10**6)
    if len(wrong := np.flatnonzero(~np.isfinite(np.array(columns.ratings, float)))):
        raise invalid(f"{field}.ratings[{wrong[0]}]", "must be a number")
    if len(wrong := np.flatnonzero(untimely)):
        raise invalid(f"{field}.timestamp_micros[{wrong[0]}]", "must be from 1970 to a day from now")


def _parallel(at: str, message: Any, *names: str) -> None:
    for name in names:
        if (count := len(getattr(message, name))) != len(message.user_ids):
            raise invalid(at + name, f"has {count} entries, and user_ids has {len(message.user_ids)}")


def _one_of(*names: str) -> Check:
    def check(at: str, request: Any) -> None:
        if not any(request.HasField(name) for name in names):
            raise invalid(" or ".join(at + name for name in names), "is required")

    return check


def _not_empty(name: str) -> Check:
    def check(at: str, request: Any) -> None:
        if not getattr(request, name):
            raise invalid(at + name, "is required")

    return check


def _constraints(at: str, constraints: Any) -> None:
    has_origin = constraints.HasField("near") or constraints.near_all or constraints.near_homes
    if constraints.HasField("within_km") and not has_origin:
        raise invalid(at + "near", "is required with within_km, unless near_all or near_homes is set")
    if constraints.open_minutes and not constraints.open_at:
        raise invalid(at + "open_at", "is required with open_minutes")
    if constraints.HasField("max_price") and constraints.min_price > constraints.max_price:
        raise invalid(at + "min_price", "is above max_price")


def _batch(at: str, batch: Any) -> None:
    if (items := sum(each.page_size for each in batch.requests if not each.brief)) > limits.BATCH_ROWS:
        raise invalid(
            "requests", f"{items} items in all are more than the limit of {limits.BATCH_ROWS}; set brief"
        )


def _update(rows: str, request: Any) -> None:
    """An update reads and writes as one step, so it cannot be stored in parts."""
    if request.update_fields:
        check_count(rows, getattr(request, rows), limits.UPDATED_ROWS)


def _item_write(at: str, request: Any) -> None:
    _update("items", request)
    if sum(len(item.tags) for item in request.items) > limits.BATCH_TAGS:
        raise CdgrsError(StatusCode.INVALID_ARGUMENT, TOO_MANY_TAGS)


def _member_change(at: str, change: Any) -> None:
    if both := set(change.add_ids) & set(change.remove_ids):
        raise invalid("remove_ids", f"{checks.quote(min(both))} is in add_ids too")


def _merge(at: str, merge: Any) -> None:
    if merge.from_user_id == merge.into_user_id:
        raise invalid("into_user_id", f"{checks.quote(merge.into_user_id)} is from_user_id too")


_RULES: dict[str, Rule] = {
    **dict.fromkeys(("from_user_id", "into_user_id"), check_id),
    **dict.fromkeys(("user_id", "item_id", "group_id", "answer_id", "truster_id", "trustee_id"), check_id),
    **dict.fromkeys(("member_ids", "add_ids", "remove_ids"), _ids(limits.GROUP_MEMBERS)),
    **dict.fromkeys(("excluded_item_ids", "shortlist_item_ids", "trustee_ids"), _ids(limits.LISTED_ITEMS)),
    **dict.fromkeys(("any_tags", "all_tags", "no_tags"), check_tags),
    **dict.fromkeys(("within_km", "min_price", "max_price"), check_range),
    **dict.fromkeys(("name", "search", "prefix"), check_text),
    **dict.fromkeys(("page_token", "part"), _anything),  # Whoever made them checks them.
    **dict.fromkeys(("request_id", "label"), _optional(check_id)),
    "page_size": partial(check_range, most=limits.PAGE_SIZE),
    "max_size": partial(check_range, most=limits.USERS_TO_GROUP),
    **dict.fromkeys(("threshold", "variety"), partial(check_range, most=1)),
    "member_weights": _optional(_weights),
    "near": checks.check_position,
    **dict.fromkeys(("near_all", "start_points"), _each(checks.check_position, limits.GROUP_MEMBERS)),
    "open_minutes": partial(check_range, most=limits.OPEN_MINUTES),
    "open_at": _optional(lambda field, text: parse_moment(text, field)),
    "ratings": _ratings,
    "columns": _columns,
    "items": _each(checks.check_item),
    "edges": _each(check_edge),
    "visit": checks.check_visit,
    "visits": _each(checks.check_visit),
}

_OWN_RULES: dict[str, Rule] = {
    **dict.fromkeys(("PlanRequest.member_ids", "PlanRequest.group_id"), _anything),
    **dict.fromkeys(("PlanRequest.start_time", "PlanRequest.end_time"), plan_rules.check_time),
    **dict.fromkeys(("PlanRequest.max_leg_km", "PlanRequest.budget"), check_range),
    "PlanRequest.max_plans": partial(check_range, most=limits.PLANS),
    **dict.fromkeys(("Stop.earliest_time", "Stop.latest_time"), plan_rules.check_time),
    "Stop.minutes": partial(check_range, most=limits.OPEN_MINUTES),
    "Stop.item_id": _optional(check_id),
    "RecommendRequest.member_ids": _anything,
    "RecommendRequest.group_id": _anything,
    "PutItemsRequest.update_fields": _each(partial(_field_name, list(Item.DESCRIPTOR.fields_by_name))),
    "DeleteRatingsRequest.user_ids": _ids(limits.BATCH_ROWS),
    "DeleteRatingsRequest.item_ids": _ids(limits.BATCH_ROWS),
    "PredictRequest.user_ids": _ids(limits.BATCH_ROWS),
    "PredictRequest.item_ids": _ids(limits.BATCH_ROWS),
    "ListInfluentialUsersRequest.user_ids": _ids(limits.LISTED_ITEMS),
    "ListProfilesRequest.user_ids": _ids(limits.LISTED_ITEMS),
    "FormGroupsRequest.user_ids": _ids(limits.USERS_TO_GROUP),
    "LookUpUsersRequest.user_ids": _ids(limits.PAGE_SIZE),
    "SearchUsersRequest.search": check_text,
    "SearchUsersRequest.page_size": partial(check_range, most=limits.USER_MATCHES),
    "ListGroupsRequest.user_id": _optional(check_id),
    "SendFeedbackRequest.user_id": _optional(check_id),
    "PutChoiceRequest.plan_number": _anything,  # The answer knows how many it has.
    "ListOutcomesRequest.group_by": _each(partial(_field_name, Cell._fields)),
    "ListOutcomesRequest.labels": _each(_optional(check_id), limits.PAGE_SIZE),
    "ListOutcomesRequest.first_day": _optional(check_day),
    "ListOutcomesRequest.last_day": _optional(check_day),
}

_TOGETHER: dict[str, Check] = {
    "RecommendRequest": lambda at, request: checks.check_members(
        at[:-1], request.member_ids, request.group_id
    ),
    "BatchRecommendRequest": _batch,
    "PlanRequest": plan_rules.check_plan,
    "Stop": plan_rules.check_stop,
    "PutItemsRequest": _item_write,
    "PutProfilesRequest": lambda at, request: _update("profiles", request),
    "Constraints": _constraints,
    "PredictRequest": lambda at, request: _parallel(at, request, "item_ids"),
    "DeleteRatingsRequest": lambda at, request: _parallel(at, request, "item_ids"),
    "ListAnswersRequest": _one_of("user_id", "group_id"),
    "PutChoiceRequest": _one_of("item_id", "plan_number"),
    "SendFeedbackRequest": _not_empty("verdict"),
    "WithdrawFeedbackRequest": _not_empty("member_ids"),
    "GetTopicMixRequest": _one_of("item_id", "user_id"),
    "SearchItemsRequest": _not_empty("search"),
    "ImportRatingsRequest": _one_of("columns"),
    "DeleteVisitRequest": _one_of("visit"),
    "FormGroupsRequest": _not_empty("user_ids"),
    "PutGroupRequest": _one_of("group"),
    "Group": _not_empty("member_ids"),
    "ChangeMembersRequest": _member_change,
    "SearchUsersRequest": _not_empty("search"),
    "MergeUserRequest": _merge,
}
