"""A report as one HTML page that loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from cdgrs_cli.evaluation.glossary import YARDSTICK, method, terms
from cdgrs_cli.evaluation.plots import plots
from cdgrs_cli.evaluation.report import Report
from cdgrs_cli.evaluation.support import supported
from cdgrs_cli.evaluation.tables import tables
from cdgrs_cli.evaluation.verdict import verdict


def render_page(report: Report, source: str) -> str:
    """Return the page. `source` names the file of ratings, or else of visits."""
    shown, left_out = supported(report)
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return templates.get_template("page.html").render(
        source=source,
        verdict=verdict(shown),
        yardstick=YARDSTICK,
        method=method(shown),
        terms=terms(shown),
        left_out=left_out,
        plots=plots(shown),
        tables=tables(shown),
    )
