"""What makes an edge of declared trust valid, and what a mutual one stands for."""

from collections.abc import Sequence

from cdgrs.checks import check_id, check_range, quote
from cdgrs.errors import invalid
from cdgrs.v1.trust_service_pb2 import TrustEdge


def check_edge(field: str, edge: TrustEdge) -> None:
    at = f"{field}." if field else ""
    check_id(at + "truster_id", edge.truster_id)
    check_id(at + "trustee_id", edge.trustee_id)
    if edge.truster_id == edge.trustee_id:
        raise invalid(at + "trustee_id", f"{quote(edge.trustee_id)} is the truster too")
    check_range(at + "weight", edge.weight, most=1)


def weight_of(edge: TrustEdge) -> float:
    return edge.weight if edge.HasField("weight") else 1.0


def with_reverses(edges: Sequence[TrustEdge]) -> list[TrustEdge]:
    """Return the edges, then the reverse of each. A reverse that is among them keeps its own weight."""
    given = {(edge.truster_id, edge.trustee_id) for edge in edges}
    reverses = (
        TrustEdge(truster_id=edge.trustee_id, trustee_id=edge.truster_id, weight=weight_of(edge))
        for edge in edges
        if (edge.trustee_id, edge.truster_id) not in given
    )
    return [*edges, *reverses]
