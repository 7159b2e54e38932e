"""The aggregator answers from the last refresh only for users who have not written since."""

import grpc
import pytest

from cdgrs.client import Client
from cdgrs.context_wire import read_context
from cdgrs.user_context import RATED
from cdgrs.v1.aggregator_service_pb2 import GetUserContextsRequest
from cdgrs.v1.aggregator_service_pb2_grpc import AggregatorServiceStub
from cdgrs.v1.neighborhood_pb2 import UserContext
from tests.waiting import eventually


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    cluster = start_module_cluster()
    with Client(cluster.address) as client:
        client.put_ratings(
            "hotels", [(f"u{u}", f"h{(u + n) % 9}", 1 + u * n % 5) for u in range(9) for n in range(4)]
        )
        client.refresh()
    return cluster


@pytest.fixture
def ask(cluster):
    with grpc.insecure_channel(cluster.processes["aggregator"][0].address) as channel:

        def ask(user_id, settled):
            request = GetUserContextsRequest(domain="restaurants", user_ids=[user_id], settled=settled)
            key = [("authorization", f"Bearer {cluster.internal_key}")]
            reply = AggregatorServiceStub(channel).GetUserContexts(request, metadata=key)
            return read_context(UserContext.FromString(reply.contexts[0])).sources.features, list(
                reply.unreachable
            )

        yield ask


def test_the_refreshs_features_are_those_that_the_domain_would_give(ask):
    assert ask("u1", settled=True)[0] == pytest.approx(ask("u1", settled=False)[0], abs=1e-5)


def test_a_write_retires_the_writers_features(ask, cluster):
    with Client(cluster.address) as client:
        client.rate("hotels", "u2", "another", 5)
    assert ask("u2", settled=False)[0][0, 0, RATED] == 5
    eventually(lambda: ask("u2", settled=True)[0][0, 0, RATED] == 5)


def test_a_source_that_is_down_is_named_although_its_features_are_at_hand(ask, cluster):
    (hotels,) = cluster.processes["hotels"]
    hotels.stop()
    assert eventually(lambda: ask("u1", settled=True)[1]) == ["hotels"]
    hotels.start()
    eventually(lambda: not ask("u1", settled=True)[1])
