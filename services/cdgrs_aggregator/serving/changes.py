"""Who has written since the last refresh. For everyone else, its features save asking the domains."""

import asyncio
import time

import numpy as np

from cdgrs.user_context import Neighborhoods
from cdgrs_aggregator.clients.domains import Domains
from cdgrs_aggregator.store import AggregatorStore
from cdgrs_aggregator.trust.generation import Generation

_POLL_SECONDS = 0.4
_KNOWN_SECONDS = 1.0
_MOST_CHANGED = 200_000


class _Trail:
    """One domain's changes. Without a position, they are unknown until the next refresh."""

    def __init__(self, position: bytes) -> None:
        self.position = position
        self.changed: set[int] = set()
        self.known_until = 0.0


class ChangedUsers:
    """What it knows is at most a second old, so it serves only users who have not written for longer."""

    def __init__(self, store: AggregatorStore, domains: Domains) -> None:
        self._follower = store.follower
        self._domains = domains
        self._generation = Generation()
        self._trails: dict[str, _Trail] = {}

    def unchanged_features(self, names: list[str], keys: np.ndarray) -> dict[str, Neighborhoods] | None:
        """Return the served generation's features, if all are known to hold."""
        generation, now, asked = self._generation, time.monotonic(), keys.tolist()
        if generation is not self._follower.state.generation or not generation.number:
            return None
        for trail in map(self._trails.get, names):
            if trail is None or now > trail.known_until or not trail.changed.isdisjoint(asked):
                return None
        return {name: Neighborhoods(generation.feature_tables[name].of(keys)) for name in names}

    async def follow(self) -> None:
        while True:
            await self._poll()
            await asyncio.sleep(_POLL_SECONDS)

    async def _poll(self) -> None:
        if (generation := self._follower.state.generation) is not self._generation:
            self._generation = generation
            self._trails = {name: _Trail(table.position) for name, table in generation.feature_tables.items()}
        asked = {name: trail.position for name, trail in self._trails.items() if trail.position}
        known_until = time.monotonic() + _KNOWN_SECONDS
        for name, (position, keys) in (await self._domains.changed_users(asked)).items():
            trail = self._trails[name]
            trail.changed.update(keys.tolist())
            if position and len(trail.changed) <= _MOST_CHANGED:
                trail.position, trail.known_until = position, known_until
            else:
                self._trails[name] = _Trail(b"")
