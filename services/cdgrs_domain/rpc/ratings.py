"""RatingService for one domain."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from itertools import compress, islice

import numpy as np

from cdgrs.errors import invalid
from cdgrs.runtime.pacing import by_size
from cdgrs.storage.bulk import CatchUp
from cdgrs.v1 import rating_service_pb2 as pb
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs.visit_ids import described_id, given_micros, new_id
from cdgrs_domain.data.storage.store import Rows
from cdgrs_domain.data.storage.visit_order import visits_in_order
from cdgrs_domain.rpc.rating_pages import rating_page
from cdgrs_domain.serving.store import ServingStore

_ROWS_A_MESSAGE = 5_000
_VISITS_A_MESSAGE = 100


class RatingServicer:
    def __init__(self, store: ServingStore) -> None:
        self._store = store

    async def PutRatings(self, request: pb.PutRatingsRequest) -> pb.PutRatingsResponse:
        rows = await by_size(request.ByteSize(), partial(_rating_rows, request.ratings))
        counts = await self._put(rows, "ratings[{}].rating", request.request_id, self._store.current)
        return pb.PutRatingsResponse(counts=counts)

    async def ImportRatings(
        self, requests: AsyncIterator[pb.ImportRatingsRequest]
    ) -> AsyncIterator[pb.ImportRatingsResponse]:
        async for request in requests:
            columns = request.columns
            ratings = np.array(columns.ratings)
            micros = np.array(columns.timestamp_micros or np.zeros(len(ratings)), np.int64)
            rows = Rows(columns.user_ids[:], columns.item_ids[:], ratings, micros)
            # Catching up after every part would rebuild the matrix each time, even when nobody asks.
            counts = await self._put(
                rows, "columns.ratings[{}]", request.request_id, self._store.follower.give_way
            )
            yield pb.ImportRatingsResponse(counts=counts)

    async def DeleteRating(self, request: pb.DeleteRatingRequest) -> pb.DeleteRatingResponse:
        await self._store.delete_row([request.user_id], request.item_id, "", request.request_id)
        return pb.DeleteRatingResponse()

    async def DeleteRatings(self, request: pb.DeleteRatingsRequest) -> pb.DeleteRatingsResponse:
        pairs = zip(request.user_ids, request.item_ids, strict=True)
        await self._store.delete_ratings(pairs, request.request_id, self._store.current)
        return pb.DeleteRatingsResponse()

    async def ListRatings(self, request: pb.ListRatingsRequest) -> pb.ListRatingsResponse:
        return await rating_page(request, await self._store.rows_of(request.user_id))

    async def ExportRatings(
        self, request: pb.ExportRatingsRequest
    ) -> AsyncIterator[pb.ExportRatingsResponse]:
        async for rows in self._store.all_rows():
            for start in range(0, len(rows.ratings), _ROWS_A_MESSAGE):
                part = slice(start, start + _ROWS_A_MESSAGE)
                rated = ~np.isnan(rows.ratings[part])
                columns = pb.RatingColumns(
                    user_ids=list(compress(rows.user_ids[part], rated.tolist())),
                    item_ids=list(compress(rows.item_ids[part], rated.tolist())),
                    ratings=rows.ratings[part][rated].tolist(),
                    timestamp_micros=rows.micros[part][rated].tolist(),
                )
                yield pb.ExportRatingsResponse(columns=columns)

    async def PutVisits(self, request: pb.PutVisitsRequest) -> pb.PutVisitsResponse:
        rows = await by_size(request.ByteSize(), partial(_visit_rows, request))
        counts = await self._store.put_rows(rows, request.request_id, self._store.current)
        return pb.PutVisitsResponse(counts=WriteCounts(**counts._asdict()))

    async def DeleteVisit(self, request: pb.DeleteVisitRequest) -> pb.DeleteVisitResponse:
        visit = request.visit
        is_one = visit.visit_id or visit.HasField("timestamp")
        delete = self._store.delete_row if is_one else self._store.delete_visits
        await delete(
            _members(visit), visit.item_id, visit.visit_id or described_id(visit), request.request_id
        )
        return pb.DeleteVisitResponse()

    async def ExportVisits(self, request: pb.ExportVisitsRequest) -> AsyncIterator[pb.ExportVisitsResponse]:
        visits = await visits_in_order(self._store.all_rows())
        while some := list(islice(visits, _VISITS_A_MESSAGE)):
            response = pb.ExportVisitsResponse()
            for micros, item_id, visit_id, members in some:
                visit = response.visits.add(member_ids=members, item_id=item_id, visit_id=visit_id)
                visit.timestamp.FromMicroseconds(micros)
            yield response

    async def _put(self, rows: Rows, field: str, request_id: str, catch_up: CatchUp) -> WriteCounts:
        scale = await self._store.scale()
        if len(wrong := np.flatnonzero(~((rows.ratings >= scale.low) & (rows.ratings <= scale.high)))):
            raise invalid(field.format(wrong[0]), f"{rows.ratings[wrong[0]]:g} is outside the scale {scale}")
        return WriteCounts(**(await self._store.put_rows(rows, request_id, catch_up))._asdict())


def _rating_rows(ratings: Sequence[pb.Rating]) -> Rows:
    return Rows(
        [rating.user_id for rating in ratings],
        [rating.item_id for rating in ratings],
        np.array([rating.rating for rating in ratings]),
        np.array([given_micros(rating) for rating in ratings], np.int64),
    )


def _visit_rows(request: pb.PutVisitsRequest) -> Rows:
    visits = [
        (_members(visit), visit.item_id, given_micros(visit), new_id(visit, request.request_id))
        for visit in request.visits
    ]
    return Rows(
        [member for members, *_ in visits for member in members],
        [item_id for members, item_id, _, _ in visits for _ in members],
        np.full(sum(len(members) for members, *_ in visits), np.nan),
        np.array([micros for members, _, micros, _ in visits for _ in members], np.int64),
        [visit_id for members, *_, visit_id in visits for _ in members],
    )


def _members(visit: pb.Visit) -> Sequence[str]:
    return sorted(set(visit.member_ids))
