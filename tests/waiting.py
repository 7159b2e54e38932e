"""Waiting for something that another process does."""

import time

from cdgrs.errors import CdgrsError


def eventually(check, seconds=60):
    """Return the first true result of `check`, which may be refused meanwhile."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            result = check()
        except CdgrsError as error:
            result = error
        else:
            if result:
                return result
        assert time.monotonic() < deadline, f"still {result!r}"
        time.sleep(0.05)
