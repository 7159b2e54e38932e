"""How much one file may take away. A file that is empty or cut off must not wipe a domain."""

import math

from cdgrs.errors import invalid

_USUAL_PERCENT = 10
_HANDFUL = 10  # So many may go from a small domain, if that leaves half of it.


def check_removals(file: str, things: str, removed: int, stored: int, max_percent: float | None) -> None:
    """Refuse a file that would remove more than the user's share of what is stored, or than the usual one."""
    if max_percent is None:
        allowed = max(stored * _USUAL_PERCENT / 100, min(_HANDFUL, stored / 2))
    else:
        allowed = stored * max_percent / 100
    if removed > allowed:
        percent = math.ceil(100 * removed / stored)
        raise invalid(
            file,
            f"it lacks {removed:,} of the {stored:,} {things}, so it may be cut off; if it is whole, "
            f"allow that with --max-removed {percent}; nothing was changed",
        )
