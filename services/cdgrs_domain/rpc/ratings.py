"""RatingService for one domain."""

from collections.abc import AsyncIterator, Sequence
from itertools import compress

import numpy as np

from cdgrs.errors import invalid
from cdgrs.v1 import rating_service_pb2 as pb
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs.visit_ids import described_id, given_micros, new_id
from cdgrs_domain.data.storage.store import Rows
from cdgrs_domain.serving.store import ServingStore

_ROWS_A_MESSAGE = 5_000
_VISITS_A_MESSAGE = 100


class RatingServicer:
    def __init__(self, store: ServingStore) -> None:
        self._store = store

    async def PutRatings(self, request: pb.PutRatingsRequest) -> pb.PutRatingsResponse:
        ratings = request.ratings
        rows = Rows(
            [rating.user_id for rating in ratings],
            [rating.item_id for rating in ratings],
            np.array([rating.rating for rating in ratings]),
            np.array([given_micros(rating) for rating in ratings], np.int64),
        )
        return pb.PutRatingsResponse(counts=await self._put(rows, "ratings[{}].rating", request.request_id))

    async def ImportRatings(
        self, requests: AsyncIterator[pb.ImportRatingsRequest]
    ) -> AsyncIterator[pb.ImportRatingsResponse]:
        async for request in requests:
            columns = request.columns
            ratings = np.array(columns.ratings)
            micros = np.array(columns.timestamp_micros or np.zeros(len(ratings)), np.int64)
            rows = Rows(columns.user_ids[:], columns.item_ids[:], ratings, micros)
            yield pb.ImportRatingsResponse(
                counts=await self._put(rows, "columns.ratings[{}]", request.request_id)
            )

    async def DeleteRating(self, request: pb.DeleteRatingRequest) -> pb.DeleteRatingResponse:
        await self._store.delete_row([request.user_id], request.item_id, "", request.request_id)
        return pb.DeleteRatingResponse()

    async def ListRatings(self, request: pb.ListRatingsRequest) -> pb.ListRatingsResponse:
        rows, response = (
            await self._store.rows_of(request.user_id),
            pb.ListRatingsResponse(domain=request.domain),
        )
        for n, item_id in enumerate(rows.item_ids):
            entry: pb.Visit | pb.Rating
            if np.isnan(rows.ratings[n]):
                entry = response.visits.add(
                    member_ids=[request.user_id], item_id=item_id, visit_id=rows.visit_ids[n]
                )
            else:
                entry = response.ratings.add(user_id=request.user_id, item_id=item_id, rating=rows.ratings[n])
            entry.timestamp.FromMicroseconds(int(rows.micros[n]))
        return response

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
        visits = [(visit, new_id(visit, request.request_id), _members(visit)) for visit in request.visits]
        cells = [(member, visit, visit_id) for visit, visit_id, members in visits for member in members]
        rows = Rows(
            [member for member, _, _ in cells],
            [visit.item_id for _, visit, _ in cells],
            np.full(len(cells), np.nan),
            np.array([given_micros(visit) for _, visit, _ in cells], np.int64),
            [visit_id for _, _, visit_id in cells],
        )
        counts = await self._store.put_rows(rows, request.request_id)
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
        parties: dict[tuple[int, str, str], list[str]] = {}
        async for rows in self._store.all_rows():
            for n in np.flatnonzero(np.isnan(rows.ratings)).tolist():
                parties.setdefault((int(rows.micros[n]), rows.item_ids[n], rows.visit_ids[n]), []).append(
                    rows.user_ids[n]
                )
        ordered = sorted(parties.items())
        for start in range(0, len(ordered), _VISITS_A_MESSAGE):
            response = pb.ExportVisitsResponse()
            for (micros, item_id, visit_id), members in ordered[start : start + _VISITS_A_MESSAGE]:
                visit = response.visits.add(member_ids=sorted(members), item_id=item_id, visit_id=visit_id)
                visit.timestamp.FromMicroseconds(micros)
            yield response

    async def _put(self, rows: Rows, field: str, request_id: str) -> WriteCounts:
        scale = await self._store.scale()
        if len(wrong := np.flatnonzero(~((rows.ratings >= scale.low) & (rows.ratings <= scale.high)))):
            raise invalid(field.format(wrong[0]), f"{rows.ratings[wrong[0]]:g} is outside the scale {scale}")
        return WriteCounts(**(await self._store.put_rows(rows, request_id))._asdict())


def _members(visit: pb.Visit) -> Sequence[str]:
    return sorted(set(visit.member_ids))
