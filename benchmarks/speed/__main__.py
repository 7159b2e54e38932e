"""Measure the speed and memory of CDGRS and its peers.

    python -m benchmarks.speed DATA_DIR [--only NAME ...] [--peers]

Each section starts its own cluster. Tables go to standard error and JSON to standard output.
"""

from benchmarks.sections import Section, parser_for, run_sections
from benchmarks.speed import (
    bulk,
    commands,
    country,
    floor,
    interfaces,
    places,
    plans,
    queries,
    replicas,
    tail,
)

SECTIONS: dict[str, Section] = {
    "floor": floor.measure,
    "queries": queries.measure,
    "tail": tail.measure,
    "pipeline": bulk.measure_pipeline,
    "import": bulk.measure_import,
    "places": places.measure,
    "scaling": bulk.measure_scaling,
    "country": country.measure,
    "country-stalls": country.measure_stalls,
    "replicas": replicas.measure,
    "features": interfaces.measure,
    "plans": plans.measure,
    "start-up": commands.measure_start_up,
    "evaluate": commands.measure_evaluate,
}

parser = parser_for(__doc__, SECTIONS)
parser.add_argument(
    "--peers", action="store_true", help="also run LensKit in queries and Surprise in pipeline"
)
parser.add_argument("--seconds", type=float, default=1.5, help="of each measurement under load")
parser.add_argument("--reviews", default="epinions", help="the data set of queries, tail and pipeline")
parser.add_argument("--features", default="", metavar="TEXT", help="only features whose name contains this")
parser.add_argument(
    "--sizes",
    type=int,
    nargs="+",
    default=[100_000, 1_000_000, 10_000_000],
    help="for scaling: 30000 or more",
)
parser.add_argument(
    "--cities",
    type=int,
    nargs="+",
    default=[1, 10],
    help="for country and country-stalls: 10,000 places each",
)
run_sections(SECTIONS, parser.parse_args())
