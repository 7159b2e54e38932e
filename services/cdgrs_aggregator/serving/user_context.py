"""Users' context for a target domain: other domains' neighbours, and the users that they trust."""

from collections.abc import Mapping

import numpy as np

from cdgrs.user_context import NO_FLOATS, NO_KEYS, Neighborhoods, PeerLists, Sources, UserContext, find_sorted
from cdgrs_aggregator.store import AggregatorState
from cdgrs_aggregator.trust.feedback import apply_credit
from cdgrs_aggregator.trust.merging import remote_part


def context_of(
    state: AggregatorState,
    target: str,
    keys: np.ndarray,
    sources: Mapping[str, Neighborhoods],
    with_trust: bool,
) -> UserContext:
    """Return the users' contexts. The sources' neighbours are merged if they were fetched."""
    generation = state.generation
    features = Sources.of({name: rows.features for name, rows in sources.items()}, len(keys))
    context = UserContext.none(len(keys))._replace(generation=generation.number, sources=features)
    if any(len(rows.pearson.offsets) for rows in sources.values()):
        merged, total_weights = remote_part(generation.correlations, target, sources, len(keys))
        context = context._replace(merged=merged, total_weights=total_weights)
    if not with_trust:
        return context
    trusted, credited = trust_of(state, keys)
    reputation_ranks = generation.reputation_ranks[rows_of(state, state.generation.user_keys, keys)]
    return context._replace(trusted=trusted, credited=credited, reputation_ranks=reputation_ranks)


def beyond_the_paper(state: AggregatorState, keys: np.ndarray, context: UserContext) -> UserContext:
    """Return the contexts with declared trust, and with the robust reputation in place of Eq. 6."""
    overall = state.generation.overall
    ranks = overall.ranks[rows_of(state, overall.user_keys, keys)]
    return context._replace(declared=state.declared.peers(keys), reputation_ranks=ranks)


def rows_of(state: AggregatorState, user_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return users' rows in one of the generation's tables; -1 for one that it lacks, or who was erased."""
    rows = find_sorted(user_keys, keys)
    return np.where(find_sorted(state.erased, keys) < 0, rows, -1) if len(state.erased) else rows


def trust_of(state: AggregatorState, keys: np.ndarray) -> tuple[PeerLists, PeerLists]:
    """Return users' trust edges with their feedback, and the factors by which feedback moved them."""
    trusted, credited = [], []
    for key, row in zip(
        keys.tolist(), rows_of(state, state.generation.user_keys, keys).tolist(), strict=True
    ):
        trustees, trust = state.generation.edges(row)
        if len(state.erased):
            kept = find_sorted(state.erased, trustees) < 0
            trustees, trust = trustees[kept], trust[kept]
        moved = (NO_KEYS, NO_FLOATS)
        if credit := state.credit.get(key):
            trustees, trust, factors = apply_credit(trustees, trust, credit)
            moved = (credit.keys, factors)
        trusted.append((trustees, trust))
        credited.append(moved)
    return PeerLists.of(trusted), PeerLists.of(credited) if state.credit else PeerLists()
