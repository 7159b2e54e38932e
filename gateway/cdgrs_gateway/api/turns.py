"""What a saved group's earlier choices add to a request, and how its answer says so."""

import time
from collections.abc import Mapping, Sequence

from cdgrs.v1.choice_service_pb2 import Turns
from cdgrs.v1.ranking_pb2 import MemberSummary
from cdgrs_gateway.people.directory import Directory
from cdgrs_gateway.recommend.saved_answer import id_prefix

_LATELY_SECONDS = 180 * 86_400
_MEMBERS_NAMED = 4


def waits_of(directory: Directory, group_id: str, member_ids: Sequence[str]) -> dict[str, int]:
    """Return how often members have lately given way since their last favourite."""
    turns = directory.turns.rows.get(group_id)
    return turns.waits(member_ids, id_prefix(time.time() - _LATELY_SECONDS)) if turns else {}


def describe_turns(
    waits: Mapping[str, int], members: Sequence[MemberSummary], turn_id: str, favourite: str
) -> Turns | None:
    """Name those whose say has grown: who gave way more often than the average member with a say.

    `favourite` says what was picked for the member whose turn it is.
    """
    own = {member.user_id: waits.get(member.user_id, 0) for member in members if member.weight}
    raised = [user_id for user_id, wait in own.items() if wait * len(own) > sum(own.values())]
    sentences = []
    if turn_id:
        outings = f"{own[turn_id]} outings"
        sentences.append(f"It is {turn_id}'s turn, after giving way on {outings}: {favourite}.")
    if others := [user_id for user_id in raised if user_id != turn_id]:
        verb = "has" if len(others) == 1 else "have"
        sentences.append(f"{_listed(others)} gave way lately, and {verb} more say this time.")
    if not sentences:
        return None
    gave_way = {user_id: wait for user_id, wait in own.items() if wait}
    return Turns(gave_way=gave_way, member_id=turn_id, text=" ".join(sentences))


def _listed(user_ids: list[str]) -> str:
    if len(user_ids) > _MEMBERS_NAMED:
        return f"{len(user_ids)} members"
    return " and ".join(filter(None, [", ".join(user_ids[:-1]), user_ids[-1]]))
