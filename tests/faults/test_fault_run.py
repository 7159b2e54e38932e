"""The short form of `python -m benchmarks.faults`."""

import pytest

from benchmarks.faults.lag import bulk_import, lagging_replica
from benchmarks.faults.overload import overload
from benchmarks.faults.redis_trouble import full_redis, planned_failover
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


def test_a_full_redis_refuses_writes_and_nothing_else(stage):
    assert full_redis(*stage).broken == []


def test_a_lone_replica_answers_throughout_a_bulk_import(stage):
    assert bulk_import(*stage, crowd=5_000).broken == []


def test_a_replica_that_wakes_to_a_gap_catches_up_while_writes_go_on(stage):
    assert lagging_replica(*stage, crowd=5_000, seconds=3, lose_log=True).broken == []


def test_a_planned_failover_loses_no_acknowledged_write(tool):
    tool("redis-sentinel")
    assert planned_failover(replicas=2, seconds=0).broken == []
