"""Group queries on real ratings, against LensKit behind grpc.aio."""

from argparse import Namespace

from benchmarks.sections import Rows
from benchmarks.speed import load
from benchmarks.speed.loaded import review_groups, training_file, with_reviews
from benchmarks.speed.processes import serving


def measure(options: Namespace) -> Rows:
    """Ours are whole answers, with stars and reasons, saved for feedback. The peer's are ten ids."""
    groups, seconds = review_groups(options), options.seconds
    with with_reviews(options) as bench, load.channel_to(bench.cluster.address) as channel:
        call = channel.unary_unary(load.RECOMMEND)
        groups.introduce(call)
        ours = {"seen before": load.seen_profile(call, groups, seconds)}
        small, large = (load.median_ms(call, groups.seen(5_000, size), seconds) for size in (3, 24))
        ours["not seen"] = load.profile(call, groups.unseen(len(load.CONCURRENCIES) + 1), seconds)
    yield from ours.items()
    yield "group of 3", {"median_ms": small}
    yield "group of 24", {"median_ms": large}
    if options.peers:
        peers = dict(_peer(options))
        yield from peers.items()
        best_median = min(peer["median_ms"] for peer in peers.values())
        best_rate = max(peer["per_second"] for peer in peers.values())
        for label, figures in ours.items():
            speed_ups = {
                "median_ms": best_median / figures["median_ms"],
                "per_second": figures["per_second"] / best_rate,
            }
            yield f"{label}: times as fast as the peer", speed_ups
    yield "group of 24 over group of 3", {"median_ms": large / small}


def _peer(options: Namespace) -> Rows:
    """The peer keeps nothing between calls, so seen and unseen members are alike to it."""
    server = ("benchmarks.peers.server", training_file(options))
    with serving(*server) as first, serving(*server) as second:
        for label, addresses in (
            ("LensKit, 1 process", first),
            ("LensKit, 2 processes", f"{first},{second}"),
        ):
            groups = review_groups(options)
            with load.channel_to(addresses) as channel:
                call = channel.unary_unary(load.RECOMMEND)
                load.median_ms(call, groups.seen(50), options.seconds)
                yield label, load.seen_profile(call, groups, options.seconds)
