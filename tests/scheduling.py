"""How pytest-xdist's workers share out the suite, so that no costly cluster starts twice."""

import subprocess
import sys

import pytest

# Session fixtures that fill a cluster with data. The bare `cluster` is cheap, and each worker has its own.
_FILLED_CLUSTERS = ("town", "site", "camps", "planner")

# Groups that take long, longest first. Begun late, one would keep the other workers waiting.
_LONGEST = (
    "tests/faults/test_fault_run.py",
    "tests/domain/test_numbers.py",
    "site",
    "tests/gateway/api/test_bad_requests.py",
    "tests/cluster/test_outside_redis.py",
    "tests/cluster/test_up.py",
    "tests/cluster/test_faults.py",
    "tests/cluster/test_data.py",
    "tests/paper/test_equations.py",
    "tests/answers/test_recorded_answers.py",
    "tests/gateway/api/test_admin.py",
    "tests/gateway/lifecycle/test_left_out_domains.py",
    "town",
    "tests/aggregator/training/test_refresh.py",
    "tests/cli/evaluation/test_command.py",
    "tests/test_demo.py",
)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Fill numba's cache before the workers start. Two processes that write it at once can mix it up."""
    for package in ("cdgrs_domain", "cdgrs_aggregator.planning"):
        subprocess.run([sys.executable, "-m", f"{package}.precompile"], check=True)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Make a group of each module, or of those that share a filled cluster, and put the longest first."""
    shared = {item.path: name for item in items for name in _FILLED_CLUSTERS if name in item.fixturenames}
    groups = {name: [] for name in _LONGEST}
    for item in items:
        name = shared.get(item.path) or item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(name))
        groups.setdefault(name, []).append(item)
    items[:] = [item for group in groups.values() for item in group]
