"""Profiles as rows of a table. What holds in one domain has a column such as `hotels.budget`."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from cdgrs.checks import check_profile, check_range, quote
from cdgrs.v1.profile_service_pb2 import DomainPreferences, Profile
from cdgrs_cli.files.cells import Ambiguous, split_tags
from cdgrs_cli.files.fields import Fields, Row, parse_field
from cdgrs_cli.files.headers import Layout
from cdgrs_cli.files.sheets import as_text

_TEXTS = ("user_id", "name", "gender", "companion", "locality")
_TAGS = ("liked_tags", "disliked_tags", "required_tags")


def columns(domains: Sequence[str]) -> dict[str, type]:
    """Return the columns of a cluster's profiles."""
    tags = dict.fromkeys(_TAGS, list)
    general = {
        **dict.fromkeys(_TEXTS, str),
        "birth_year": float,
        "latitude": float,
        "longitude": float,
        **tags,
    }
    specific = {
        f"{domain}.{name}": kind for domain in domains for name, kind in {"budget": float, **tags}.items()
    }
    return {**general, **specific, "attributes": str}


def layout(domains: Sequence[str]) -> Layout:
    """Return the fields that a file may have: those, and a `budget` for the domain of the option."""
    return Layout(("user_id",), (*list(columns(domains))[1:], "position", "budget"), key="user_id")


def read_profile(fields: Fields, domains: Sequence[str], row: Row) -> tuple[str, Profile]:
    """Return a row's checked profile, which belongs to no domain."""
    year = fields.number("birth_year", row.get("birth_year"), large=True)
    if year is not None:
        check_range("birth_year", year, 0, 9999)
    details: dict[str, Any] = {name: row.get(name) for name in _TEXTS} | _tags(row, "")
    profile = Profile(
        **details,
        birth_year=None if year is None else int(year),
        home=fields.position(row),
        attributes=parse_field("attributes", _attributes, row.get("attributes") or "{}"),
    )
    for domain in domains:
        budget = fields.number(f"{domain}.budget", row.get(f"{domain}.budget"), large=True)
        wants = DomainPreferences(budget=budget, **_tags(row, f"{domain}."))
        if wants.ByteSize():
            profile.domains[domain].CopyFrom(wants)
    if (budget := fields.number("budget", row.get("budget"), large=True)) is not None:
        if not (owner := _budget_domain(fields, domains)):
            raise Ambiguous("budget: say which domain it is for with --domain")
        profile.domains[owner].budget = budget
    check_profile("", profile, domains)
    return "", profile


def given_fields(fields: Fields, domains: Sequence[str], found: Collection[str]) -> list[str]:
    """Return the fields of a profile that a row with these columns sets."""
    names = set()
    for column in found:
        if column in ("latitude", "longitude", "position"):
            names.add("home")
        elif column != "budget":
            names.add(f"domains.{column}" if "." in column else column)
        elif domain := _budget_domain(fields, domains):
            names.add(f"domains.{domain}.budget")
    return sorted(names)


def _budget_domain(fields: Fields, domains: Sequence[str]) -> str | None:
    return fields.table.options.domain or (domains[0] if len(domains) == 1 else None)


def _tags(row: Row, prefix: str) -> dict[str, Any]:
    return {name: parse_field(prefix + name, split_tags, row.get(prefix + name, "")) for name in _TAGS}


def _attributes(text: str) -> dict[str, str]:
    try:
        return {name: as_text(value) for name, value in json.loads(text).items()}
    except (ValueError, AttributeError, RecursionError):
        raise ValueError(f"{quote(text)} is not a JSON object") from None


def profile_row(domains: Sequence[str], profile: Profile) -> tuple[Any, ...]:
    """Return a profile's values, in the order of `columns`."""
    row = [getattr(profile, name) for name in _TEXTS]
    row.append(float(profile.birth_year) if profile.HasField("birth_year") else None)
    row += [profile.home.latitude, profile.home.longitude] if profile.HasField("home") else [None, None]
    row += [list(getattr(profile, name)) for name in _TAGS]
    for domain in domains:
        wants = profile.domains.get(domain, DomainPreferences())
        row.append(wants.budget if wants.HasField("budget") else None)
        row += [list(getattr(wants, name)) for name in _TAGS]
    attributes = dict(profile.attributes)
    return *row, json.dumps(attributes, ensure_ascii=False, sort_keys=True) if attributes else ""
