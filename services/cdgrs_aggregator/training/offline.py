"""One refresh, from snapshots to a result that is whole but not yet served.

A domain that drops out before the fits is left out as if it did not exist: no other domain's fit then
counts on embeddings that were never made. One whose own fit fails is still a source for the others.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cdgrs.errors import CdgrsError
from cdgrs.user_context import RATED, PeerLists, Sources, find_sorted
from cdgrs_aggregator.clients.trainers import DomainSnapshot, TrainerClient, TrainerError, ask_trainers
from cdgrs_aggregator.training.network import gather_network, trust_from_sources
from cdgrs_aggregator.trust import reputation
from cdgrs_aggregator.trust.correlation import correlate
from cdgrs_aggregator.trust.declared import DeclaredTrust, Edges
from cdgrs_aggregator.trust.feedback import Credit
from cdgrs_aggregator.trust.generation import FeatureTable, Generation
from cdgrs_aggregator.trust.robust import Raters, joined, robust_reputations

_FITS_AT_ONCE = 2  # Each takes a core and memory, and domains often share a machine.


class RefreshOutcome(NamedTuple):
    """For each domain that was fitted, its count of changes at the snapshot; and why the others were not."""

    domain_changes: dict[str, int]
    failures: list[str]


async def train(
    trainers: Mapping[str, TrainerClient], number: int, credit: Mapping[int, Credit], declared: DeclaredTrust
) -> tuple[Generation, RefreshOutcome]:
    """Return the aggregator's result, once the trainers have stored theirs. Raise if none of them could."""
    snapshots: dict[str, DomainSnapshot] = {}

    async def take_snapshot(trainer: TrainerClient) -> None:
        snapshots[trainer.name] = await trainer.take_snapshot()

    with suppress(TrainerError):
        await ask_trainers(trainers, take_snapshot)
    while True:
        working = _working(trainers)
        taken = {name: snapshots[name] for name in working}
        with suppress(TrainerError):  # Then once more, without the trainer that failed.
            generation = await _trust(working, number, taken, credit, declared.edges())
            trusted = {name: await _hold_out(working, name, generation, taken, declared) for name in working}
            break
    await _fit(working, generation, taken, trusted)
    changes = {name: taken[name].changes for name in _working(trainers)}
    return generation, RefreshOutcome(changes, [str(t.failure) for t in trainers.values() if t.failure])


def _working(trainers: Mapping[str, TrainerClient]) -> dict[str, TrainerClient]:
    failures = [trainer.failure for trainer in trainers.values() if trainer.failure]
    if len(failures) == len(trainers):
        raise CdgrsError(failures[0].code, "; ".join(map(str, failures)))
    return {name: trainer for name, trainer in trainers.items() if not trainer.failure}


async def _trust(
    trainers: Mapping[str, TrainerClient],
    number: int,
    snapshots: Mapping[str, DomainSnapshot],
    credit: Mapping[int, Credit],
    declared: Edges,
) -> Generation:
    """Return correlations, trust and reputation: over all of the domains, and reputation within each."""
    correlations = correlate({name: snapshot.summary for name, snapshot in snapshots.items()})
    user_keys = np.unique(np.concatenate([snapshot.summary.user_keys for snapshot in snapshots.values()]))
    network = await gather_network(trainers, correlations, user_keys)
    reputations = reputation.reputations(len(user_keys), network.overall, network.verdicts(credit))
    edges = network.strongest_edges(reputation.percentiles(reputations))
    raters = {name: _raters(snapshots[name], user_keys, chunks) for name, chunks in network.within.items()}
    within = {name: robust_reputations(own, declared, own.keys) for name, own in raters.items()}
    everyone = joined(user_keys, reputations, raters.values())
    overall = robust_reputations(everyone, declared, np.union1d(user_keys, declared.trustees))
    tables = {name: _feature_table(snapshot) for name, snapshot in snapshots.items()}
    return Generation(number, correlations, tables, user_keys, reputations, overall, within, *edges)


def _raters(snapshot: DomainSnapshot, user_keys: np.ndarray, chunks: list[reputation.TrustPairs]) -> Raters:
    """Return one domain's raters, with Eq. 6 among them alone. It renumbers the pairs' trustees in place."""
    keys = snapshot.summary.user_keys
    among_raters, rows = find_sorted(keys, user_keys).astype(np.int32), find_sorted(snapshot.user_keys, keys)
    for pairs in chunks:
        pairs.trustees[:] = among_raters[pairs.trustees]
    published = reputation.reputations(len(keys), chunks)
    return Raters(keys, snapshot.features[rows, RATED], published, snapshot.credibility[rows])


def _feature_table(snapshot: DomainSnapshot) -> FeatureTable:
    with_stranger = np.pad(snapshot.features, ((0, 1), (0, 0)))
    return FeatureTable(snapshot.position, snapshot.user_keys, with_stranger)


async def _hold_out(
    trainers: Mapping[str, TrainerClient],
    target: str,
    generation: Generation,
    snapshots: Mapping[str, DomainSnapshot],
    declared: DeclaredTrust,
) -> PeerLists:
    """Have a domain hide some ratings, and return whom their users trust by what is still visible."""
    keys = snapshots[target].user_keys
    sources = {name: trainer for name, trainer in trainers.items() if name != target}
    features = {name: generation.feature_tables[name].of(keys) for name in sources}
    held_out, visible = await trainers[target].hold_out(Sources.of(features, len(keys)), declared.peers(keys))
    # The generation's own correlations have seen the hidden ratings.
    correlations = correlate({name: snapshots[name].summary for name in sources} | {target: visible})
    return await trust_from_sources(sources, correlations, target, held_out)


async def _fit(
    trainers: Mapping[str, TrainerClient],
    generation: Generation,
    snapshots: Mapping[str, DomainSnapshot],
    trusted: Mapping[str, PeerLists],
) -> None:
    """Have each trainer fit and store its domain's models, the largest domain first."""
    turn = asyncio.Semaphore(_FITS_AT_ONCE)

    async def fit(name: str) -> None:
        rows = find_sorted(generation.user_keys, snapshots[name].user_keys)
        with suppress(TrainerError):
            async with turn:
                await trainers[name].fit(
                    generation.number, trusted[name], np.append(generation.reputations, 0)[rows]
                )

    await asyncio.gather(*map(fit, sorted(trainers, key=lambda name: -snapshots[name].size)))
