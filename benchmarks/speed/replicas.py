"""How replicas divide the load, and what a request costs with more of them."""

import http.client
from argparse import Namespace

import numpy as np
import psutil
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.sections import Rows
from benchmarks.speed import load
from benchmarks.speed.loaded import with_city
from cdgrs_cli.city import generate_city
from cdgrs_cli.cluster.child import Child

_SCALED = {"restaurants": "Rank", "gateway": "Recommend"}  # With the method that a query calls.


def measure(options: Namespace) -> Rows:
    """Send the same queries, one at a time, to 1, 2 and 3 replicas of both the gateway and the domain."""
    city = generate_city()
    for count in (1, 2, 3):
        groups = load.Groups(city.people.ids.tolist(), ["restaurants"])
        with (
            with_city(city, ("restaurants", "hotels"), replicas=dict.fromkeys(_SCALED, count)) as ours,
            load.channel_to(ours.cluster.address) as channel,
        ):
            call, processes = channel.unary_unary(load.RECOMMEND), ours.cluster.processes
            for request in groups.seen(1_000 * count):  # Every replica has its own cache to fill.
                call(request)
            calls_before = {name: _calls(processes[name], method) for name, method in _SCALED.items()}
            cpu_before = {name: _cpu_seconds(children) for name, children in processes.items()}
            sent = len(load.latencies(call, iter(groups.seen(20_000)), 2 * options.seconds))
            figures = {
                f"{name}_cpu_ms": 1000 * (_cpu_seconds(children) - cpu_before[name]) / sent
                for name, children in processes.items()
                if name != "hotels"
            }
            for name, method in _SCALED.items():
                served = _calls(processes[name], method) - calls_before[name]
                figures[f"busiest_{name}_share"] = served.max() / served.sum()
        yield f"{count} of each", figures


def _cpu_seconds(children: list[Child]) -> float:
    return sum(sum(psutil.Process(child.pid).cpu_times()[:2]) for child in children)


def _calls(children: list[Child], method: str) -> np.ndarray:
    """Return how many calls of the method each replica has answered, from its metrics."""
    counts = []
    for child in children:
        connection = http.client.HTTPConnection(child.metrics_address)
        connection.request("GET", "/metrics")
        families = text_string_to_metric_families(connection.getresponse().read().decode())
        connection.close()
        samples = [
            sample for family in families for sample in family.samples if sample.name.endswith("_count")
        ]
        counts.append(
            sum(sample.value for sample in samples if sample.labels.get("method", "").endswith(method))
        )
    return np.array(counts)
