"""Visits as rows of a table."""

from datetime import datetime
from typing import Any

from cdgrs.checks import check_visit
from cdgrs.v1.rating_service_pb2 import Visit
from cdgrs_cli.files.cells import split_list
from cdgrs_cli.files.fields import Fields, Row, parse_field
from cdgrs_cli.files.headers import Layout

COLUMNS = {"domain": str, "member_ids": list, "item_id": str, "timestamp": datetime, "visit_id": str}
LAYOUT = Layout(("item_id",), ("member_ids", "group_id", "domain", "timestamp", "visit_id"))


def read_visit(fields: Fields, row: Row) -> tuple[str, Visit]:
    """Return a row's domain and its checked visit. Its group counts only if it lists no members."""
    members = parse_field("member_ids", split_list, row.get("member_ids", ""))
    visit = Visit(
        member_ids=members,
        group_id="" if members else row.get("group_id", ""),
        item_id=row["item_id"],
        visit_id=row.get("visit_id", ""),
    )
    if micros := fields.micros(row.get("timestamp", "")):
        visit.timestamp.FromMicroseconds(micros)
    check_visit("", visit)
    return fields.domain(row.get("domain", "")), visit


def visit_row(domain: str, visit: Visit) -> tuple[Any, ...]:
    """Return a visit's values, in the order of COLUMNS."""
    return domain, list(visit.member_ids), visit.item_id, visit.timestamp.ToMicroseconds(), visit.visit_id
