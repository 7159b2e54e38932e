"""Leaving a foreground command in good order."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def until_signalled() -> Iterator[None]:
    """End the body quietly at SIGINT, SIGTERM or SIGHUP. Further signals do not disturb its clean-up."""

    def leave(*_: object) -> None:
        for number in earlier:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    earlier = {n: signal.signal(n, leave) for n in _SIGNALS if not (n == signal.SIGHUP and under_nohup)}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
