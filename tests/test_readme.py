"""The README's examples, run as they are written against the demo."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

README = (Path(__file__).parents[1] / "README.md").read_text()


@pytest.fixture(scope="module")
def example():
    """`example(start)` is the code block that starts so, with this demo's addresses."""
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
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            addresses = []
            while len(addresses) < 2:
                line = demo.stdout.readline()
                assert line, "the demo ended before it gave its addresses"
                addresses += [
                    found for found in re.findall(r"127\.0\.0\.1:\d+", line) if found not in addresses
                ]

            def example(start):
                (block,) = (
                    b for b in re.findall(r"```\w+\n(.*?)```", README, re.DOTALL) if b.startswith(start)
                )
                return block.replace("127.0.0.1:50051", addresses[0]).replace("127.0.0.1:8080", addresses[1])

            yield example
        finally:
            demo.terminate()


def run(*command):
    env = os.environ | {"no_proxy": "127.0.0.1"}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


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
