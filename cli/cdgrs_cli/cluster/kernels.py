"""Whether numba's cache of a package is up to date. If not, every domain would compile at once."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("cdgrs_domain", "cdgrs_aggregator/planning")
"""The folders with kernels. Each has a `precompile` module."""


def kernels_are_compiled(package: str) -> bool:
    """Say whether there is a cache, and the source has not changed since."""
    cached = [file.stat().st_mtime for file in _files(package, "*.nbi")]
    return bool(cached) and min(cached) >= max(file.stat().st_mtime for file in _files(package, "*.py"))


def note_kernels_compiled(package: str) -> None:
    """Date the whole cache now, since numba rewrites only what has changed."""
    with suppress(OSError):  # It may be another user's.
        for file in _files(package, "*.nbi"):
            file.touch()


def _files(package: str, pattern: str) -> list[Path]:
    service, _, folder = package.partition("/")  # Finding a subpackage would import the service.
    spec = find_spec(service)
    assert spec and spec.origin
    return list(Path(spec.origin).parent.joinpath(folder).rglob(pattern))
