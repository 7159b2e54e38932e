"""Whether numba's cache of the domain service is up to date. If not, every domain would compile at once."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path


def kernels_are_compiled() -> bool:
    """Say whether there is a cache, and the source has not changed since."""
    cached = [file.stat().st_mtime for file in _files("*.nbi")]
    return bool(cached) and min(cached) >= max(file.stat().st_mtime for file in _files("*.py"))


def note_kernels_compiled() -> None:
    """Date the whole cache now, since numba rewrites only what has changed."""
    with suppress(OSError):  # It may be another user's.
        for file in _files("*.nbi"):
            file.touch()


def _files(pattern: str) -> list[Path]:
    spec = find_spec("cdgrs_domain")
    assert spec and spec.origin
    return list(Path(spec.origin).parent.rglob(pattern))
