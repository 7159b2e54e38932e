"""`cdgrs demo`, and the README's examples run against it as they are written."""

import json
import os
import re
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace

import pytest

from cdgrs.client import Client
from cdgrs_cli.city import FRIENDS
from cdgrs_cli.cluster.ports import is_open

README = (Path(__file__).parents[1] / "README.md").read_text()
COMMAND = [sys.executable, "-m", "cdgrs_cli", "demo", "--ratings=20000", "--port=0", "--http-port=0"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """One demo for the module. The last test stops it."""
    scratch = tmp_path_factory.mktemp("demo")
    env = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        COMMAND, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env
    ) as process:
        try:
            output = "".join(takewhile(lambda line: not line.startswith("Ctrl-C"), process.stdout))
            ready = re.search(r"^ready +CDGRS_ADDRESS=(\S+) +http://([^/]+)/", output, re.MULTILINE)
            assert ready, output
            yield SimpleNamespace(
                process=process, scratch=scratch, output=output, address=ready[1], http_address=ready[2]
            )
        finally:
            process.terminate()


@pytest.fixture
def example(demo):
    """`example(start)` is the code block that starts so, with this demo's addresses."""

    def example(start):
        (block,) = (b for b in re.findall(r"```\w+\n(.*?)```", README, re.DOTALL) if b.startswith(start))
        return block.replace("127.0.0.1:50051", demo.address).replace("127.0.0.1:8080", demo.http_address)

    return example


def run(*command):
    env = os.environ | {"no_proxy": "127.0.0.1"}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


def test_the_demo_prints_an_answer_and_goes_on_serving(demo):
    assert "generated" in demo.output
    assert re.search(rf"^#.*{' +'.join(FRIENDS)}.*why\n1 ", demo.output, re.MULTILINE)
    with Client(demo.address) as client:
        assert len(client.recommend("hotels", ["asha", "ben"]).recommendations) == 10


def test_the_demo_prints_a_day_and_a_command_that_gives_the_same_day(demo):
    command, day = re.search(
        r"^  cdgrs (plan .*?)\n\n(Plan 1: .*?)\nBest stop", demo.output, re.M | re.S
    ).groups()
    assert len(day.splitlines()) == 5
    assert day in run("sh", "-c", f"CDGRS_ADDRESS={demo.address} {sys.executable} -m cdgrs_cli {command}")


def test_the_python_example_prints_a_dinner_list(example):
    lines = run(sys.executable, "-c", example("from cdgrs")).splitlines()
    assert len(lines) == 10
    assert all("'dara': " in line for line in lines)


@pytest.mark.parametrize("program", ["grpcurl", "curl"])
def test_the_shell_examples_print_three_hotels(example, tool, program):
    tool(program)
    answer = json.loads(run("sh", "-c", example(program)))
    stars = {"grpcurl": "predicted_ratings", "curl": "predictedRatings"}[program]
    assert [entry[stars].keys() for entry in answer["recommendations"]] == [{"asha", "ben"}] * 3


def test_a_stopped_demo_leaves_nothing(demo):
    demo.process.terminate()
    assert demo.process.wait() == 0
    assert not is_open(demo.address)
    assert not list(demo.scratch.iterdir())
