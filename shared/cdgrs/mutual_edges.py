"""What a mutual edge of declared trust stands for."""

from collections.abc import Sequence

from cdgrs.v1.trust_service_pb2 import TrustEdge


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
