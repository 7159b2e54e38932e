import re
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

import grpc
import pytest
import trustme
from grpc import StatusCode

from cdgrs.client import AsyncClient, CdgrsError, Client, RatingColumns, query
from cdgrs.client.arguments import QueryOptions
from cdgrs.v1.constraints_pb2 import Constraints
from cdgrs.v1.ranking_pb2 import STRATEGY_LEAST_MISERY
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest


def test_every_public_call_has_a_method(client):
    calls = [call for stub in vars(client.stubs).values() for call in vars(stub)]
    assert "Recommend" in calls
    assert [call for call in calls if not hasattr(client, re.sub(r"\B(?=[A-Z])", "_", call).lower())] == []


def test_every_field_of_a_query_is_an_option():
    fields = {*RecommendRequest.DESCRIPTOR.fields_by_name, *Constraints.DESCRIPTOR.fields_by_name}
    assert fields - {"domain", "member_ids", "constraints"} == QueryOptions.__optional_keys__


def test_a_query_takes_plain_values():
    friday = datetime(2027, 1, 8, 18, tzinfo=UTC)
    request = query(
        "hotels", "ana", strategy="Least-Misery", near=(0, 0), all_tags="spa", open_at=friday, max_price=0
    )
    assert (request.member_ids, request.strategy) == (["ana"], STRATEGY_LEAST_MISERY)
    assert request.constraints == Constraints(
        near={}, all_tags=["spa"], open_at=friday.isoformat(), max_price=0
    )


def test_a_misspelt_option_or_value_is_refused():
    with pytest.raises(TypeError, match="all_tag"):
        query("hotels", "ana", all_tag=None)
    with pytest.raises(CdgrsError, match=r"strategy: .*least_misery"):
        query("hotels", "ana", strategy="misery")


def test_refusals_of_calls_and_streams_carry_their_code(client):
    for call in (lambda: client.recommend("bars", "ana"), lambda: list(client.export_ratings("bars"))):
        with pytest.raises(CdgrsError, match="bars") as refusal:
            call()
        assert refusal.value.code == StatusCode.NOT_FOUND


async def test_the_async_client_writes_streams_and_raises_alike(cluster):
    user = uuid4().hex
    async with AsyncClient(cluster.address) as client:
        batches = [RatingColumns(user_ids=[user], item_ids=[item], ratings=[4]) for item in ("a", "b")]
        assert [reply.counts.stored async for reply in client.import_ratings("hotels", batches)] == [1, 1]
        await client.rate("hotels", user, "a", 2)
        assert [row.rating for row in (await client.list_ratings("hotels", user)).ratings] == [2, 4]
        with pytest.raises(CdgrsError, match="rating"):
            await client.rate("hotels", user, "a", 9)
        with pytest.raises(CdgrsError, match="bars"):
            await anext(client.export_ratings("bars"))


def test_a_dead_gateway_among_several_is_passed_over(cluster, ports):
    with Client(f"{ports.reserve()},{cluster.address}") as client:
        assert all(client.get_status().domains for _ in range(4))


def test_a_call_to_a_silent_server_ends_at_the_deadline():
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        Client(f"127.0.0.1:{silent.getsockname()[1]}", timeout=0.2) as client,
        pytest.raises(CdgrsError) as refusal,
    ):
        client.get_status()
    assert refusal.value.code == StatusCode.DEADLINE_EXCEEDED


def test_tls_trusts_only_the_given_authority_with_one_address_or_several(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ours.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    leaf = authority.issue_cert("localhost")
    credentials = grpc.ssl_server_credentials(
        [(leaf.private_key_pem.bytes(), leaf.cert_chain_pems[0].bytes())]
    )
    server = grpc.server(ThreadPoolExecutor(1))
    address = f"localhost:{server.add_secure_port('127.0.0.1:0', credentials)}"
    server.start()
    try:
        for addresses in (address, f"{address},{address}"):
            for name, code in [("ours.pem", StatusCode.UNIMPLEMENTED), ("other.pem", StatusCode.UNAVAILABLE)]:
                with (
                    Client(addresses, tls_authority=tmp_path / name) as client,
                    pytest.raises(CdgrsError) as refusal,
                ):
                    client.get_status()
                assert refusal.value.code == code
    finally:
        server.stop(None)


def test_the_manuals_example_runs(cluster, capsys):
    manual = (Path(__file__).parents[3] / "docs/client.md").read_text()
    example = manual.partition("```python")[2].partition("```")[0]
    exec(example.replace("127.0.0.1:50051", cluster.address), {})
    assert "dosa-hut" in capsys.readouterr().out
