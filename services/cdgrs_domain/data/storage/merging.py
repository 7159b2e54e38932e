"""Giving one user's ratings and visits to another."""

from cdgrs.storage.journal import Counts, Journal
from cdgrs.storage.moving import Cell, move_cells
from cdgrs.visit_ids import handed_over
from cdgrs_domain.data.storage import layout


async def move_history(journal: Journal, from_id: str, into_id: str) -> Counts:
    def route(cell: Cell) -> Cell:
        item_id, mark, visit_id = cell.field.partition(layout.VISIT_MARK)
        if visit_id:
            visit_id = handed_over(from_id, into_id, item_id, visit_id, int.from_bytes(cell.time, "little"))
        return cell._replace(name=into_id, field=item_id + mark + visit_id)

    return await move_cells(journal, layout.USER, [from_id], route)
