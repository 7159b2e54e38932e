"""`cdgrs evaluate`: how well each model does on a file of ratings."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.options import option, with_option_groups
from cdgrs_cli.terminal import note


@with_option_groups
def evaluate(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Ratings, as `cdgrs import ratings` reads them.")
    ],
    reading: ReadOptions,
    split: Annotated[Literal["random", "time"], typer.Option(help="Which ratings are held out.")] = "random",
    test_share: Annotated[float, typer.Option(min=0.01, max=0.9, help="The share that is held out.")] = 0.2,
    cold_share: Annotated[
        float,
        typer.Option(min=0, max=0.9, help="The share of a domain's users who lose all their ratings there."),
    ] = 0.1,
    sample: Annotated[int, typer.Option(min=1, help="The most people in each comparison.")] = 1_000,
    length: Annotated[
        int, typer.Option("--limit", "-n", min=1, max=1_000, help="The length of a list.")
    ] = 10,
    scale: Annotated[
        str | None,
        option(metavar="LOW:HIGH", help="By default from 1, or lower, to a domain's highest rating."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the split, the samples and the intervals.")] = 0,
    as_json: Annotated[bool, option("--json", help="Print JSON instead of tables.")] = False,
    html: Annotated[Path | None, option(metavar="FILE", help="Also write a report with plots.")] = None,
) -> None:
    """Compare the models on your ratings, in a throw-away cluster.

    The options from --domain on describe the file.
    """
    from rich.console import Console
    from rich.progress import Progress

    from cdgrs_cli.cluster import until_signalled
    from cdgrs_cli.evaluation.experiment import run_experiment
    from cdgrs_cli.evaluation.page import render_page
    from cdgrs_cli.evaluation.ratings import DomainRatings
    from cdgrs_cli.evaluation.report import Protocol
    from cdgrs_cli.evaluation.terminal import print_report
    from cdgrs_cli.files.ratings import read_ratings

    if html and (html.is_dir() or not html.parent.is_dir() or html.resolve() == file.resolve()):
        raise typer.BadParameter(
            "it must be a file in a folder that exists, and not FILE", param_hint="--html"
        )
    bounds = _bounds(scale)
    rows = read_ratings(file, reading)
    if rows.refused:
        note(f"Left out {rows.refused} bad rows.")
    domains = {name: DomainRatings.of(rows.batches(name)) for name in sorted(rows.domains.names)}
    domains = {name: ratings for name, ratings in domains.items() if len(ratings)}
    scales = {name: ratings.scale(bounds) for name, ratings in domains.items()}
    protocol = Protocol(split == "time", test_share, cold_share, sample, length, seed)

    report, console = None, Console(stderr=True)
    with until_signalled(), Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Splitting", total=1)
        report = run_experiment(
            domains, scales, protocol, lambda step, done: bar.update(task, description=step, completed=done)
        )
    if report is None:
        raise typer.Abort
    if as_json:
        print(report.to_json())
    else:
        print_report(report, Console(highlight=False))
    if html:
        html.write_text(render_page(report, file.name), encoding="utf-8", errors="replace")


def _bounds(scale: str | None) -> tuple[float, float] | None:
    if scale is None:
        return None
    try:
        low, high = map(float, scale.split(":"))
    except ValueError:
        low = high = 0
    if not -float("inf") < low < high < float("inf"):
        raise typer.BadParameter(f"{scale!r} is not of the form 0:10", param_hint="--scale")
    return low, high
