"""One user's record of verdicts and choices: which stand, and the changes that set and remove them."""

import dataclasses
from collections.abc import Iterable, Sequence
from functools import cached_property

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import not_ready
from cdgrs.storage.journal import NOW, Change, Record, Version, slot_of
from cdgrs.storage.packing import pack, unpack
from cdgrs_aggregator.trust.feedback import Place, Verdict

FEEDBACK = "feedback"
GOOD_VERDICTS_KEPT = 500
CHOICES_KEPT = 500


class UserVerdicts:
    """A place may have several fields, as format 1 first had one for each answer. The latest stands.

    A choice has a field for its answer and place, so it neither replaces a verdict nor goes with one.
    """

    def __init__(self, user_id: str, record: Record | None = None) -> None:
        self.user_id = user_id
        stored = zip(record.fields, record.values, strict=True) if record else ()
        oldest_first = sorted(stored, key=lambda field: (_micros(field[1]), field[0]))
        self._times = {name.decode(): value[:8] for name, value in oldest_first}
        self._fields = {name.decode(): unpack(Verdict, value[8:]) for name, value in oldest_first}
        self._verdicts = {name: each for name, each in self._fields.items() if not each.chosen}
        self.choices = {name: each for name, each in self._fields.items() if each.chosen}
        self.standing: dict[Place, Verdict] = {verdict.place: verdict for verdict in self._verdicts.values()}
        self.newest_micros = max(map(_micros, self._times.values()), default=0)

    @property
    def vetoed(self) -> list[Place]:
        return [place for place, verdict in self.standing.items() if not verdict.good]

    @property
    def crediting(self) -> list[Verdict]:
        """One for each place: the verdict on it, or else the latest choice of it."""
        return list(({each.place: each for each in self.choices.values()} | self.standing).values())

    @cached_property
    def given_micros(self) -> dict[Place, int]:
        return {verdict.place: _micros(self._times[name]) for name, verdict in self._verdicts.items()}

    def counted(self, names: Iterable[str] | None = None) -> list[tuple[Verdict, Version]]:
        """Return the verdicts in some fields, or in all, that count as outcomes, with their versions."""
        slot = slot_of(FEEDBACK, self.user_id)
        return [
            (self._fields[name], Version(slot, name, self._times[name]))
            for name in (self._verdicts if names is None else names)
            if self._fields[name].cell
        ]

    def choosing(self, answer_id: str, chosen: Sequence[Verdict]) -> Change:
        """Return the change that makes these an answer's choices. Old ones of other answers make room."""
        wanted = {"\t".join([answer_id, *each.place]): each for each in chosen}
        others = [name for name, each in self.choices.items() if each.answer_id != answer_id]
        kept = {*wanted, *others[max(len(others) + len(wanted) - CHOICES_KEPT, 0) :]}
        new = [name for name in wanted if name not in self.choices]
        removed = [name for name in self.choices if name not in kept]
        return Change(FEEDBACK, self.user_id, new, [NOW + pack(wanted[name]) for name in new], removed)

    def giving(self, verdict: Verdict) -> Change:
        """Return the change that stores a verdict. Old good ones make room, and a bad one never does."""
        if not verdict.good and len({*self.vetoed, verdict.place}) > limits.VETOES:
            raise not_ready(
                f"verdict: {quote(self.user_id)} has the limit of {limits.VETOES} bad ones; withdraw some"
            )
        others = {
            name: each
            for name, each in self._verdicts.items()
            if each.place != verdict.place and self.standing[each.place] is each
        }
        good = [name for name, each in others.items() if each.good]
        kept = others.keys() - good[: max(len(good) + verdict.good - GOOD_VERDICTS_KEPT, 0)]
        removed = [name for name in self._verdicts if name not in kept]
        return Change(FEEDBACK, self.user_id, ["\n".join(verdict.place)], [NOW + pack(verdict)], removed)

    def withdrawing(self, place: Place) -> Change:
        names = [name for name, verdict in self._verdicts.items() if verdict.place == place]
        return Change(FEEDBACK, self.user_id, remove=names)

    def credits(self, key: int) -> bool:
        return any(key in verdict.contributors for verdict in self._fields.values())

    def without_contributor(self, key: int) -> list[Change]:
        """Return the changes that take a neighbour out of the verdicts, which keep their times."""
        changes = []
        for name, verdict in self._fields.items():
            if key in verdict.contributors:
                others = [each for each in verdict.contributors if each != key]
                value = self._times[name] + pack(dataclasses.replace(verdict, contributors=others))
                changes.append(Change(FEEDBACK, self.user_id, [name], [value], creates=False))
        return changes


def _micros(value: bytes) -> int:
    return int.from_bytes(value[:8], "little")
