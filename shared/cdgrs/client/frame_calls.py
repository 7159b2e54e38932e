"""A frame of any length, sent in as many calls as it needs. A refusal names its column and row."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from google.protobuf.message import Message

from cdgrs import limits
from cdgrs.client.cells import identifier, micros, number
from cdgrs.client.connection import Calls
from cdgrs.client.frame_rows import column_of
from cdgrs.client.frames import Columns, Frame, is_frame
from cdgrs.client.parts import add_counts, all_written
from cdgrs.errors import CdgrsError
from cdgrs.v1.rating_service_pb2 import RatingColumns

_CALL_BYTES = limits.MESSAGE_BYTES * 3 // 4  # The rest is for each row's framing, and the request's fields.
_IMPORT_ROWS = 5_000  # They fit in a message even with the longest ids.
_ROW_FIELD = re.compile(r"\w+\[(?P<row>\d+)\]\.?(?P<field>.*?): (?P<problem>.*)", re.DOTALL)
_COLUMN_FIELD = re.compile(r"columns\.(?P<field>\w+?)(s|_micros)\[(?P<row>\d+)\]: (?P<problem>.*)", re.DOTALL)


def frame_written(
    send: Callable[[Sequence[Any]], Any], rows: Sequence[Message], most_rows: int = limits.BATCH_ROWS
) -> Calls:
    """Write the rows in order, and add up the counts."""
    replies = []
    sent = 0

    def send_part(part: Sequence[Message]) -> Any:
        nonlocal sent
        sent = position[id(part[0])] if part else 0
        return send(part)

    position = {id(row): number for number, row in enumerate(rows)}
    try:
        for batch in _batches(rows, most_rows):
            replies.append((yield from all_written(send_part, batch)))
    except CdgrsError as error:
        raise _in_frame(error, _ROW_FIELD, sent) from None
    return add_counts(replies)


def _batches(rows: Sequence[Message], most_rows: int) -> Iterator[Sequence[Message]]:
    start = size = 0
    for end, row in enumerate(rows):
        size += row.ByteSize()
        if end > start and (size > _CALL_BYTES or end - start == most_rows):
            yield rows[start:end]
            start, size = end, row.ByteSize()
    yield rows[start:]


class RatingImport:
    """The batches of one import, from frames or RatingColumns. Rows count on from one frame to the next."""

    def __init__(self, domain: str, sources: Frame | Iterable[Frame | RatingColumns]) -> None:
        self._domain = domain
        self._sources: Any = [sources] if is_frame(sources) else sources
        self._first_rows: list[int | None] = []
        self._failure: CdgrsError | None = None

    def __iter__(self) -> Iterator[RatingColumns]:
        """gRPC would swallow an error from here, so it is kept for `end`."""
        first_row = 0
        try:
            for source in self._sources:
                from_frame = is_frame(source)
                for batch in self._split(Columns(source, first_row)) if from_frame else [source]:
                    self._first_rows.append(first_row if from_frame else None)
                    yield batch
                    first_row += len(batch.user_ids)
        except CdgrsError as error:
            self._failure = error

    def _split(self, frame: Columns) -> Iterator[RatingColumns]:
        frame.check_domain(self._domain)
        columns = {
            "user_ids": frame.read("user_id", identifier, required=True),
            "item_ids": frame.read("item_id", identifier, required=True),
            "ratings": frame.read("rating", number, required=True),
            "timestamp_micros": [moment or 0 for moment in frame.read("timestamp", micros)],
        }
        frame.warn_of_unread()
        for start in range(0, frame.height, _IMPORT_ROWS):
            yield RatingColumns(
                **{name: cells[start : start + _IMPORT_ROWS] for name, cells in columns.items()}
            )

    def end(self, stored_batches: int, refusal: CdgrsError | None) -> None:
        """Raise what stopped the import, if anything did."""
        if refusal:
            first_row = self._first_rows[stored_batches] if stored_batches < len(self._first_rows) else None
            raise refusal if first_row is None else _in_frame(refusal, _COLUMN_FIELD, first_row) from None
        if self._failure:
            raise self._failure


def _in_frame(error: CdgrsError, field: re.Pattern[str], first_row: int) -> CdgrsError:
    """Reword the refusal of a call that began at `first_row`, before which all is stored."""
    message = error.message
    if named := field.fullmatch(message):
        column = f"column {column_of(named['field'])}, " if named["field"] else ""
        message = f"{column}row {first_row + int(named['row'])}: {named['problem']}"
    return CdgrsError(
        error.code, f"{message} (the first {first_row} rows are stored)" if first_row else message
    )
