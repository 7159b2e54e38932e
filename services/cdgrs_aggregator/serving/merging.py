"""Giving one user's declared trust and verdicts to another."""

import dataclasses

from cdgrs import limits
from cdgrs.errors import not_ready
from cdgrs.keys import key_of
from cdgrs.runtime.pacing import paced
from cdgrs.storage.journal import Counts
from cdgrs.storage.moving import Cell, move_cells
from cdgrs.storage.packing import pack, unpack
from cdgrs_aggregator.declared_store import DECLARED
from cdgrs_aggregator.store import AggregatorState, AggregatorStore
from cdgrs_aggregator.trust.feedback import Verdict
from cdgrs_aggregator.verdicts import FEEDBACK


def check_room(state: AggregatorState, from_id: str, into_id: str) -> None:
    """Refuse a merge that would take a user past a limit."""
    both = (from_id, into_id)
    trustees = {other for user_id in both for other in state.declared.edges_of(user_id)}.difference(both)
    vetoes = {place for user_id in both for place in state.verdicts_of(user_id).vetoed}
    for what, held, most in (
        ("trustees", trustees, limits.TRUSTEES),
        ("bad verdicts", vetoes, limits.VETOES),
    ):
        if len(held) > most:
            raise not_ready(f"the two have {len(held)} {what}, more than the limit of {most}; remove some")


async def move_trust(store: AggregatorStore, from_id: str, into_id: str) -> Counts:
    """Move the edges from a user and those to them. One between the two would be a loop, and is dropped."""

    def route(edge: Cell) -> Cell | None:
        truster, trustee = (into_id if end == from_id else end for end in (edge.name, edge.field))
        return None if truster == trustee else edge._replace(name=truster, field=trustee)

    trusters = (await store.follower.certain()).declared.edges_of(from_id, incoming=True)
    return await move_cells(store.follower.journal, DECLARED, [from_id, *trusters], route)


async def move_verdicts(store: AggregatorStore, from_id: str, into_id: str) -> Counts:
    """Move a user's verdicts, and the credit that others' give them. Nobody's verdict credits themselves."""
    from_key, into_key = key_of(from_id), key_of(into_id)

    def route(cell: Cell) -> Cell:
        giver, verdict = into_id if cell.name == from_id else cell.name, unpack(Verdict, cell.payload)
        keys = dict.fromkeys(into_key if key == from_key else key for key in verdict.contributors)
        contributors = [key for key in keys if key != into_key or giver != into_id]
        if contributors == verdict.contributors:
            return cell._replace(name=giver)
        return cell._replace(
            name=giver, payload=pack(dataclasses.replace(verdict, contributors=contributors))
        )

    journal = store.follower.journal
    counts = await move_cells(journal, FEEDBACK, [from_id], route)
    everyone = list((await store.follower.certain()).verdicts.values())
    crediting = [each.user_id async for each in paced(everyone) if each.credits(from_key)]
    await move_cells(journal, FEEDBACK, crediting, route)
    return counts
