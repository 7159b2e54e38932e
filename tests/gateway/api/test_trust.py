"""Declared trust through the public API."""

import json

import pytest

from cdgrs import limits
from cdgrs.client import Client, TrustEdge
from cdgrs.v1.trust_service_pb2 import ListTrustRequest, PutTrustRequest
from tests.gateway.town import fetch, refused


def triples(edges):
    return [(edge.truster_id, edge.trustee_id, edge.weight) for edge in edges]


def exported(client):
    return [edge for part in client.export_trust() for edge in triples(part.edges)]


def test_edges_are_put_replaced_listed_and_deleted_on_any_gateway(api, other_api, new):
    ann, ben, cat = map(new, ("ann", "ben", "cat"))
    assert (
        api.put_trust([(ann, cat, 0.3), (ann, ben), TrustEdge(truster_id=cat, trustee_id=ben)]).counts.stored
        == 3
    )
    assert triples(other_api.list_trust(ann).edges) == [(ann, ben, 1), (ann, cat, 0.3)]
    assert api.put_trust([(ann, ben, 0)]).counts.replaced == 1
    assert triples(other_api.list_trust(ben, incoming=True).edges) == [(ann, ben, 0), (cat, ben, 1)]
    for _ in range(2):
        api.delete_trust(ann, ben)
    assert triples(other_api.list_trust(ben, incoming=True).edges) == [(cat, ben, 1)]


def test_a_friendship_is_an_edge_each_way_and_a_given_reverse_keeps_its_weight(api, new):
    ann, ben, cat = map(new, ("ann", "ben", "cat"))
    api.put_trust([(ann, ben, 0.5), (ann, cat, 0.2), (cat, ann, 0.9)], mutual=True)
    assert triples(api.list_trust(ann).edges) == [(ann, ben, 0.5), (ann, cat, 0.2)]
    assert triples(api.list_trust(ann, incoming=True).edges) == [(ben, ann, 0.5), (cat, ann, 0.9)]
    api.delete_trust(ann, ben, mutual=True)
    api.delete_trust(ann, cat)
    assert triples(api.list_trust(ann, incoming=True).edges) == [(cat, ann, 0.9)]


def test_a_write_that_is_sent_again_does_not_undo_a_later_one(api, new):
    edge = TrustEdge(truster_id=new("ann"), trustee_id=new("ben"))
    request = PutTrustRequest(edges=[edge], request_id=new("request"))
    api.stubs.trust.PutTrust(request)
    api.delete_trust(new("ann"), new("ben"))
    api.stubs.trust.PutTrust(request)
    assert not api.list_trust(new("ann")).edges


@pytest.mark.parametrize(
    ("edge", "field"),
    [
        (("", "b"), "truster_id"),
        (("a", "b\n"), "trustee_id"),
        (("a", "a"), "trustee_id"),
        *((("a", "b", weight), "weight") for weight in (-1, 1.5, float("nan"))),
    ],
)
def test_a_bad_edge_is_named_and_nothing_is_stored(api, new, edge, field):
    with refused("INVALID_ARGUMENT", rf"^edges\[1\]\.{field}: "):
        api.put_trust([(new("ann"), new("ben")), edge])
    assert not api.list_trust(new("ann")).edges


def test_http_puts_and_lists_edges(town, new):
    edge = {"trusterId": new("ann"), "trusteeId": new("ben")}
    fetch(town.http_address, "/cdgrs.v1.TrustService/PutTrust", {"edges": [edge]})
    listed = fetch(town.http_address, "/cdgrs.v1.TrustService/ListTrust", {"userId": new("ann")})
    assert json.loads(listed.data)["edges"] == [edge | {"weight": 1}]


@pytest.fixture(scope="module")
def own(start_module_cluster):
    with Client(start_module_cluster(["restaurants"]).address) as client:
        yield client


def test_the_longest_list_is_paged_and_exported_whole_and_takes_no_more(own):
    edges = [("keen", f"n{n:05}", 1) for n in range(limits.TRUSTEES)]
    own.put_trust(edges, mutual=True)
    with refused("INVALID_ARGUMENT", f'^edges: "keen" would trust {limits.TRUSTEES + 1} users'):
        own.put_trust([("keen", "one more")])
    assert own.put_trust(edges[:1]).counts.replaced == 1
    assert len(own.stubs.trust.ListTrust(ListTrustRequest(user_id="keen")).edges) == 100
    export = own.export_user("keen")
    assert triples(own.list_trust("keen").edges) == triples(export.trust) == edges
    assert len(export.trust_received) == limits.TRUSTEES
    own.erase_user("keen")


def test_an_export_names_whom_a_user_trusts_and_not_who_trusts_them(api, new):
    api.put_trust([(new("ann"), new("ben")), (new("fan"), new("ann"), 0.4)])
    export = api.export_user(new("ann"))
    assert triples(export.trust) == [(new("ann"), new("ben"), 1)]
    assert export.trust_received == [0.4]
    assert new("fan") not in str(export)


def test_erasure_removes_edges_both_ways_and_a_backup_keeps_the_rest(own, start_cluster):
    own.put_trust([("ann", "gone"), ("gone", "ben"), ("ann", "ben", 0.5), ("cat", "gone")])
    assert not own.erase_user("gone").pending
    assert exported(own) == [("ann", "ben", 0.5)]
    parts = [reply.part for reply in own.backup()]
    assert not any(b"gone" in part.chunk for part in parts)
    with refused("FAILED_PRECONDITION", "restore into an empty cluster"):
        own.restore(parts)
    with Client(start_cluster(["restaurants"]).address) as empty:
        empty.restore(parts)
        assert exported(empty) == [("ann", "ben", 0.5)]
