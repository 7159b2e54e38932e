import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("cdgrs_cli.main", "grpc numpy pydantic rich duckdb"), ("cdgrs.client", "numpy pydantic redis")],
)
def test_starting_imports_nothing_heavy(module, heavy):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert module in loaded.split() and not set(heavy.split()) & set(loaded.split())


def test_without_a_cluster_the_program_says_so_in_one_line(ports):
    command = [sys.executable, "-m", "cdgrs_cli", "status"]
    outcome = subprocess.run(command, env={"CDGRS_ADDRESS": ports.reserve()}, capture_output=True, text=True)
    assert outcome.returncode == 1 and outcome.stderr.count("\n") == 1 and "CDGRS_ADDRESS" in outcome.stderr
