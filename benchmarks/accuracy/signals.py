"""What each group of signals adds: `blend` with all that a data set has, and then without one thing.

But for the options of a query, each is a new cluster and a new refresh, so that the other signals' weights
make up for the loss as far as they can.
"""

import os
from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks import csv_files
from benchmarks.accuracy import ours
from benchmarks.accuracy.data_sets import DataSet, Figures, open_data_set
from benchmarks.sections import Rows

_ITEM_FIELDS = {"positions": ("latitude", "longitude"), "tags-and-text": ("name", "description", "tags")}
INPUTS = ("other-domains", "influence", "declared-trust", *_ITEM_FIELDS)
COLLABORATIVE_READERS = ("taste", "votes", "item_to_item")


def measure(options: Namespace) -> Rows:
    """Yield the figures of lists. An input that a data set lacks gets no row."""
    for name in options.sets:
        with open_data_set(name, options) as data:
            for label, figures in _leave_each_out(data, options.inputs, options.readers):
                yield f"{name} {label}", figures


def _leave_each_out(data: DataSet, inputs: Sequence[str], readers: Sequence[str]) -> Rows:
    with ours.start(data) as cluster:
        ours.train(cluster, data.train, trust=data.trust)
        yield "with everything", ours.list_figures(cluster, data, "blend")
        if "influence" in inputs:
            yield "without influence", ours.list_figures(cluster, data, "blend-no-influence")
        if "other-domains" in inputs and len(data.domains) > 1:
            yield "without other-domains or influence", ours.list_figures(cluster, data, "blend-one-domain")
    if "declared-trust" in inputs and data.trust:
        yield "without declared-trust", _retrained(data, trust=None)
    items = csv_files.read(data.items) if data.items else []
    for name, fields in _ITEM_FIELDS.items():
        if name in inputs and any(item.get(field) for item in items for field in fields):
            yield f"without {name}", _retrained(data, data.trust, unread=fields)
    for reader in readers:
        yield f"without reader {reader}", _retrained(data, data.trust, env=_muting(reader))


def _retrained(
    data: DataSet, trust: Path | None, unread: Sequence[str] = (), env: Mapping[str, str] | None = None
) -> Figures:
    with ours.start(data, unread=unread, env=env) as cluster:
        ours.train(cluster, data.train, trust=trust)
        return ours.list_figures(cluster, data, "blend")


def _muting(reader: str) -> dict[str, str]:
    """Return an environment in which Python runs muting/sitecustomize.py before any service's own code."""
    folders = [str(Path(__file__).with_name("muting")), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, folders)), "BENCHMARK_MUTED_READER": reader}
