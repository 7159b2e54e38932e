"""Ten outings of three alike members and one unlike them, with turns and without.

python -m benchmarks.turns [--groups 20] [--seed 0]
"""

import argparse
from itertools import islice

import numpy as np

from benchmarks import bench
from benchmarks.sections import Rows, run_sections
from benchmarks.turns.outings import Outings, go_out, three_and_one
from cdgrs_cli.city import generate_city, load_city
from cdgrs_cli.city.generator import DOMAINS

_POOR_STARS = 2.5


def measure(options: argparse.Namespace) -> Rows:
    city = generate_city(seed=options.seed)
    groups = list(islice(three_and_one(city, np.random.default_rng(options.seed)), options.groups))
    with bench.start(DOMAINS, env={"CDGRS_AUTO_REFRESH": "false"}) as ours:
        load_city(ours.client, city)
        ours.client.refresh()
        for name, ignore_turns in (("without turns", True), ("with turns", False)):
            runs = [go_out(ours.client, city, group, ignore_turns=ignore_turns) for group in groups]
            yield f"the fourth, {name}", _figures(runs, slice(3, 4))
            yield f"the three, {name}", _figures(runs, slice(3))


def _figures(runs: list[Outings], members: slice) -> dict[str, float]:
    favourites = np.array([run.favourites[members] for run in runs])
    return {
        "top ten": favourites.mean(),
        "fewest": int(favourites.min()),
        "twice": (favourites >= 2).mean(),
        "own rank": np.median([run.own_ranks[:, members] for run in runs]),
        "predicted": np.mean([run.predicted[:, members] for run in runs]),
        "expected": np.mean([run.expected[:, members] for run in runs]),
        "poor": np.mean([run.expected[:, members] < _POOR_STARS for run in runs]),
    }


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--groups", type=int, default=20)
parser.add_argument("--seed", type=int, default=0, help="of the city and the groups")
parser.set_defaults(only=["turns"])
run_sections({"turns": measure}, parser.parse_args())
