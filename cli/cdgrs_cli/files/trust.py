"""Declared trust as rows of a table."""

from collections import Counter
from typing import Any

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import invalid
from cdgrs.mutual_edges import with_reverses
from cdgrs.trust_edges import check_edge
from cdgrs.v1.trust_service_pb2 import TrustEdge
from cdgrs_cli.files.fields import Fields, Row
from cdgrs_cli.files.headers import Layout
from cdgrs_cli.files.table import Table

COLUMNS = {"truster_id": str, "trustee_id": str, "weight": float}
LAYOUT = Layout(("truster_id", "trustee_id"), ("weight",), usual=("weight",))


def read_edges(table: Table, mutual: bool = False) -> list[TrustEdge]:
    """Return a table's checked edges, with their reverses if they are mutual."""
    fields = Fields(table, None, needs_domain=False)

    def read(row: Row) -> TrustEdge:
        weight = fields.number("weight", row.get("weight"))
        edge = TrustEdge(truster_id=row["truster_id"], trustee_id=row["trustee_id"], weight=weight)
        check_edge("", edge)
        return edge

    edges = with_reverses(fields.read_rows(read)) if mutual else fields.read_rows(read)
    pairs = {(edge.truster_id, edge.trustee_id) for edge in edges}
    for user_id, count in Counter(truster_id for truster_id, _ in pairs).most_common(1):
        if count > limits.TRUSTEES:
            problem = f"{quote(user_id)} trusts {count} users, more than the limit of {limits.TRUSTEES}"
            raise invalid(table.name, problem)
    return edges


def edge_row(edge: TrustEdge) -> tuple[Any, ...]:
    """Return an edge's values, in the order of COLUMNS."""
    return edge.truster_id, edge.trustee_id, edge.weight
