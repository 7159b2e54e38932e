"""How often a mistyped name is found, and what a search costs, on a city's places.

    python -m benchmarks.search EXTRACT

EXTRACT is any file that `cdgrs import places` reads. The figures go to standard output as JSON.
"""

import json
import random
import statistics
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from benchmarks import bench
from cdgrs.client import Client, Item

DOMAINS = ("restaurants", "hotels", "attractions", "shopping")
_KEYS = ascii_lowercase + " "
_FIRST = 3
_TIMED_CALLS = 300
_GROUP = ("ann", "bo", "cy", "di")

TYPOS: dict[str, Callable[[str, int, str], str]] = {
    "substitution": lambda name, at, key: name[:at] + key + name[at + 1 :],
    "deletion": lambda name, at, _: name[:at] + name[at + 1 :],
    "insertion": lambda name, at, key: name[:at] + key + name[at:],
    "transposition": lambda name, at, _: name[:at] + name[at + 1 : at + 2] + name[at] + name[at + 2 :],
}


def mistyped(name: str, kind: str, rng: random.Random) -> str:
    """Return a name with one typo at any place, or as it is if that kind cannot change it."""
    places = range(len(name) + (kind == "insertion"))
    slips = {TYPOS[kind](name, at, rng.choice(_KEYS)) for at in places} - {name, ""}
    return rng.choice(sorted(slips) or [name])


def named_places(client: Client, domain: str) -> Iterator[Item]:
    token = None
    while token != "":
        page = client.list_items(domain, page_size=1_000, page_token=token or "")
        yield from (item for item in page.items if item.name and not item.hidden)
        token = page.next_page_token


def shares_found(client: Client) -> dict[str, object]:
    """A chain's branches cannot all be among three results, so names and places are both counted."""
    rng, places = random.Random(0), [(d, item) for d in DOMAINS for item in named_places(client, d)]
    by_name: Counter[str] = Counter()
    by_id: Counter[str] = Counter()
    for domain, place in places:
        for kind in TYPOS:
            found = client.search_items(domain, mistyped(place.name, kind, rng), page_size=_FIRST).items
            by_name[kind] += any(each.item.name == place.name for each in found)
            by_id[kind] += any(each.item.item_id == place.item_id for each in found)
    return {
        "named places": len(places),
        "its name in the first three": {kind: round(by_name[kind] / len(places), 4) for kind in TYPOS},
        "that very place in the first three": {kind: round(by_id[kind] / len(places), 4) for kind in TYPOS},
    }


def median_times(client: Client) -> dict[str, float]:
    """The calls take turns, so that a busy moment slows them all alike. No search is cached."""
    rng, domain = random.Random(0), DOMAINS[0]
    places = list(named_places(client, domain))
    tags = [tag.tag for tag in client.list_tags(domain, page_size=30).tags]
    recommend = partial(client.recommend, domain, _GROUP)
    times: dict[str, list[float]] = {}
    for _ in range(_TIMED_CALLS):
        first, second = rng.sample(tags, 2)
        name = mistyped(rng.choice(places).name, "substitution", rng)
        calls = {
            "plain query": recommend,
            "search for a tag": partial(recommend, search=first),
            "search for two, one mistyped": partial(
                recommend, search=f"{first} {mistyped(second, 'deletion', rng)}"
            ),
            "mistyped name": partial(client.search_items, domain, name),
        }
        for label, call in calls.items():
            started = time.perf_counter()
            call()
            times.setdefault(label, []).append(time.perf_counter() - started)
    return {label: round(1_000 * statistics.median(seconds), 2) for label, seconds in times.items()}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("extract", type=Path)
    extract = parser.parse_args().extract
    with bench.start(DOMAINS) as ours:
        ours.cdgrs("import", "places", extract)
        ours.client.refresh()
        print(json.dumps(shares_found(ours.client) | {"median ms": median_times(ours.client)}, indent=2))


if __name__ == "__main__":
    main()
