import os
import signal
import sys

from cdgrs_cli.cluster.child import Child
from cdgrs_cli.cluster.supervisor import Supervisor
from tests.waiting import eventually


def supervise(supervisor, folder, program):
    child = Child("toy", [sys.executable, "-c", program], os.environ, folder / "toy.log")
    supervisor.add([child])
    child.start()
    supervisor.wait_until_ready()
    return child


def test_a_process_that_dies_is_started_again(tmp_path):
    with Supervisor() as supervisor:
        child = supervise(supervisor, tmp_path, "import time; time.sleep(600)")
        first = child.pid
        child.send(signal.SIGKILL)
        eventually(lambda: child.pid != first and child.status is None)
    assert child.status == -signal.SIGTERM


def test_a_process_that_refuses_is_reported_and_left_down(tmp_path, capsys):
    program = """import time; time.sleep(1); print('{"message": "wrong format"}'); exit(78)"""
    with Supervisor() as supervisor:
        child = supervise(supervisor, tmp_path, program)
        first = child.pid
        assert eventually(lambda: capsys.readouterr().err.strip()) == "toy: wrong format"
        assert child.tend() is None
        assert child.pid == first


def test_a_long_log_is_set_aside(tmp_path):
    with Supervisor() as supervisor:
        child = supervise(supervisor, tmp_path, "import time; print('x' * 9_000_000); time.sleep(600)")
        eventually(lambda: (tmp_path / "toy.old").exists() and child.log.stat().st_size < 1_000_000)
