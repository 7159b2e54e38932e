"""The client's methods for TrustService."""

from collections.abc import Iterable, Iterator
from functools import partial

from cdgrs import limits
from cdgrs.client.arguments import new_request_id
from cdgrs.client.frame_calls import frame_written
from cdgrs.client.frame_rows import messages
from cdgrs.client.frames import Frame, is_frame
from cdgrs.client.parts import all_pages
from cdgrs.client.stubs import Methods, streaming, unary
from cdgrs.mutual_edges import with_reverses
from cdgrs.v1 import trust_service_pb2 as pb

Edge = pb.TrustEdge | tuple[str, str] | tuple[str, str, float]


class TrustMethods(Methods):
    """Follows and, with `mutual`, friendships."""

    @unary
    def put_trust(self, edges: Frame | Iterable[Edge], *, mutual: bool = False) -> pb.PutTrustResponse:
        """Store edges, unless one is invalid. Each is a TrustEdge or (truster_id, trustee_id[, weight])."""
        if is_frame(edges):
            # Left to the gateway, a reverse in a later call would replace an edge of an earlier one.
            rows = messages(edges, pb.TrustEdge)
            send = partial(self._put_trust, False)
            return self._connection.complete(frame_written(send, with_reverses(rows) if mutual else rows))
        return self._put_trust(mutual, edges)

    def _put_trust(self, mutual: bool, edges: Iterable[Edge]) -> pb.PutTrustResponse:
        request = pb.PutTrustRequest(edges=map(_message, edges), mutual=mutual, request_id=new_request_id())
        return self.stubs.trust.PutTrust(request)

    @unary
    def delete_trust(
        self, truster_id: str, trustee_id: str, *, mutual: bool = False
    ) -> pb.DeleteTrustResponse:
        """Remove an edge, if it exists."""
        request = pb.DeleteTrustRequest(
            truster_id=truster_id, trustee_id=trustee_id, mutual=mutual, request_id=new_request_id()
        )
        return self.stubs.trust.DeleteTrust(request)

    @unary
    def list_trust(self, user_id: str, *, incoming: bool = False) -> pb.ListTrustResponse:
        """Return all the edges from a user, or all those to them."""
        request = pb.ListTrustRequest(user_id=user_id, incoming=incoming, page_size=limits.PAGE_SIZE)
        return self._connection.complete(all_pages(self.stubs.trust.ListTrust, request))

    @streaming
    def export_trust(self) -> Iterator[pb.ExportTrustResponse]:
        """Stream every edge."""
        return self.stubs.trust.ExportTrust(pb.ExportTrustRequest())


def _message(edge: Edge) -> pb.TrustEdge:
    if isinstance(edge, pb.TrustEdge):
        return edge
    return pb.TrustEdge(truster_id=edge[0], trustee_id=edge[1], weight=edge[2] if len(edge) > 2 else None)
