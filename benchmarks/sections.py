"""A benchmark as named sections, each of which yields rows of figures."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from cdgrs_cli.cluster import until_signalled

Rows = Iterator[tuple[str, dict[str, float]]]
Section = Callable[[argparse.Namespace], Rows]


def parser_for(description: str | None, sections: Mapping[str, Section]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path, help="the folder with a folder for each data set")
    parser.add_argument(
        "--only", nargs="+", choices=sections, default=list(sections), metavar="NAME", help=" ".join(sections)
    )
    return parser


def run_sections(sections: Mapping[str, Section], options: argparse.Namespace) -> None:
    """Print each section's table on standard error as it ends, then all figures as JSON."""
    results = {}
    with until_signalled():
        for name in options.only:
            began = time.perf_counter()
            results[name] = dict(sections[name](options))
            print(f"\n## {name} ({time.perf_counter() - began:.0f} s)", file=sys.stderr)
            _print_rows(results[name])
    print(json.dumps(results, indent=2))


def _print_rows(rows: dict[str, dict[str, float]]) -> None:
    """Print a new header wherever a row has a figure that the one before has no column for."""
    width = max(map(len, rows), default=0)
    columns: list[str] = []
    for label, figures in rows.items():
        if not set(figures) <= set(columns):
            columns = list(figures)
            print("\n" + " " * width + "".join(f"  {name:>8}" for name in columns), file=sys.stderr)
        cells = (_text(figures.get(name)).rjust(max(len(name), 8) + 2) for name in columns)
        print(label.ljust(width) + "".join(cells), file=sys.stderr)


def _text(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:,.0f}" if abs(figure) >= 1000 else f"{figure:.4g}"
