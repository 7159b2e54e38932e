"""One refresh, from snapshots to a result that is whole but not yet served. It runs in its own process."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import uvloop

from cdgrs.context_wire import read_features, read_keys, read_summary
from cdgrs.runtime.logs import request_id
from cdgrs.storage.packing import pack
from cdgrs.user_context import Sources, UserContext, find_sorted
from cdgrs.v1.domain_service_pb2 import RebuildResponse
from cdgrs_aggregator.domains import Domains
from cdgrs_aggregator.settings import AggregatorSettings
from cdgrs_aggregator.training.network import gather_network, trust_from_sources
from cdgrs_aggregator.training.sessions import Sessions
from cdgrs_aggregator.trust import reputation
from cdgrs_aggregator.trust.correlation import correlate
from cdgrs_aggregator.trust.feedback import Credit
from cdgrs_aggregator.trust.generation import FeatureTable, Generation

_FITS_AT_ONCE = 2  # Each takes a process, and domains often share a machine.


class RefreshResult(NamedTuple):
    """The packed Generation, and each domain's count of changes at its snapshot."""

    generation: bytes
    domain_changes: dict[str, int]


def compute(
    settings: AggregatorSettings, number: int, credit: Mapping[int, Credit], request: str
) -> RefreshResult:
    request_id.set(request)
    return uvloop.run(_compute(settings, number, credit))


async def _compute(settings: AggregatorSettings, number: int, credit: Mapping[int, Credit]) -> RefreshResult:
    sessions = Sessions.open(Domains(settings))
    snapshots = await sessions.begin()
    summaries = {name: read_summary(snapshot.summary) for name, snapshot in snapshots.items()}
    raters = {name: summary.user_keys for name, summary in summaries.items()}
    feature_tables = {name: _feature_table(snapshot) for name, snapshot in snapshots.items()}
    generation = await _trust(
        sessions, Generation(number, correlate(summaries), feature_tables), raters, credit
    )
    await _fit(sessions, generation, snapshots)
    return RefreshResult(
        pack(generation), {name: snapshot.status.changes for name, snapshot in snapshots.items()}
    )


def _feature_table(snapshot: RebuildResponse) -> FeatureTable:
    features = np.pad(read_features(snapshot.features), ((0, 1), (0, 0)))
    return FeatureTable(snapshot.position, read_keys(snapshot.user_keys), features)


async def _trust(
    sessions: Sessions,
    begun: Generation,
    raters: Mapping[str, np.ndarray],
    credit: Mapping[int, Credit],
) -> Generation:
    user_keys = np.unique(np.concatenate(list(raters.values())))
    network = await gather_network(sessions, begun.correlations, user_keys)
    reputations = reputation.reputations(len(user_keys), network.overall, network.verdicts(credit))
    edges = network.strongest_edges(reputation.percentiles(reputations))
    within = {}
    for name, chunks in network.within.items():
        rows = find_sorted(raters[name], user_keys).astype(np.int32)
        for pairs in chunks:
            pairs.trustees[:] = rows[pairs.trustees]
        within[name] = np.append(reputation.reputations(len(raters[name]), chunks), np.nan)[rows]
    return Generation(
        begun.number, begun.correlations, begun.feature_tables, user_keys, reputations, within, *edges
    )


async def _fit(sessions: Sessions, generation: Generation, snapshots: Mapping[str, RebuildResponse]) -> None:
    """Have each domain fit its models on what the others tell about its users, the largest domain first."""
    fits = {}
    for name, snapshot in sorted(snapshots.items(), key=lambda each: -each[1].status.ratings):
        keys, sources = read_keys(snapshot.user_keys), sessions.without(name)
        features = {
            other: each.of(keys) for other, each in generation.feature_tables.items() if other != name
        }
        everyone = UserContext.none(len(keys))._replace(sources=Sources.of(features, len(keys)))
        held_out = await sessions.hold_out(name, everyone)
        trusted = await trust_from_sources(sources, generation.correlations, name, held_out)
        reputations = np.append(generation.reputations, 0)[find_sorted(generation.user_keys, keys)]
        fits[name] = (trusted, reputations)
    turn = asyncio.Semaphore(_FITS_AT_ONCE)

    async def fit(name: str) -> None:
        async with turn:
            await sessions.fit(name, generation.number, *fits.pop(name))

    await asyncio.gather(*map(fit, list(fits)))
