"""The client's methods for RatingService."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial

from google.protobuf.timestamp_pb2 import Timestamp

from cdgrs.client.arguments import Names, listed, new_request_id
from cdgrs.client.frame_calls import RatingImport, frame_written
from cdgrs.client.frame_rows import messages, users_and_items
from cdgrs.client.frames import Frame, is_frame
from cdgrs.client.parts import all_pages, all_written
from cdgrs.client.stubs import Methods, streaming, unary
from cdgrs.v1 import rating_service_pb2 as pb


class RatingMethods(Methods):
    """Ratings and visits. A timestamp without a zone is in UTC; a missing one means now."""

    @unary
    def rate(
        self, domain: str, user_id: str, item_id: str, rating: float, *, timestamp: datetime | None = None
    ) -> pb.PutRatingsResponse:
        """Store one rating."""
        row = pb.Rating(user_id=user_id, item_id=item_id, rating=rating, timestamp=_stamp(timestamp))
        return self._put_ratings(domain, [row])

    @unary
    def put_ratings(
        self, domain: str, ratings: Frame | Iterable[pb.Rating | tuple[str, str, float]]
    ) -> pb.PutRatingsResponse:
        """Store ratings, unless one is invalid. Each is a Rating or (user_id, item_id, rating)."""
        if is_frame(ratings):
            send = partial(self._put_ratings, domain)
            return self._connection.complete(frame_written(send, messages(ratings, pb.Rating, domain)))
        rows = [
            row if isinstance(row, pb.Rating) else pb.Rating(user_id=row[0], item_id=row[1], rating=row[2])
            for row in ratings
        ]
        return self._put_ratings(domain, rows)

    def _put_ratings(self, domain: str, rows: Iterable[pb.Rating]) -> pb.PutRatingsResponse:
        request = pb.PutRatingsRequest(domain=domain, ratings=rows, request_id=new_request_id())
        return self.stubs.rating.PutRatings(request)

    @unary
    def delete_rating(self, domain: str, user_id: str, item_id: str) -> pb.DeleteRatingResponse:
        """Remove one rating, if it exists."""
        request = pb.DeleteRatingRequest(
            domain=domain, user_id=user_id, item_id=item_id, request_id=new_request_id()
        )
        return self.stubs.rating.DeleteRating(request)

    @unary
    def delete_ratings(
        self, domain: str, pairs: Frame | Iterable[tuple[str, str]]
    ) -> pb.DeleteRatingsResponse:
        """Remove the rating of each (user_id, item_id) that has one."""
        if is_frame(pairs):
            pairs = zip(*users_and_items(pairs, domain), strict=True)
        request = pb.DeleteRatingsRequest(domain=domain, request_id=new_request_id())
        for user_id, item_id in pairs:
            request.user_ids.append(user_id)
            request.item_ids.append(item_id)
        return self.stubs.rating.DeleteRatings(request)

    @unary
    def list_ratings(self, domain: str, user_id: str) -> pb.ListRatingsResponse:
        """Return what one user has rated and visited in a domain."""
        request = pb.ListRatingsRequest(domain=domain, user_id=user_id)
        return self._connection.complete(all_pages(self.stubs.rating.ListRatings, request))

    @streaming
    def import_ratings(
        self, domain: str, batches: Frame | Iterable[Frame | pb.RatingColumns]
    ) -> Iterator[pb.ImportRatingsResponse]:
        """Store batches as the result is read. Each response says that one batch is safe on disk."""
        upload = RatingImport(domain, batches)
        replies = self.stubs.rating.ImportRatings(
            pb.ImportRatingsRequest(domain=domain, columns=batch, request_id=new_request_id())
            for batch in upload
        )
        return self._connection.watch(replies, upload.end)

    @streaming
    def export_ratings(self, domain: str) -> Iterator[pb.ExportRatingsResponse]:
        """Stream every rating of a domain."""
        return self.stubs.rating.ExportRatings(pb.ExportRatingsRequest(domain=domain))

    @unary
    def visit(
        self,
        domain: str,
        member_ids: Names,
        item_id: str,
        *,
        group_id: str = "",
        timestamp: datetime | None = None,
        visit_id: str = "",
    ) -> pb.PutVisitsResponse:
        """Record that people went somewhere. For a saved group, give `group_id` and no members."""
        visit = pb.Visit(
            member_ids=listed(member_ids),
            item_id=item_id,
            group_id=group_id,
            timestamp=_stamp(timestamp),
            visit_id=visit_id,
        )
        return self._put_visits(domain, [visit])

    @unary
    def put_visits(self, domain: str, visits: Frame | Iterable[pb.Visit]) -> pb.PutVisitsResponse:
        """Store visits, in several calls if they have more members in all than one takes."""
        send = partial(self._put_visits, domain)
        if is_frame(visits):
            return self._connection.complete(frame_written(send, messages(visits, pb.Visit, domain)))
        return self._connection.complete(all_written(send, list(visits)))

    def _put_visits(self, domain: str, visits: Iterable[pb.Visit]) -> pb.PutVisitsResponse:
        return self.stubs.rating.PutVisits(
            pb.PutVisitsRequest(domain=domain, visits=visits, request_id=new_request_id())
        )

    @unary
    def delete_visit(self, domain: str, visit: pb.Visit) -> pb.DeleteVisitResponse:
        """Remove a visit, as it was stored or listed, from the members that it names."""
        return self.stubs.rating.DeleteVisit(
            pb.DeleteVisitRequest(domain=domain, visit=visit, request_id=new_request_id())
        )

    @streaming
    def export_visits(self, domain: str) -> Iterator[pb.ExportVisitsResponse]:
        """Stream every visit of a domain."""
        return self.stubs.rating.ExportVisits(pb.ExportVisitsRequest(domain=domain))


def _stamp(moment: datetime | None) -> Timestamp | None:
    if moment is None:
        return None
    stamp = Timestamp()
    stamp.FromDatetime(moment)
    return stamp
