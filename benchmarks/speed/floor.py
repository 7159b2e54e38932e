"""The calls of a query, with no work in them."""

from argparse import Namespace
from contextlib import ExitStack

from benchmarks.sections import Rows
from benchmarks.speed import load
from benchmarks.speed.processes import serving


def measure(options: Namespace) -> Rows:
    groups = load.Groups([f"u{number}" for number in range(load.POOL)], ["domain"])
    with ExitStack() as stack:

        def relay(*steps: str) -> str:
            return stack.enter_context(serving("benchmarks.speed.relay", *steps))

        domains = [relay() for _ in range(4)]
        chains = {
            "1 call: one server": domains[0],
            "2 calls: gateway, domain": relay(domains[0]),
            "7 calls: and aggregator, 4 domains": relay(relay(",".join(domains)), domains[0]),
        }
        for label, address in chains.items():
            with load.channel_to(address) as channel:
                yield (
                    label,
                    load.seen_profile(channel.unary_unary(load.RECOMMEND), groups, options.seconds / 2),
                )
