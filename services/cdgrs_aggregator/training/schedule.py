"""When a refresh starts by itself."""

from dataclasses import dataclass

CHANGED_SHARE = 0.05
"""The share of a domain whose change makes a refresh urgent."""
QUIET_SECONDS = 5.0
"""How long writes must have paused."""
PATIENCE_SECONDS = 60.0
"""How long an urgent refresh waits for that pause."""
IMPORT_ROWS_A_SECOND = 1_000
"""Writes that come faster than this are an import."""
FIRST_RETRY_SECONDS = 10.0
"""The first pause after a refresh in which a domain failed."""


@dataclass
class RefreshSchedule:
    """Due once 5% of a domain has changed or a user was erased, and `after_seconds` after any change.

    It then waits for writes to pause. If they never do it waits a minute, and for any import to end.
    """

    after_seconds: float
    _changes: int = -1
    _seen: float = 0.0
    _last_write: float = 0.0
    _last_import: float = float("-inf")
    _changed_since: float | None = None
    _urgent_since: float | None = None

    def is_due(self, now: float, changes: int, changed: bool, urgent: bool) -> bool:
        """Observe the running count of changes, and what has happened since the last refresh."""
        if changes != self._changes:
            self._last_write = now
            if self._changes >= 0 and changes - self._changes > IMPORT_ROWS_A_SECOND * (now - self._seen):
                self._last_import = now
        self._changes, self._seen = changes, now
        self._changed_since = _since(self._changed_since, now, changed)
        overdue = self._changed_since is not None and now - self._changed_since >= self.after_seconds
        self._urgent_since = _since(self._urgent_since, now, urgent)
        waited = self._urgent_since is not None and now - self._urgent_since >= PATIENCE_SECONDS
        if overdue or waited:
            return now - self._last_import >= QUIET_SECONDS
        return urgent and now - self._last_write >= QUIET_SECONDS

    def restart(self) -> None:
        """Note that a refresh has taken in all changes so far."""
        self._changed_since = self._urgent_since = None


def _since(start: float | None, now: float, holds: bool) -> float | None:
    return (now if start is None else start) if holds else None


@dataclass
class Backoff:
    """The pause before a refresh is tried again for a domain that failed. It doubles with each failure."""

    longest_seconds: float
    _pause: float = 0.0
    _until: float = float("-inf")

    def note(self, now: float, failed: bool) -> None:
        self._pause = min(max(2 * self._pause, FIRST_RETRY_SECONDS), self.longest_seconds) if failed else 0
        self._until = now + self._pause

    def is_over(self, now: float) -> bool:
        return now >= self._until
