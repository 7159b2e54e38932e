"""What the aggregator keeps in Redis: the last refresh, feedback, and erasures since that refresh."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from cdgrs.advice import NO_KEYS
from cdgrs.keys import key_of
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change, Journal, Record
from cdgrs.storage.packing import pack, unpack
from cdgrs.storage.store import Store
from cdgrs_aggregator.feedback import Credit, Verdict, count_credit
from cdgrs_aggregator.generation import Generation

_REFRESH, _FEEDBACK, _ERASED = "refresh", "feedback", "erased"
USER_KINDS = (_FEEDBACK,)


@dataclass(frozen=True)
class RefreshRecord:
    """The last good refresh and the latest attempt. Its stored form is this class, packed."""

    generation: int = 0
    attempt: int = 0
    finished: float = 0.0
    seconds: float = 0.0
    error: str = ""
    domain_changes: dict[str, int] = field(default_factory=dict)
    feedback_mark: int = 0


class AggregatorState:
    """A replica's copy of the store."""

    def __init__(self, store: Store) -> None:
        self.refresh = RefreshRecord()
        self.generation = Generation()
        self.verdicts: dict[int, dict[str, Verdict]] = {}
        self.user_ids: dict[int, str] = {}
        self.credit: dict[int, Credit] = {}
        self.feedback_mark = 0  # The time of the newest verdict.
        self.erased = NO_KEYS
        self._erased: set[int] = set()
        self._store = store

    def take(self, records: list[Record]) -> None:
        for record in records:
            if record.kind == _REFRESH and record.fields:
                self.refresh = unpack(RefreshRecord, record.payloads()["record"])
            elif record.kind == _FEEDBACK:
                self._take_feedback(record)
            elif record.kind == _ERASED:
                self._erased = {int(key, 16) for key in record.fields}

    async def settle(self) -> None:
        if self.refresh.generation != self.generation.number:
            self.generation = unpack(Generation, await self._store.get_blob(_blob(self.refresh.generation)))
        self.erased = np.array(sorted(self._erased), np.uint64)

    def _take_feedback(self, record: Record) -> None:
        for table in (self.verdicts, self.user_ids, self.credit):
            table.pop(record.key, None)
        if record.fields:
            times = [int.from_bytes(value[:8], "little") for value in record.values]
            oldest_first = sorted(zip(times, record.payloads().items(), strict=True))
            verdicts = {name: unpack(Verdict, value) for _, (name, value) in oldest_first}
            self.verdicts[record.key], self.user_ids[record.key] = verdicts, record.name
            self.credit[record.key] = count_credit(verdicts.values())
            self.feedback_mark = max(self.feedback_mark, *times)


class AggregatorStore:
    """Writes to the store, and follows it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._journal = Journal(store, (_REFRESH, _FEEDBACK, _ERASED))
        self.follower = Follower(self._journal, lambda: AggregatorState(store))

    async def put_verdicts(self, verdicts: Mapping[str, Verdict]) -> None:
        """Store each user's verdict, in place of their earlier one on the same item of the same answer."""
        await self._journal.write(
            _verdict_change(user_id, [verdict]) for user_id, verdict in verdicts.items()
        )

    async def forget(self, user_id: str) -> None:
        """Remove a user's feedback and their part in others', and mask their trust until the next refresh."""
        key, state = key_of(user_id), await self.follower.current()
        changes = [Change(_FEEDBACK, user_id, drop=True), Change(_ERASED, "keys", [f"{key:x}"], [NOW])]
        for giver, verdicts in state.verdicts.items():
            backed = [verdict for verdict in verdicts.values() if key in verdict.backers]
            if backed:
                kept = [dataclasses.replace(v, backers=[b for b in v.backers if b != key]) for v in backed]
                changes.append(_verdict_change(state.user_ids[giver], kept))
        await self._journal.write(changes)

    async def put_refresh(self, record: RefreshRecord, erased: Iterable[int] = ()) -> None:
        """Record an attempt or its result, and drop the masks of erased users whom that result is without."""
        unmask = Change(_ERASED, "keys", remove=[f"{key:x}" for key in erased])
        await self._journal.write(
            [Change(_REFRESH, "last", ["record"], [NOW + pack(record)], counted=False), unmask]
        )

    async def put_generation(self, number: int, packed: bytes) -> None:
        await self.store.put_blob(_blob(number), packed)

    async def drop_generation(self, number: int) -> None:
        await self.store.drop_blob(_blob(number))


def verdict_name(answer_id: str, item_id: str) -> str:
    return f"{answer_id}\n{item_id}"


def _verdict_change(user_id: str, verdicts: list[Verdict]) -> Change:
    names = [verdict_name(verdict.answer_id, verdict.item_id) for verdict in verdicts]
    return Change(_FEEDBACK, user_id, names, [NOW + pack(verdict) for verdict in verdicts])


def _blob(generation: int) -> str:
    return f"trust:{generation}"
