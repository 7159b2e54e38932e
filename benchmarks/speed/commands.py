"""Commands that start from nothing."""

import subprocess
import tempfile
import time
from argparse import Namespace
from statistics import median

from benchmarks.bench import CDGRS, environment, run
from benchmarks.sections import Rows
from benchmarks.speed.processes import seconds_of
from cdgrs.client import Client
from cdgrs_cli.city import DOMAINS, generate_city, load_city
from cdgrs_cli.cluster import LocalCluster


def measure_start_up(_: Namespace) -> Rows:
    """All of these find numba's cache filled."""
    yield "cdgrs --help", {"seconds": median(seconds_of(run, CDGRS, "--help") for _ in range(5))}
    with tempfile.TemporaryDirectory() as folder:
        with (
            LocalCluster(f"{folder}/city", DOMAINS) as cluster,
            Client(cluster.address, key="", tls_authority="") as client,
        ):
            load_city(client, generate_city())
            client.refresh()
        yield "cdgrs up, empty", _until_ready("up", "--data-dir", f"{folder}/empty")
        yield "cdgrs up, with the demo's data", _until_ready("up", "--data-dir", f"{folder}/city")
    yield "cdgrs demo, to its first answer", _until_ready("demo")


def measure_evaluate(options: Namespace) -> Rows:
    yield (
        "cdgrs evaluate, Ciao",
        {"seconds": seconds_of(run, CDGRS, "evaluate", options.data_dir / "ciao/train.csv")},
    )


def _until_ready(*arguments: str) -> dict[str, float]:
    began, command = time.perf_counter(), [CDGRS, *arguments, "--port", "0", "--http-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment()) as process:
        try:
            if not any(line.startswith("ready") for line in process.stdout or ()):
                raise RuntimeError(f"cdgrs {arguments[0]} ended before it was ready")
            return {"seconds": time.perf_counter() - began}
        finally:
            process.terminate()
