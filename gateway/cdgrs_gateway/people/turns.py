"""Who gave way on a saved group's latest outings.

A group's record has a field for each outing and member: the id of the answer, a tab and the user id. Answer
ids sort by time. It is apart from the group's own record, which a PutGroup replaces.
"""

from collections.abc import Iterable, Iterator, Mapping

from cdgrs.storage.journal import NOW, Change, Record

TURNS = "turns"
OUTINGS_KEPT = 20

_GAVE_WAY, _HAD_FAVOURITE = b"1", b"0"
_MARK = "\t"


class GroupTurns:
    """`outings` has, newest first and by answer id, whether each member gave way."""

    def __init__(self, group_id: str, record: Record | None = None) -> None:
        self.group_id = group_id
        self.outings: dict[str, dict[str, bool]] = {}
        for field, payload in sorted(record.payloads().items(), reverse=True) if record else ():
            answer_id, user_id = field.split(_MARK)
            self.outings.setdefault(answer_id, {})[user_id] = payload == _GAVE_WAY

    def waits(self, member_ids: Iterable[str], oldest_id: str) -> dict[str, int]:
        """Return how often members have given way since their last favourite, for those who have."""
        waits, waiting = dict[str, int](), set(member_ids)
        for answer_id, outing in self.outings.items():
            if answer_id < oldest_id or not waiting:
                break
            for user_id in waiting & outing.keys():
                if outing[user_id]:
                    waits[user_id] = waits.get(user_id, 0) + 1
                else:
                    waiting.remove(user_id)
        return waits

    def of(self, user_id: str) -> Iterator[tuple[str, bool]]:
        """Yield each outing of a member, with whether they gave way."""
        return ((answer_id, each[user_id]) for answer_id, each in self.outings.items() if user_id in each)

    def noting(self, answer_id: str, gave_way: Mapping[str, bool]) -> Change:
        """Return the change that replaces an outing, or removes it if nobody is named. Old ones make room."""
        others = [each for each in self.outings if each != answer_id]
        gone = [answer_id, *(others[OUTINGS_KEPT - 1 :] if gave_way else ())]
        return Change(
            TURNS,
            self.group_id,
            [answer_id + _MARK + user_id for user_id in gave_way],
            [NOW + (_GAVE_WAY if each else _HAD_FAVOURITE) for each in gave_way.values()],
            [each + _MARK + user_id for each in gone for user_id in self.outings.get(each, ())],
        )

    def without(self, user_id: str, heir_id: str = "") -> list[Change]:
        """Return the change that takes a user out. An heir gets the outings that they were not on too."""
        if not (own := dict(self.of(user_id))):
            return []
        passed = [each for each in own if heir_id and heir_id not in self.outings[each]]
        return [
            Change(
                TURNS,
                self.group_id,
                [answer_id + _MARK + heir_id for answer_id in passed],
                [NOW + (_GAVE_WAY if own[answer_id] else _HAD_FAVOURITE) for answer_id in passed],
                [answer_id + _MARK + user_id for answer_id in own],
            )
        ]
