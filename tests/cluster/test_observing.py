"""Metrics, logs and traces."""

import json
import signal
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Status
from prometheus_client.parser import text_string_to_metric_families

from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest
from tests.waiting import eventually

RECOMMEND = "cdgrs.v1.RecommendationService.Recommend"
USER = "very-private-id"


@pytest.fixture(scope="module")
def collector():
    """An OTLP endpoint, and the bodies that it has been sent."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/v1/traces", bodies
        server.shutdown()


@pytest.fixture(scope="module")
def cluster(collector, start_module_cluster):
    env = {"CDGRS_LOG_LEVEL": "DEBUG", "CDGRS_OTLP_ENDPOINT": collector[0], "OTEL_BSP_SCHEDULE_DELAY": "100"}
    return start_module_cluster(env=env)


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        client.put_ratings("hotels", [(USER, "inn", 5), ("bob", "inn", 4), ("bob", "lodge", 5)])
        client.rate("restaurants", "bob", "diner", 4)
        yield client


def ask(client, header, value):
    client.rate("hotels", USER, "inn", 5)  # Cached contexts would keep the aggregator out of the call.
    request = RecommendRequest(domain="restaurants", member_ids=[USER])
    return client.stubs.recommendation.Recommend(request, metadata=[(header, value)])


def metric(cluster, service, name, **labels):
    """Sum the matching samples of a service, found as Prometheus would find it. None without any."""
    targets = json.loads((cluster.data_dir / "metrics-targets.json").read_text())
    (address,) = next(group["targets"] for group in targets if group["labels"]["service"] == service)
    with urllib.request.urlopen(f"http://{address}/metrics") as reply:
        samples = [
            s for family in text_string_to_metric_families(reply.read().decode()) for s in family.samples
        ]
    values = [s.value for s in samples if s.name == name and labels.items() <= s.labels.items()]
    return sum(values) if values else None


def test_a_request_id_follows_the_call_through_the_logs(cluster, client):
    ask(client, "x-request-id", "follow-me")
    for name in ("gateway", "aggregator", "restaurants"):
        log = cluster.processes[name][0].log.read_text()
        entries = [json.loads(line) for line in log.splitlines() if "follow-me" in line]
        assert {(entry["request_id"], entry["code"]) for entry in entries} == {("follow-me", "OK")}, name
        assert USER not in log


def spans_of(collector, trace):
    batches = [ExportTraceServiceRequest.FromString(body).resource_spans for body in collector[1]]
    spans = [s for batch in batches for each in batch for scope in each.scope_spans for s in scope.spans]
    return {span.name: span for span in spans if span.trace_id.hex() == trace}


def outcome(span):
    return span.status.code, {each.key: each.value.string_value for each in span.attributes}


def test_one_trace_spans_the_services(client, collector):
    trace = "5b8aa5a2d2c872e8321cf37308d69df2"
    ask(client, "traceparent", f"00-{trace}-051581bf3cb55c13-01")
    wanted = {RECOMMEND, "cdgrs.v1.AggregatorService.GetUserContexts", "cdgrs.v1.DomainService.Rank"}
    eventually(lambda: spans_of(collector, trace).keys() >= wanted)
    assert not any(USER.encode() in body for body in collector[1])
    assert outcome(spans_of(collector, trace)[RECOMMEND]) == (
        Status.STATUS_CODE_UNSET,
        {
            "rpc.system.name": "grpc",
            "rpc.method": "cdgrs.v1.RecommendationService/Recommend",
            "rpc.status_code": "OK",
        },
    )


def test_a_missed_deadline_is_an_error_in_the_metrics_and_in_the_span(cluster, client, collector):
    trace, hotels = "6c9bb6b3e3d983f9432d048419e7ae03", cluster.processes["hotels"][0]
    client.recommend("hotels", [USER])
    hotels.send(signal.SIGSTOP)
    try:
        with pytest.raises(CdgrsError, match="Deadline"):
            client.stubs.recommendation.Recommend(
                RecommendRequest(domain="hotels", member_ids=[USER]),
                timeout=0.3,
                metadata=[("traceparent", f"00-{trace}-051581bf3cb55c13-01")],
            )
    finally:
        hotels.send(signal.SIGCONT)
    eventually(lambda: RECOMMEND in spans_of(collector, trace))
    status, attributes = outcome(spans_of(collector, trace)[RECOMMEND])
    assert (status, attributes["rpc.status_code"]) == (Status.STATUS_CODE_ERROR, "DEADLINE_EXCEEDED")
    assert metric(cluster, "gateway", "cdgrs_errors_total", method=RECOMMEND, code="DEADLINE_EXCEEDED") == 1
    eventually(lambda: not client.get_status().unreachable)


def test_metrics_count_calls_and_errors(cluster, client):
    before = metric(cluster, "gateway", "cdgrs_request_seconds_count", method=RECOMMEND) or 0
    client.recommend("hotels", [USER])
    with pytest.raises(CdgrsError):
        client.recommend("hotels", [])
    assert metric(cluster, "gateway", "cdgrs_request_seconds_count", method=RECOMMEND) == before + 2
    assert metric(cluster, "gateway", "cdgrs_errors_total", method=RECOMMEND, code="INVALID_ARGUMENT") == 1


def test_metrics_show_refresh_age_degraded_answers_and_replica_lag(cluster, client):
    client.refresh()
    eventually(lambda: 0 < metric(cluster, "aggregator", "cdgrs_refresh_age_seconds") < 600)

    before = metric(cluster, "gateway", "cdgrs_degraded_answers_total") or 0
    cluster.processes["redis"][0].stop()
    try:
        assert client.recommend("hotels", [USER]).stale
        assert metric(cluster, "gateway", "cdgrs_degraded_answers_total") > before
        eventually(lambda: metric(cluster, "hotels", "cdgrs_replica_lag_seconds") > 1)
    finally:
        cluster.processes["redis"][0].start()
    eventually(lambda: metric(cluster, "hotels", "cdgrs_replica_lag_seconds") < 1)
