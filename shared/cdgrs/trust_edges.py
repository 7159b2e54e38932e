"""What makes an edge of declared trust valid."""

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
