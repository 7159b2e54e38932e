"""What the aggregator keeps in Redis: declared trust, feedback, the last refresh, and erasures since."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import msgpack
import numpy as np

from cdgrs.keys import key_of
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change, Head, Journal, Overtaken, Record, Version, read_slot
from cdgrs.storage.packing import pack, unpack
from cdgrs.storage.results import StoredResult
from cdgrs.storage.store import Store
from cdgrs.user_context import NO_KEYS
from cdgrs.user_index import UserIndex
from cdgrs_aggregator.declared_store import DECLARED, erasure, take_declared
from cdgrs_aggregator.trust.declared import DeclaredTrust, TrustMark
from cdgrs_aggregator.trust.feedback import Credit, Place, Verdict, count_credit
from cdgrs_aggregator.trust.generation import Generation
from cdgrs_aggregator.verdict_counts import RETIRED, RetiredCount, retiring
from cdgrs_aggregator.verdicts import FEEDBACK, UserVerdicts

log = logging.getLogger(__name__)

_REFRESH, _ERASED = "refresh", "erased"
_MERGED = b"merged"  # The mask of a user who was merged into another. That of an erased one is empty.
_WITHDRAWAL = "withdrawal"  # One record, with the time when a verdict was last withdrawn.
USER_KINDS, DERIVED_KINDS = (FEEDBACK, DECLARED), (_REFRESH, _ERASED, _WITHDRAWAL)
STORED_GENERATION = StoredResult("trust", Generation, version=2)
_WITHDRAWAL_MARK = Change(_WITHDRAWAL, "last", ["time"], [NOW], counted=False, even_if_full=True)

Retiring = tuple[list[Change], list[tuple[Verdict, Version]]]
"""Changes, and the verdicts that they remove though nobody took them back."""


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
    trust_mark: TrustMark = field(default_factory=TrustMark)

    def left_out(self, domain: str) -> bool:
        """Say whether there has been a refresh, and this domain got no fit from it."""
        return self.generation > 0 and domain not in self.domain_changes


class AggregatorState:
    """A replica's copy of the store."""

    def __init__(self, store: Store) -> None:
        self.refresh = RefreshRecord()
        self.generation = Generation()
        self.verdicts: dict[int, UserVerdicts] = {}
        self.giver_index = UserIndex()
        self.credit: dict[int, Credit] = {}
        self.retired: dict[str, RetiredCount] = {}
        self.feedback_mark = 0  # The time of the newest verdict or withdrawal.
        self.declared = DeclaredTrust()
        self.erased = NO_KEYS
        self.erased_at: dict[int, bytes] = {}
        self._store = store
        self._last_read = 0

    def take(self, records: list[Record]) -> None:
        for record in records:
            if record.kind == _REFRESH and record.fields:
                self.refresh = _read_refresh(record)
            elif record.kind == FEEDBACK:
                self._take_feedback(record)
            elif record.kind == _WITHDRAWAL and record.fields:
                self.feedback_mark = max(self.feedback_mark, int.from_bytes(record.values[0], "little"))
            elif record.kind == RETIRED and record.fields:
                self.retired[record.name] = RetiredCount.of(record)
            elif record.kind == DECLARED:
                take_declared(self.declared, record)
            elif record.kind == _ERASED:
                self.erased_at = {
                    int(key, 16): when for key, when in zip(record.fields, record.values, strict=True)
                }

    async def settle(self) -> None:
        """Without a generation that it can read, it answers as before a first refresh."""
        if (number := self.refresh.generation) != self._last_read:
            self.generation = await STORED_GENERATION.get(self._store, number) or Generation()
            self._last_read = number
        self.erased = np.array(sorted(self.erased_at), np.uint64)

    @property
    def has_erasures(self) -> bool:
        """Say whether any of `erased` asked to be. The others were merged, which is no reason to hurry."""
        return any(value[len(NOW) :] != _MERGED for value in self.erased_at.values())

    def verdicts_of(self, user_id: str) -> UserVerdicts:
        return self.verdicts.get(key_of(user_id)) or UserVerdicts(user_id)

    def _take_feedback(self, record: Record) -> None:
        if not record.fields and record.key in self.verdicts:
            self.giver_index.remove(self.verdicts[record.key].user_id)
        for table in (self.verdicts, self.credit):
            table.pop(record.key, None)
        if record.fields:
            verdicts = self.verdicts[record.key] = UserVerdicts(record.name, record)
            self.giver_index.put(record.name)
            self.credit[record.key] = count_credit(verdicts.crediting)
            self.feedback_mark = max(self.feedback_mark, verdicts.newest_micros)


class AggregatorStore:
    """Writes to the store, and follows it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._journal = Journal(store, (*DERIVED_KINDS, *USER_KINDS, RETIRED))
        self.follower = Follower(self._journal, lambda: AggregatorState(store))

    async def put_verdicts(self, verdicts: Mapping[str, Verdict]) -> None:
        """Store each user's verdict, in place of theirs on the same place."""

        def giving(state: AggregatorState) -> Retiring:
            changes, dropped = [], []
            for user_id, given in verdicts.items():
                held = state.verdicts_of(user_id)
                changes.append(held.giving(given))
                dropped += [each for each in held.counted(changes[-1].remove) if each[0].place != given.place]
            return changes, dropped

        await self._write_retiring(giving)

    async def put_choices(self, answer_id: str, chosen: Mapping[str, Sequence[Verdict]]) -> None:
        """Store what each user chose from an answer, in place of what they did."""
        state = await self.follower.certain()
        wanted = (state.verdicts_of(user_id).choosing(answer_id, own) for user_id, own in chosen.items())
        if changes := [change for change in wanted if change.fields or change.remove]:
            await self._journal.write([*changes, _WITHDRAWAL_MARK])

    async def withdraw_verdicts(self, user_ids: Iterable[str], place: Place) -> int:
        """Remove users' verdicts on a place, and return how many there were."""
        held = map((await self.follower.certain()).verdicts_of, set(user_ids))
        if changes := [verdicts.withdrawing(place) for verdicts in held if place in verdicts.standing]:
            await self._journal.write([*changes, _WITHDRAWAL_MARK])
        return len(changes)

    async def changed_vetoes(self, since: bytes) -> tuple[bytes, bool, dict[int, list[Place]]]:
        """Return the position reached, whether the users are all, and the vetoes of those who changed."""
        state, head = await self.follower.certain(), self.follower.head
        position, slots = msgpack.packb(head), None
        if since:
            slots = (
                [] if since == position else await self._journal.changed(Head(*msgpack.unpackb(since)), head)
            )
        keys = (
            state.verdicts if slots is None else [k for kind, k in map(read_slot, slots) if kind == FEEDBACK]
        )
        vetoes = {key: state.verdicts[key].vetoed if key in state.verdicts else [] for key in keys}
        return position, slots is None, vetoes

    async def forget(self, user_id: str) -> None:
        """Remove a user's feedback and declared trust, and their part in others'. Mask what was inferred."""
        key = key_of(user_id)

        def forgetting(state: AggregatorState) -> Retiring:
            changes = [Change(FEEDBACK, user_id, drop=True), Change(_ERASED, "keys", [f"{key:x}"], [NOW])]
            changes += erasure(state.declared, user_id)
            for verdicts in state.verdicts.values():
                changes += verdicts.without_contributor(key)
            return changes, state.verdicts_of(user_id).counted()

        await self._write_retiring(forgetting, even_if_full=True)

    async def _write_retiring(
        self, work_out: Callable[[AggregatorState], Retiring], even_if_full: bool = False
    ) -> None:
        """Write, and go on counting the verdicts that go. Start again if another write got to them first."""
        while True:
            state = await self.follower.certain()
            changes, dropped = work_out(state)
            counts, versions = retiring((verdict for verdict, _ in dropped), state.retired)
            with suppress(Overtaken):
                await self._journal.write(
                    [change._replace(even_if_full=even_if_full) for change in (*changes, *counts)],
                    rests_on=[*versions, *(version for _, version in dropped)],
                )
                return

    async def mask_merged(self, user_id: str) -> None:
        """Mask what was inferred of a user whose data is now another's. An erasure's mask stays urgent."""
        key, state = key_of(user_id), await self.follower.certain()
        payload = state.erased_at.get(key, NOW + _MERGED)[len(NOW) :]
        await self._journal.write([Change(_ERASED, "keys", [f"{key:x}"], [NOW + payload], even_if_full=True)])

    async def put_refresh(self, record: RefreshRecord, erased: Iterable[int] = ()) -> None:
        """Record an attempt or its result, and drop the masks of erased users whom that result is without."""
        unmask = Change(_ERASED, "keys", remove=[f"{key:x}" for key in erased])
        await self._journal.write(
            [Change(_REFRESH, "last", ["record"], [NOW + pack(record)], counted=False), unmask]
        )


async def read_credit(store: Store) -> dict[int, Credit]:
    """Read all feedback from Redis, as each giver's credit."""
    journal, state = Journal(store, [FEEDBACK]), AggregatorState(store)
    async for records in journal.read(await journal.slots(FEEDBACK)):
        state.take(records)
    return state.credit


def _read_refresh(record: Record) -> RefreshRecord:
    try:
        return unpack(RefreshRecord, record.payloads()["record"])
    except Exception as error:  # Damage can make a decoder raise anything.
        log.warning("the record of the last refresh is set aside: %r", error)
        return RefreshRecord()
