"""`cdgrs import places` on generated extracts of two sizes: its time, and the command's own memory."""

import random
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

import osmium
import psutil
from osmium.osm.mutable import Node

from benchmarks import bench
from benchmarks.sections import Rows
from cdgrs_cli.city import DOMAINS

_SIZES = (10_000, 100_000)
_OTHER_NODES_A_PLACE = 9
_KINDS = (("amenity", "restaurant"), ("shop", "clothes"), ("tourism", "hotel"), ("tourism", "museum"))
_CHAIN_SHARE = 0.1
_SAMPLE_SECONDS = 0.05


def measure(_: Namespace) -> Rows:
    for size in _SIZES:
        with bench.start(DOMAINS) as ours:
            extract = write_extract(ours.folder / "country.osm.pbf", size)
            yield f"{size:,} places", _measured(ours, "import", "places", extract)
            yield f"{size:,} places, unchanged", _measured(ours, "import", "places", extract, "--hide-gone")


def write_extract(path: Path, places: int) -> Path:
    draw = random.Random(0)
    with osmium.SimpleWriter(str(path)) as writer:
        for number in range(1, places * (_OTHER_NODES_A_PLACE + 1) + 1):
            tags = {}
            if number % (_OTHER_NODES_A_PLACE + 1) == 0:
                name = "Chain" if draw.random() < _CHAIN_SHARE else f"Place {number}"
                tags = dict([draw.choice(_KINDS)], name=name, opening_hours="Mo-Sa 10:00-20:00")
            writer.add(Node(id=number, location=(draw.uniform(22, 29), draw.uniform(61, 65)), tags=tags))
    return path


def _measured(ours: bench.Bench, *arguments: object) -> dict[str, float]:
    began, peak = time.perf_counter(), 0
    env = bench.environment(ours.cluster.address)
    with psutil.Popen(
        [bench.CDGRS, *map(str, arguments)], env=env, stdout=DEVNULL, stderr=DEVNULL
    ) as command:
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, command.memory_info().rss)
            time.sleep(_SAMPLE_SECONDS)
    if command.returncode:
        raise RuntimeError(f"cdgrs import places exited with {command.returncode}")
    return {"seconds": time.perf_counter() - began, "peak_rss_mb": peak / 1e6}
