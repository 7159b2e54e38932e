"""A throw-away cluster that has learnt from the training part of a split, or from all of it but one input."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from cdgrs.client import Client, Item
from cdgrs_cli.cluster import LocalCluster
from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.side_data import SideData
from cdgrs_cli.importing import in_requests

_ITEM_FIELDS = {"positions": ("position",), "tags": ("tags",), "text": ("name", "description")}
_ROWS_PER_CALL = 2_000


@dataclass(frozen=True)
class Training:
    """Every domain has a scale and ratings, though maybe none."""

    scales: dict[str, tuple[float, float]]
    ratings: dict[str, DomainRatings]
    side: SideData

    def each_input_left_out(self) -> Iterator[tuple[str, "Training"]]:
        """Yield the name of each input that is there, and the rest. Visits stay where nothing is rated."""
        side = self.side
        unrated = {name: visits for name, visits in side.visits.items() if not len(self.ratings[name])}
        for name, fields in _ITEM_FIELDS.items():
            items = {domain: [_without(item, fields) for item in of] for domain, of in side.items.items()}
            if items != side.items:
                yield name, replace(self, side=replace(side, items=items))
        if any(visits for name, visits in side.visits.items() if name not in unrated):
            yield "visits", replace(self, side=replace(side, visits=unrated))
        if side.trust:
            yield "declared_trust", replace(self, side=replace(side, trust=[]))


@contextmanager
def trained_cluster(training: Training) -> Iterator[Client]:
    with (
        tempfile.TemporaryDirectory(prefix="cdgrs-evaluate-") as folder,
        LocalCluster(
            folder,
            list(training.scales),
            scales={name: f"{low}:{high}" for name, (low, high) in training.scales.items()},
            env={"CDGRS_AUTO_REFRESH": "false"},
        ) as cluster,
        Client(cluster.address, key="", tls_authority="") as client,
    ):
        for name, ratings in training.ratings.items():
            for items in in_requests(training.side.items.get(name, ()), _ROWS_PER_CALL):
                client.put_items(name, items)
            if len(ratings):
                list(client.import_ratings(name, ratings.batches()))
            for visits in in_requests(training.side.visits.get(name, ()), _ROWS_PER_CALL):
                client.put_visits(name, visits)
        for edges in in_requests(training.side.trust, _ROWS_PER_CALL):
            client.put_trust(edges)
        client.refresh()
        yield client


def _without(item: Item, fields: Sequence[str]) -> Item:
    return Item(**{field.name: value for field, value in item.ListFields() if field.name not in fields})
