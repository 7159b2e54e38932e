"""A throw-away cluster with default settings, and the ways to call it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cdgrs.client import Client
from cdgrs_cli.cluster import LocalCluster

CDGRS = str(Path(sys.executable).with_name("cdgrs"))


def environment(address: str = "") -> dict[str, str]:
    """Return an environment that knows no cluster but the one at `address`."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("CDGRS_")}
    return others | ({"CDGRS_ADDRESS": address} if address else {})


def run(*command: object, address: str = "", output: Path | None = None) -> str:
    """Run a program. Return what it prints, and save that in `output`."""
    done = subprocess.run(list(map(str, command)), env=environment(address), capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))[:200]}: {done.stderr.decode()[-2000:]}")
    if output:
        output.write_bytes(done.stdout)
    return done.stdout.decode()


@dataclass(frozen=True)
class Bench:
    """A running cluster, a client of it, and a folder for scratch files."""

    cluster: LocalCluster
    client: Client
    folder: Path

    def cdgrs(self, *arguments: object, output: Path | None = None) -> str:
        """Run the `cdgrs` command against the cluster."""
        return run(CDGRS, *arguments, address=self.cluster.address, output=output)


@contextmanager
def start(domains: Sequence[str], **options: Any) -> Iterator[Bench]:
    """Start a cluster, with the options of LocalCluster."""
    with (
        tempfile.TemporaryDirectory(prefix="cdgrs-benchmark-") as folder,
        LocalCluster(Path(folder, "cluster"), domains, **options) as cluster,
        Client(cluster.address, key="", tls_authority="") as client,
    ):
        yield Bench(cluster, client, Path(folder))
