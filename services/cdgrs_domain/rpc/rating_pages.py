"""One user's ratings and visits, a page at a time."""

import math
from bisect import bisect_right

from cdgrs.paging import Room, make_token, read_token
from cdgrs.runtime.pacing import paced
from cdgrs.v1 import rating_service_pb2 as pb
from cdgrs_domain.data.storage.store import Rows


async def rating_page(request: pb.ListRatingsRequest, rows: Rows) -> pb.ListRatingsResponse:
    """Return the rows after the token's, as many as a reply holds. They are in order of item, then visit."""
    user_id, listing = request.user_id, f"ratings {request.domain}\n{request.user_id}".encode()

    def place(row: int) -> list[str]:
        return [rows.item_ids[row], rows.visit_ids[row] if rows.visit_ids else ""]

    after = read_token("page_token", listing, request.page_token) if request.page_token else []
    response, room, every_row = (
        pb.ListRatingsResponse(domain=request.domain),
        Room(),
        range(len(rows.item_ids)),
    )
    async for row in paced(every_row[bisect_right(every_row, after, key=place) :]):
        (item_id, visit_id), is_visit = place(row), math.isnan(rows.ratings[row])
        entry = (
            response.visits.add(member_ids=[user_id], item_id=item_id, visit_id=visit_id)
            if is_visit
            else response.ratings.add(user_id=user_id, item_id=item_id, rating=rows.ratings[row])
        )
        entry.timestamp.FromMicroseconds(int(rows.micros[row]))
        if not room.take(entry.ByteSize()):
            del (response.visits if is_visit else response.ratings)[-1]
            response.next_page_token = make_token(listing, place(row - 1))
            break
    return response
