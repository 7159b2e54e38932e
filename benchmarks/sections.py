"""A benchmark as named sections, each of which yields rows of figures."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from cdgrs_cli.cluster import until_signalled

_LABEL_WIDTH = 42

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
    """Print each row on standard error as it is measured, and at the end all figures as JSON."""
    results = {}
    with until_signalled():
        for name in options.only:
            print(f"\n## {name}", file=sys.stderr)
            results[name] = dict(_printed(sections[name](options)))
    print(json.dumps(results, indent=2))


def _printed(rows: Rows) -> Rows:
    """Pass the rows on. A row with a figure that has no column yet gets a new header."""
    columns: list[str] = []
    for label, figures in rows:
        if not set(figures) <= set(columns):
            columns = list(figures)
            print("\n" + " " * _LABEL_WIDTH + "".join(f"  {name:>8}" for name in columns), file=sys.stderr)
        cells = (_text(figures.get(name)).rjust(max(len(name), 8) + 2) for name in columns)
        print(label.ljust(_LABEL_WIDTH) + "".join(cells), file=sys.stderr)
        yield label, figures


def _text(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:,.0f}" if abs(figure) >= 1000 else f"{figure:.4g}"
