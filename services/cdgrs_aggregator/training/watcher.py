"""Watching the domains, to finish a publication that was cut short and to refresh when one is due."""

import asyncio
import time

from cdgrs.errors import CdgrsError
from cdgrs_aggregator.clients.domains import DomainProgress, Domains
from cdgrs_aggregator.settings import AggregatorSettings
from cdgrs_aggregator.store import AggregatorStore, RefreshRecord
from cdgrs_aggregator.training.outdated import has_changed, has_changed_much, without_result
from cdgrs_aggregator.training.refresher import Refresher
from cdgrs_aggregator.training.schedule import PATIENCE_SECONDS, Backoff, RefreshSchedule

_POLL_SECONDS = 1.0


class Watcher:
    """A domain that is down holds nothing up. When it returns without the last refresh's fit, one follows."""

    def __init__(
        self, settings: AggregatorSettings, store: AggregatorStore, domains: Domains, refresher: Refresher
    ) -> None:
        self._auto_refresh = settings.auto_refresh
        self._follower = store.follower
        self._domains = domains
        self._refresher = refresher
        self._schedule = RefreshSchedule(settings.refresh_after_seconds)
        self._backoff = Backoff(settings.refresh_after_seconds)
        self._generation = 0
        self._counts: dict[str, int] = {}  # Each domain's changes, as last heard.

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self._look()

    async def _look(self) -> None:
        domains, state = await self._domains.states(as_loaded=True), await self._follower.current()
        if not domains or self._follower.stale:
            return
        lacking = await self._finish_publishing(state.refresh, domains) or without_result(state, domains)
        if self._generation != state.refresh.generation:
            self._generation = state.refresh.generation
            self._schedule.restart()
        self._counts |= {name: domain.changes for name, domain in domains.items()}
        now, changes = time.monotonic(), sum(self._counts.values()) + self._follower.head.changes
        repair = lacking and self._backoff.is_over(now)
        changed, urgent = repair or has_changed(state, domains), repair or has_changed_much(state, domains)
        if self._auto_refresh and self._schedule.is_due(now, changes, changed, urgent):
            await self._refresh(domains)

    async def _finish_publishing(self, last: RefreshRecord, domains: dict[str, DomainProgress]) -> bool:
        """Have the domains that are behind serve their stored fit. Say whether one of them cannot."""
        behind = [n for n, d in domains.items() if d.published < last.generation and not last.left_out(n)]
        return bool(await self._domains.publish(last.generation, behind))

    async def _refresh(self, up: dict[str, DomainProgress]) -> None:
        try:
            if not await self._refresher.try_refresh():
                return
        except CdgrsError:
            await asyncio.sleep(PATIENCE_SECONDS)
            return
        domains, state = await self._domains.states(), await self._follower.current()
        # A failure of a domain that was up may well recur. One that was down gets its turn as it returns.
        failed = any(map(state.refresh.left_out, up)) or without_result(state, domains)
        self._backoff.note(time.monotonic(), failed)
