"""Measure the accuracy of CDGRS and its peers.

    python -m benchmarks.accuracy DATA_DIR [--only NAME ...] [--peers [NAME ...]] [--validation]

The scorer, score.py, lies beside DATA_DIR. Tables go to standard error and JSON to standard output.
"""

from functools import partial

from benchmarks.accuracy import articles, real_groups, reviews
from benchmarks.sections import Section, parser_for, run_sections

SECTIONS: dict[str, Section] = {
    "ciao": partial(reviews.measure, "ciao"),
    "ciao-shuffled": partial(reviews.measure_with_shuffled_domain, "ciao"),
    "epinions": partial(reviews.measure, "epinions"),
    "epinions-shuffled": partial(reviews.measure_with_shuffled_domain, "epinions"),
    "mafengwo": real_groups.measure_mafengwo,
    "tourism-groups": real_groups.measure_tourism_groups,
    "citeulike-t": articles.measure_known_items,
    "citeulike-t-pmf": articles.measure_without_text,
    "citeulike-t-new": articles.measure_new_items,
}

parser = parser_for(__doc__, SECTIONS)
parser.add_argument(
    "--systems",
    nargs="*",
    choices=reviews.SYSTEMS,
    default=list(reviews.SYSTEMS),
    metavar="NAME",
    help=f"ours to run on Ciao and Epinions: {' '.join(reviews.SYSTEMS)}",
)
parser.add_argument(
    "--peers",
    nargs="*",
    choices=reviews.PEERS,
    metavar="NAME",
    help=f"also run all peers, or some of: {' '.join(reviews.PEERS)}",
)
parser.add_argument(
    "--validation", action="store_true", help="for tuning: split the training files, and read no test file"
)
parser.add_argument("--seed", type=int, default=0, help="of the validation split and the shuffled domain")
run_sections(SECTIONS, parser.parse_args())
