"""The Prometheus metrics that every service has."""

from prometheus_client import Counter, Gauge, Histogram

LATENCY = Histogram(
    "cdgrs_request_seconds",
    "Time taken to answer a call.",
    ["method"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60),
)
ERRORS = Counter("cdgrs_errors_total", "Calls that failed, by status code.", ["method", "code"])
REPLICA_LAG = Gauge("cdgrs_replica_lag_seconds", "Time since this replica last had all that Redis has.")
