"""What the aggregator keeps in Redis: declared trust, feedback, the last refresh, and erasures since."""

import dataclasses
import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from cdgrs.keys import key_of
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change, Journal, Record
from cdgrs.storage.packing import pack, unpack
from cdgrs.storage.results import StoredResult
from cdgrs.storage.store import Store
from cdgrs.user_context import NO_KEYS
from cdgrs_aggregator.declared_store import DECLARED, erasure, take_declared
from cdgrs_aggregator.trust.declared import DeclaredTrust, TrustMark
from cdgrs_aggregator.trust.feedback import Credit, Verdict, count_credit
from cdgrs_aggregator.trust.generation import Generation

log = logging.getLogger(__name__)

_REFRESH, _FEEDBACK, _ERASED = "refresh", "feedback", "erased"
USER_KINDS, DERIVED_KINDS = (_FEEDBACK, DECLARED), (_REFRESH, _ERASED)
VERDICTS_PER_USER = 500
STORED_GENERATION = StoredResult("trust", Generation, version=1)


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
        self.verdicts: dict[int, dict[str, Verdict]] = {}
        self.user_ids: dict[int, str] = {}
        self.credit: dict[int, Credit] = {}
        self.feedback_mark = 0  # The time of the newest verdict.
        self.declared = DeclaredTrust()
        self.erased = NO_KEYS
        self.erased_at: dict[int, bytes] = {}
        self.verdict_times: dict[int, dict[str, bytes]] = {}
        self._store = store
        self._last_read = 0

    def take(self, records: list[Record]) -> None:
        for record in records:
            if record.kind == _REFRESH and record.fields:
                self.refresh = _read_refresh(record)
            elif record.kind == _FEEDBACK:
                self._take_feedback(record)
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

    def _take_feedback(self, record: Record) -> None:
        for table in (self.verdicts, self.verdict_times, self.user_ids, self.credit):
            table.pop(record.key, None)
        if record.fields:
            times = [int.from_bytes(value[:8], "little") for value in record.values]
            oldest_first = sorted(zip(times, record.payloads().items(), strict=True))
            verdicts = {name: unpack(Verdict, value) for _, (name, value) in oldest_first}
            self.verdicts[record.key], self.user_ids[record.key] = verdicts, record.name
            self.verdict_times[record.key] = {
                f.decode(): v[:8] for f, v in zip(record.fields, record.values, strict=True)
            }
            self.credit[record.key] = count_credit(verdicts.values())
            self.feedback_mark = max(self.feedback_mark, *times)


class AggregatorStore:
    """Writes to the store, and follows it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._journal = Journal(store, (*DERIVED_KINDS, *USER_KINDS))
        self.follower = Follower(self._journal, lambda: AggregatorState(store))

    async def put_verdicts(self, verdicts: Mapping[str, Verdict]) -> None:
        """Store each user's verdict, in place of one on the same item of that answer, or their oldest."""
        changes = []
        for user_id, verdict in verdicts.items():
            name = verdict_name(verdict.answer_id, verdict.item_id)
            others = [each for each in self.follower.state.verdicts.get(key_of(user_id), ()) if each != name]
            changes.append(
                Change(_FEEDBACK, user_id, [name], [NOW + pack(verdict)], others[: 1 - VERDICTS_PER_USER])
            )
        await self._journal.write(changes)

    async def forget(self, user_id: str) -> None:
        """Remove a user's feedback and declared trust, and their part in others'. Mask what was inferred."""
        key, state = key_of(user_id), await self.follower.certain()
        changes = [Change(_FEEDBACK, user_id, drop=True), Change(_ERASED, "keys", [f"{key:x}"], [NOW])]
        changes += erasure(state.declared, user_id)
        for giver, verdicts in state.verdicts.items():
            for name, verdict in verdicts.items():
                if key in verdict.contributors:
                    kept = dataclasses.replace(
                        verdict, contributors=[b for b in verdict.contributors if b != key]
                    )
                    value = state.verdict_times[giver][name] + pack(kept)
                    changes.append(Change(_FEEDBACK, state.user_ids[giver], [name], [value], creates=False))
        await self._journal.write([change._replace(even_if_full=True) for change in changes])

    async def put_refresh(self, record: RefreshRecord, erased: Iterable[int] = ()) -> None:
        """Record an attempt or its result, and drop the masks of erased users whom that result is without."""
        unmask = Change(_ERASED, "keys", remove=[f"{key:x}" for key in erased])
        await self._journal.write(
            [Change(_REFRESH, "last", ["record"], [NOW + pack(record)], counted=False), unmask]
        )


def verdict_name(answer_id: str, item_id: str) -> str:
    return f"{answer_id}\n{item_id}"


async def read_credit(store: Store) -> dict[int, Credit]:
    """Read all feedback from Redis, as each giver's credit."""
    journal, state = Journal(store, [_FEEDBACK]), AggregatorState(store)
    async for records in journal.read(await journal.slots(_FEEDBACK)):
        state.take(records)
    return state.credit


def _read_refresh(record: Record) -> RefreshRecord:
    try:
        return unpack(RefreshRecord, record.payloads()["record"])
    except Exception as error:  # Damage can make a decoder raise anything.
        log.warning("the record of the last refresh is set aside: %r", error)
        return RefreshRecord()
