"""Running refreshes, one at a time in the cluster, and publishing each only when it is whole."""

import logging
import time
from dataclasses import replace

from prometheus_client import Gauge

from cdgrs.errors import CdgrsError
from cdgrs.runtime.workers import worker
from cdgrs_aggregator.clients.domains import Domains
from cdgrs_aggregator.store import STORED_GENERATION, AggregatorStore, RefreshRecord
from cdgrs_aggregator.training.lease import Lease
from cdgrs_aggregator.training.offline import RefreshOutcome
from cdgrs_aggregator.training.outdated import has_changed, without_result

log = logging.getLogger(__name__)

REFRESH_AGE = Gauge("cdgrs_refresh_age_seconds", "Time since the last good refresh; NaN before the first.")
LEFT_OUT = Gauge("cdgrs_refresh_failed_domains", "Domains that the last refresh did not fit.")


class Refresher:
    def __init__(self, store: AggregatorStore, domains: Domains) -> None:
        self.lease = Lease(store.store)
        self._store = store
        self._domains = domains
        REFRESH_AGE.set_function(
            lambda: time.time() - (store.follower.state.refresh.finished or float("nan"))
        )
        LEFT_OUT.set_function(lambda: sum(map(store.follower.state.refresh.left_out, domains.names)))

    async def refresh(self) -> None:
        """Return once a refresh has taken in all earlier writes. One that is running counts if it did."""
        attempt = (await self._store.follower.current()).refresh.attempt
        while not await self.try_refresh():
            await self.lease.until_free()
            domains, state = await self._domains.states(), await self._store.follower.current()
            last = state.refresh
            is_current = len(domains) == len(self._domains.names) and not (
                last.error or has_changed(state, domains) or without_result(state, domains)
            )
            counts = last.generation > attempt or is_current
            # Its replica may have died between the two steps of publishing.
            if counts and not await self._domains.publish(last.generation, last.domain_changes):
                return

    async def try_refresh(self) -> bool:
        """Refresh and return True, or return False if another refresh is running."""
        return await self.lease.run(self._refresh)

    async def _refresh(self) -> None:
        started, domains = time.monotonic(), await self._domains.states(as_loaded=True)
        state = await self._store.follower.certain()
        last, erased = state.refresh, dict(state.erased_at)
        marks = state.feedback_mark, state.declared.mark
        # A domain is ahead if this store has lost its record, and it would not go back to a lower number.
        number = max([last.attempt, *(domain.published for domain in domains.values())]) + 1
        outcome = await self._train(last, number)
        seconds, error = time.monotonic() - started, "; ".join(outcome.failures)
        record = RefreshRecord(number, number, time.time(), seconds, error, outcome.domain_changes, *marks)
        # It may hold erased users, and once its record is replaced nothing would find it after a crash.
        await STORED_GENERATION.drop(self._store.store, last.generation)
        # A user who was erased again meanwhile may have been in a domain's snapshot.
        still = (await self._store.follower.certain()).erased_at
        await self._store.put_refresh(record, [key for key, when in erased.items() if still.get(key) == when])
        if refused := await self._domains.publish(number, outcome.domain_changes):
            failures = [f"the refresh failed in {name}: {problem}" for name, problem in refused.items()]
            served = {name: count for name, count in outcome.domain_changes.items() if name not in refused}
            record = replace(record, error="; ".join(outcome.failures + failures), domain_changes=served)
            await self._store.put_refresh(record)
        log.info("published generation %d after %.1f s", number, seconds)
        if record.error:
            log.error("%s", record.error)

    async def _train(self, last: RefreshRecord, number: int) -> RefreshOutcome:
        """Have a process of its own compute and store the generation. Record the attempt, and a failure."""
        for unused in {last.attempt, number - 1} - {last.generation}:  # It failed, or its record is lost.
            await STORED_GENERATION.drop(self._store.store, unused)
        await self._store.put_refresh(replace(last, attempt=number))
        try:
            async with worker("cdgrs_aggregator.training") as make_generation:
                return await make_generation(number)
        except CdgrsError as error:
            log.error("the refresh failed, and the last good one stays: %s", error)
            await self._store.put_refresh(replace(last, attempt=number, error=error.message))
            raise
