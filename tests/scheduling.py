"""How pytest-xdist's workers share out the suite, so that no costly cluster starts twice."""

import subprocess
import sys

import pytest

# Session fixtures that fill a cluster with data. The bare `cluster` is cheap, and each worker has its own.
_FILLED_CLUSTERS = ("town", "site", "camps")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Fill numba's cache before the workers start. Two processes that write it at once can mix it up."""
    subprocess.run([sys.executable, "-m", "cdgrs_domain.precompile"], check=True)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Group the modules that share a filled cluster, and hand out the groups marked `long` first."""
    shared = {item.path: name for item in items for name in _FILLED_CLUSTERS if name in item.fixturenames}
    groups = {}
    for item in items:
        name = shared.get(item.path) or item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(name))
        groups.setdefault(name, []).append(item)
    longest_first = sorted(groups.values(), key=lambda group: not any(map(_is_long, group)))
    items[:] = [item for group in longest_first for item in group]


def _is_long(item):
    return item.get_closest_marker("long") is not None
