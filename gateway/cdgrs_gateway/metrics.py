"""The gateway's own Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

DEGRADED = Counter("cdgrs_degraded_answers_total", "Answers given without a service.", ["missing"])
CONTEXT_HITS = Counter("cdgrs_adviser_cache_hits_total", "Members whose contexts were in the cache.")
CONTEXT_MISSES = Counter("cdgrs_adviser_cache_misses_total", "Members whose contexts had to be fetched.")
CONTEXT_BYTES = Gauge("cdgrs_adviser_cache_bytes", "The size of the cache of members' contexts.")
PENDING_ERASURES = Gauge("cdgrs_pending_erasures", "Erasures that have not finished.")
CHOICES = Counter("cdgrs_choices_total", "Choices that were made, replaced or undone.", ["domain", "change"])
CHOSEN_RANK = Histogram(
    "cdgrs_chosen_rank", "The rank of what was chosen.", ["domain"], buckets=(1, 2, 3, 5, 10, 20, 50)
)
