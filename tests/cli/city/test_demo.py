import os
import re
import subprocess
import sys
from itertools import takewhile

from cdgrs.client import Client
from cdgrs_cli.city import FRIENDS
from cdgrs_cli.cluster.ports import is_open


def test_the_demo_answers_then_serves_until_it_is_stopped_and_leaves_nothing(tmp_path):
    command = [
        sys.executable,
        "-m",
        "cdgrs_cli",
        "demo",
        "--ratings",
        "20000",
        "--port",
        "0",
        "--http-port",
        "0",
    ]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env
    ) as demo:
        try:
            output = "".join(takewhile(lambda line: not line.startswith("Ctrl-C"), demo.stdout))
            assert "generated" in output
            assert re.search(rf"^#.*{' +'.join(FRIENDS)}.*why\n1 ", output, re.MULTILINE)
            address = re.search(r"^ready +CDGRS_ADDRESS=(\S+)", output, re.MULTILINE)[1]
            with Client(address) as client:
                assert len(client.recommend("hotels", ["asha", "ben"]).recommendations) == 10
        finally:
            demo.terminate()
    assert demo.returncode == 0
    assert not is_open(address)
    assert not list(tmp_path.iterdir())
