"""Running refreshes, one at a time in the cluster, and publishing each only when it is whole."""

import asyncio
import dataclasses
import logging
import time
from collections.abc import Mapping
from contextlib import suppress

import grpc
from prometheus_client import Gauge

from cdgrs.errors import CdgrsError
from cdgrs.runtime.logs import request_id
from cdgrs.runtime.workers import in_process
from cdgrs.v1.status_pb2 import DomainStatus
from cdgrs_aggregator.domains import Domains
from cdgrs_aggregator.settings import AggregatorSettings
from cdgrs_aggregator.store import AggregatorState, AggregatorStore, RefreshRecord
from cdgrs_aggregator.training import offline
from cdgrs_aggregator.training.lease import Lease
from cdgrs_aggregator.training.schedule import CHANGED_SHARE, PATIENCE_SECONDS, Schedule

log = logging.getLogger(__name__)

REFRESH_AGE = Gauge("cdgrs_refresh_age_seconds", "Time since the last good refresh; NaN before the first.")

_POLL_SECONDS = 1.0


class Refresher:
    def __init__(self, settings: AggregatorSettings, store: AggregatorStore, domains: Domains) -> None:
        self.lease = Lease(store.store)
        self._settings = settings
        self._store = store
        self._domains = domains
        REFRESH_AGE.set_function(
            lambda: time.time() - (store.follower.state.refresh.finished or float("nan"))
        )

    async def refresh(self) -> None:
        """Return once a refresh has taken in all earlier writes. One that is running counts if it did."""
        attempt = (await self._store.follower.current()).refresh.attempt
        while not await self.lease.run(self._refresh):
            while await self.lease.is_held():
                await asyncio.sleep(0.1)
            statuses, state = await self._domains.statuses(), await self._store.follower.current()
            if state.refresh.generation > attempt or not (
                state.refresh.error or self._changed(state, statuses)
            ):
                return await self._domains.publish(state.refresh.generation)
        return None

    async def keep_fresh(self) -> None:
        """Refresh whenever the schedule says so."""
        schedule, generation = Schedule(self._settings.refresh_after_seconds), 0
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            statuses, state = (
                await self._domains.statuses(as_loaded=True),
                await self._store.follower.current(),
            )
            if len(statuses) < len(self._domains.names) or self._store.follower.stale:
                continue
            if generation != (generation := state.refresh.generation):
                schedule.restart()
            if any(status.generation < generation for status in statuses.values()):
                with suppress(grpc.aio.AioRpcError):  # Its refresh ended between the two steps of publishing.
                    await self._domains.publish(generation)
            changes = sum(status.changes for status in statuses.values()) + self._store.follower.head.changes
            urgent = len(state.erased) > 0 or any(_much_changed(state.refresh, s) for s in statuses.values())
            if schedule.is_due(time.monotonic(), changes, self._changed(state, statuses), urgent):
                try:
                    await self.lease.run(self._refresh)
                except (CdgrsError, grpc.aio.AioRpcError):
                    await asyncio.sleep(PATIENCE_SECONDS)

    def _changed(self, state: AggregatorState, statuses: Mapping[str, DomainStatus]) -> bool:
        last = state.refresh
        return (
            len(state.erased) > 0
            or state.feedback_mark > last.feedback_mark
            or {name: status.changes for name, status in statuses.items()}
            != {name: last.domain_changes.get(name, 0) for name in self._domains.names}
        )

    async def _refresh(self) -> None:
        started, state = time.monotonic(), await self._store.follower.certain()
        last, erased, mark = state.refresh, dict(state.erased_at), state.feedback_mark
        number = last.attempt + 1
        if last.attempt != last.generation:
            await self._store.drop_generation(last.attempt)
        await self._store.put_refresh(dataclasses.replace(last, attempt=number))
        try:
            outcome = await in_process(
                offline.compute, self._settings, number, state.credit, request_id.get()
            )
        except CdgrsError as error:
            log.error("the refresh failed, and the last good one stays: %s", error)
            await self._store.put_refresh(dataclasses.replace(last, attempt=number, error=error.message))
            raise
        await self._store.put_generation(number, outcome.generation)
        seconds = time.monotonic() - started
        record = RefreshRecord(number, number, time.time(), seconds, "", outcome.domain_changes, mark)
        # A user who was erased again meanwhile may have been in a domain's snapshot.
        still = (await self._store.follower.certain()).erased_at
        await self._store.put_refresh(record, [key for key, when in erased.items() if still.get(key) == when])
        await self._store.drop_generation(last.generation)
        await self._domains.publish(number)
        log.info("published generation %d after %.1f s", number, seconds)


def _much_changed(last: RefreshRecord, status: DomainStatus) -> bool:
    changed = abs(status.changes - last.domain_changes.get(status.name, 0))
    return changed > 0 and changed >= CHANGED_SHARE * (status.ratings + status.visits or status.items)
