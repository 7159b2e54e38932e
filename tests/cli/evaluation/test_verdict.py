"""What a report concludes and shows, from made-up figures."""

import numpy as np
import pytest

from cdgrs_cli.evaluation.metrics import FEWEST_ANSWERS, Estimate, MeasureSums, estimates
from cdgrs_cli.evaluation.page import render_page
from cdgrs_cli.evaluation.report import EVERYONE, Protocol, Report
from cdgrs_cli.evaluation.support import supported
from cdgrs_cli.evaluation.systems import SYSTEMS
from cdgrs_cli.evaluation.tables import leaders
from cdgrs_cli.evaluation.verdict import verdict

AHEAD, CLOSE, BEHIND = Estimate(0.05, 0.02, 0.08), Estimate(0.05, -0.01, 0.11), Estimate(-0.05, -0.08, -0.02)


def report(popular=AHEAD, paper=AHEAD, *, people=100, in_groups=AHEAD, part=CLOSE, scale=(1, 5)):
    rivals = dict.fromkeys(SYSTEMS.keys() - {"blend"}, part) | {"popular": popular, "cdgrs": paper}
    figures = {system: {"ndcg": Estimate(0, 0, 0)} for system in SYSTEMS}
    counts = dict.fromkeys(("items", "train", "visits", "warm", "cold", "liked_from"), 4)
    return Report(
        Protocol(False, 0.2, 0.1, 1000, 10, 0),
        data={"bars": counts | {"scale": scale}},
        questions={"warm": people, "3": 40, "24": 1},
        lists={EVERYONE: people, "warm": people, "3": 40, "24": 1},
        people={"warm": figures},
        domains={"bars": figures},
        groups={"3": figures, "24": {system: {"ndcg": Estimate(0.5)} for system in SYSTEMS}},
        leads={system: {EVERYONE: lead, "3": in_groups} for system, lead in rivals.items()},
        inputs={"tags": {EVERYONE: AHEAD}, "declared_trust": {EVERYONE: CLOSE}},
        correlations={"bars": {"bars": 1.0}},
        influence={"bars": {"5": 1.0}},
    )


@pytest.mark.parametrize(
    ("figures", "advice"),
    [
        (report(), "Use blend"),
        (
            report(popular=CLOSE),
            "Keep blend, the default model, though this data cannot tell it from most liked.",
        ),
        (report(popular=BEHIND, paper=CLOSE), "Use most liked (model=popular)"),
        (report(popular=BEHIND, paper=Estimate(-0.1, -0.2, -0.01)), "Use paper (model=paper)"),
        (report(popular=BEHIND, people=29), "Keep blend, the default model: this test is too small"),
    ],
)
def test_the_advice_follows_the_paired_intervals(figures, advice):
    assert verdict(figures)[0].startswith(advice)


@pytest.mark.parametrize(
    ("figures", "ending"),
    [
        (report(in_groups=BEHIND), "For groups, use most liked (model=popular)."),
        (report(popular=BEHIND, in_groups=AHEAD), "For groups, keep blend."),
        (report(popular=BEHIND, in_groups=CLOSE), "beats blend, the default."),
        (report(in_groups=CLOSE), "beats the other models."),
    ],
)
def test_the_advice_makes_an_exception_where_groups_clearly_contradict_it(figures, ending):
    assert verdict(figures)[0].endswith(ending)


def test_a_part_is_not_advised_against_for_a_trifle():
    assert "try" not in " ".join(verdict(report(part=Estimate(-0.002, -0.005, -0.0001))))


def test_what_speaks_against_the_advice_is_said_too():
    text = " ".join(verdict(report(in_groups=BEHIND, part=BEHIND)))
    assert "For groups of 3, blend is clearly behind most liked and paper." in text
    assert "cost 0.050 (95% interval -0.080 to -0.020): try ignore_influence." in text
    assert "a clear gain from tags; no clear gain from declared trust." in text


@pytest.mark.parametrize(
    ("values", "lower_is_better", "bold"),
    [
        ([0.30, 0.29, 0.28, 0.27], False, []),
        ([0.10, 0.30, 0.11, 0.12], False, [0.30]),
        ([0.10, 0.30, 0.29, 0.12], False, [0.30, 0.29]),
        ([0.10, 0.30, 0.29, 0.28], False, []),
        ([0.10, 0.30, 0.29, 0.28], True, [0.10]),
    ],
)
def test_only_a_lead_outside_the_margins_is_bold(values, lower_is_better, bold):
    figures = [Estimate(value, value - 0.01, value + 0.01) for value in values]
    assert [figure.value for figure in leaders(figures, lower_is_better)] == bold
    assert not leaders([Estimate(value) for value in values], lower_is_better)


def test_too_few_lists_have_no_interval_however_many_ratings_there_are():
    tallies = [MeasureSums(1, 1, 1, lists=n < FEWEST_ANSWERS - 1) for n in range(50)]
    figures = estimates(tallies, np.random.default_rng(0))
    assert figures["ndcg"].low is None and figures["mae"].low == 1


def test_what_one_domain_of_visits_cannot_support_is_left_out_and_named():
    shown, left_out = supported(report(scale=None))
    assert list(shown.people["warm"]) == ["popular", "blend_no_influence", "blend"]
    assert list(shown.groups) == ["3"] and not (shown.correlations or shown.influence or shown.domains)
    assert "paper" not in " ".join(verdict(shown))
    page = render_page(report(scale=None), "visits.csv")
    assert "groups of 24" in " ".join(left_out) and all(gap in page for gap in left_out)
