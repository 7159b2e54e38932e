"""The gateway's own Prometheus metrics."""

from prometheus_client import Counter, Gauge

DEGRADED = Counter("cdgrs_degraded_answers_total", "Answers given without a service.", ["missing"])
ADVISER_HITS = Counter("cdgrs_adviser_cache_hits_total", "Members whose advisers were in the cache.")
ADVISER_MISSES = Counter("cdgrs_adviser_cache_misses_total", "Members whose advisers had to be fetched.")
ADVISER_BYTES = Gauge("cdgrs_adviser_cache_bytes", "The size of the adviser cache.")
PENDING_ERASURES = Gauge("cdgrs_pending_erasures", "Erasures that have not finished.")
