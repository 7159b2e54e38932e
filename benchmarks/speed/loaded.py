"""Clusters that are loaded and refreshed, and that refresh again only when asked."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks import bench, csv_files
from benchmarks.speed.load import Groups
from cdgrs_cli.city import DOMAINS, City, load_city

ON_REQUEST = {"CDGRS_AUTO_REFRESH": "false"}


def training_file(options: Namespace) -> Path:
    return options.data_dir / options.reviews / "train.csv"


def review_groups(options: Namespace) -> Groups:
    train = training_file(options)
    return Groups(list({row["user_id"] for row in csv_files.read(train)}), csv_files.domains_of(train))


@contextmanager
def with_reviews(options: Namespace) -> Iterator[bench.Bench]:
    with bench.start(csv_files.domains_of(training_file(options)), env=ON_REQUEST) as ours:
        ours.cdgrs("import", "ratings", training_file(options))
        ours.client.refresh()
        yield ours


@contextmanager
def with_city(city: City, domains: tuple[str, ...] = DOMAINS, **options: Any) -> Iterator[bench.Bench]:
    with bench.start(domains, env=ON_REQUEST, **options) as ours:
        load_city(ours.client, city, domains)
        ours.client.refresh()
        yield ours
