"""`cdgrs evaluate`: how well each model does on files of ratings or visits."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.options import Mutual, bounds, option, with_option_groups


@with_option_groups
def evaluate(
    reading: ReadOptions,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="Ratings, as `cdgrs import` reads them.", show_default=False),
    ] = None,
    items: Annotated[Path | None, option(metavar="FILE", help="Items, with positions, tags or text.")] = None,
    visits: Annotated[Path | None, option(metavar="FILE", help="Visits, beside ratings or instead.")] = None,
    trust: Annotated[Path | None, option(metavar="FILE", help="Who follows whom.")] = None,
    mutual: Mutual = False,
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
    """Compare the models on your data, in a throw-away cluster.

    The options from --domain on describe the files. --column, --header, --sheet, --separator and --grid
    are about the ratings, or else the visits. For another file, write as in --column items:tags=Cuisine.
    """
    from rich.console import Console
    from rich.progress import Progress

    from cdgrs_cli.cluster import until_signalled
    from cdgrs_cli.evaluation.experiment import run_experiment
    from cdgrs_cli.evaluation.page import render_page
    from cdgrs_cli.evaluation.ratings import read_by_domain
    from cdgrs_cli.evaluation.report import Protocol
    from cdgrs_cli.evaluation.side_data import SideData, options_for, read_items, read_trust, read_visits
    from cdgrs_cli.evaluation.terminal import print_report

    first = file or visits
    if first is None:
        raise typer.BadParameter("give ratings, or --visits", param_hint="FILE")
    if mutual and not trust:
        raise typer.BadParameter("it needs --trust", param_hint="--mutual")
    given = [path.resolve() for path in (file, items, visits, trust) if path]
    if html and (html.is_dir() or not html.parent.is_dir() or html.resolve() in given):
        raise typer.BadParameter(
            "it must be a file in a folder that exists, and none that is read", param_hint="--html"
        )
    given_scale = bounds("--scale", scale)
    domains = read_by_domain(file, options_for("ratings", reading, is_first=True)) if file else {}
    scales = {name: ratings.scale(given_scale) for name, ratings in domains.items()}
    visited = (
        read_visits(visits, options_for("visits", reading, is_first=not file), domains) if visits else {}
    )
    side = SideData(
        read_items(items, options_for("items", reading), [*(domains | visited)]) if items else {},
        visited,
        read_trust(trust, options_for("trust", reading), mutual) if trust else [],
    )
    protocol = Protocol(split == "time", test_share, cold_share, sample, length, seed)

    report, console = None, Console(stderr=True)
    with until_signalled(), Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Splitting", total=1)
        report = run_experiment(
            domains,
            scales,
            side,
            protocol,
            lambda step, done: bar.update(task, description=step, completed=done),
        )
    if report is None:
        raise typer.Abort
    if as_json:
        print(report.to_json())
    else:
        print_report(report, Console(highlight=False))
    if html:
        html.write_text(render_page(report, first.name), encoding="utf-8", errors="replace")
