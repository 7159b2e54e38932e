"""Verdicts, counted by the kind of answer that they were given on.

Those that stand are counted when someone asks, so no replacement, withdrawal or retry can upset a count.
One that goes for another reason, by erasure or to make room, is added to its cell's record in the same write.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from cdgrs.storage.journal import NOW, Change, Record, Version, slot_of
from cdgrs.storage.packing import pack, unpack
from cdgrs_aggregator.trust.feedback import Verdict

RETIRED = "retired"
_COUNT = "count"


@dataclass
class VerdictCount:
    """Its stored form is this class, packed."""

    good: int = 0
    bad: int = 0
    judgements: float = 0.0

    def add(self, verdict: Verdict) -> None:
        self.good += verdict.good
        self.bad += not verdict.good
        self.judgements += 1 / verdict.givers


class RetiredCount(NamedTuple):
    """The record of one cell's verdicts that are no longer stored."""

    cell: str
    time: bytes = b""
    packed: bytes = pack(VerdictCount())

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(record.name, record.values[0][: len(NOW)], record.payloads()[_COUNT])

    def unpacked(self) -> VerdictCount:
        return unpack(VerdictCount, self.packed)


def retiring(
    verdicts: Iterable[Verdict], retired: Mapping[str, RetiredCount]
) -> tuple[list[Change], list[Version]]:
    """Return the changes that go on counting some verdicts, and the versions that they rest on."""
    by_cell = defaultdict(list)
    for verdict in verdicts:
        by_cell[verdict.cell].append(verdict)
    changes, versions = [], []
    for cell, own in by_cell.items():
        before = retired.get(cell, RetiredCount(cell))
        count = before.unpacked()
        for verdict in own:
            count.add(verdict)
        changes.append(Change(RETIRED, cell, [_COUNT], [NOW + pack(count)], counted=False))
        versions.append(Version(slot_of(RETIRED, cell), _COUNT, before.time))
    return changes, versions
