"""Measure the accuracy of CDGRS and its peers.

    python -m benchmarks.accuracy DATA_DIR [--only NAME ...] [--peers [NAME ...]] [--validation]

The scorer, score.py, lies beside DATA_DIR. Tables go to standard error and JSON to standard output.
"""

from collections.abc import Collection
from functools import partial

from benchmarks.accuracy import articles, data_sets, few_ratings, held_out, ours, real_groups, signals
from benchmarks.sections import Section, parser_for, run_sections
from cdgrs_domain.models.blend.signals.table import READERS

SECTIONS: dict[str, Section] = {
    **{name: partial(held_out.measure, name) for name in data_sets.NAMES},
    "ciao-trust": partial(held_out.measure_with_declared_trust, "ciao"),
    "ciao-shuffled": partial(held_out.measure_with_shuffled_domain, "ciao"),
    "epinions-shuffled": partial(held_out.measure_with_shuffled_domain, "epinions"),
    "few-ratings": few_ratings.measure,
    "signals": signals.measure,
    "mafengwo": real_groups.measure_mafengwo,
    "tourism-groups": real_groups.measure_tourism_groups,
    "citeulike-t": articles.measure_known_items,
    "citeulike-t-pmf": articles.measure_without_text,
    "citeulike-t-new": articles.measure_new_items,
}

parser = parser_for(__doc__, SECTIONS)


def add_names(flag: str, choices: Collection[str], default: Collection[str] | None, purpose: str) -> None:
    parser.add_argument(
        flag,
        nargs="*",
        choices=choices,
        default=default,
        metavar="NAME",
        help=f"{purpose}: {' '.join(choices)}",
    )


add_names("--systems", ours.SYSTEMS, ours.SYSTEMS, "ours to run on a whole data set")
add_names("--peers", held_out.PEERS, None, "also run all peers, or some of")
add_names("--sets", data_sets.NAMES, data_sets.NAMES, "the data sets of few-ratings and signals")
add_names("--inputs", signals.INPUTS, signals.INPUTS, "the inputs that signals leaves out")
add_names("--readers", READERS, signals.COLLABORATIVE_READERS, "the readers that signals leaves out")
parser.add_argument(
    "--shares",
    nargs="+",
    type=float,
    default=few_ratings.PERCENTAGES,
    metavar="PERCENT",
    help="of the training ratings that few-ratings keeps",
)
parser.add_argument("--draws", type=int, default=few_ratings.DRAWS, help="of each share")
parser.add_argument(
    "--validation", action="store_true", help="for tuning: split the training files, and read no test file"
)
parser.add_argument("--seed", type=int, default=0, help="of the splits, the draws and the shuffled domain")
run_sections(SECTIONS, parser.parse_args())
