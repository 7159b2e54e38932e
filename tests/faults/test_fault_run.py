"""The short form of `python -m benchmarks.faults`."""

import pytest

from benchmarks.faults.overload import overload
from benchmarks.faults.restore import interrupted_restore
from benchmarks.faults.scenarios import kills, one_of_two, outage
from benchmarks.faults.stage import loaded_cluster


@pytest.fixture(scope="module")
def stage():
    with loaded_cluster(20_000) as stage:
        yield stage


def test_killing_each_process_loses_no_write_and_repeats_none(stage):
    assert kills(*stage, count=9).broken == []


def test_no_read_fails_when_one_of_two_replicas_is_killed_frozen_or_restarted(stage):
    assert one_of_two(*stage, services=["restaurants", "gateway"]).broken == []


@pytest.mark.parametrize("name", ["hotels", "aggregator"])
def test_answers_name_a_service_that_is_down_until_it_returns(stage, name):
    assert outage(*stage, name=name).broken == []


def test_overload_is_refused_and_the_cluster_recovers(stage):
    cluster, _, users = stage
    assert overload(cluster, users, seconds=3, factor=3).broken == []


def test_a_restore_that_redis_dies_under_is_told_and_can_be_run_again(stage):
    _, client, users = stage
    assert interrupted_restore(client, users[0], victims=["redis"]).broken == []
