"""What a report says to use, and how sure that is. Every claim rests on a paired interval."""

from collections.abc import Iterator

from cdgrs_cli.evaluation.metrics import Estimate
from cdgrs_cli.evaluation.report import EVERYONE, Report
from cdgrs_cli.evaluation.systems import SYSTEMS

FEWEST_FOR_VERDICT = 30
"""Below so many lists, a bootstrap's interval is too narrow to advise on."""

_RIVALS = ("popular", "cdgrs")
_SMALL_GROUPS = "3"
_LEAST_TO_MENTION = 0.005  # of nDCG. Near-equal lists can differ clearly, yet by next to nothing.
_PARTS = {
    "blend_one_domain": ("Other domains and influence together", "target_domain_only"),
    "blend_no_influence": ("Trust and influence", "ignore_influence"),
}


def verdict(report: Report) -> list[str]:
    """Return the advice, then the sentences that back and qualify it."""
    if (lists := report.lists.get(EVERYONE, 0)) < FEWEST_FOR_VERDICT:
        return [
            "Keep blend, the default model: this test is too small to choose by.",
            f"A verdict needs {FEWEST_FOR_VERDICT} people with a held-out favourite, and it has {lists}. "
            "Bring more data, or raise --sample or --test-share.",
        ]
    leads = _leads(report, EVERYONE)
    return [
        _advice(leads) + _exception_for_groups(report),
        f"Over {lists:,} lists for one person, blend's nDCG is "
        f"{' and '.join(map(_against, leads, leads.values()))}.",
        *_by_kind(report),
        *_of_parts(report),
        *_of_inputs(report),
    ]


def _leads(report: Report, kind: str) -> dict[str, Estimate]:
    return {system: report.leads[system][kind] for system in _RIVALS if system in report.leads}


def _advice(leads: dict[str, Estimate]) -> str:
    if best := _winner(leads):
        return f"Use {_named(best)}: on this data it clearly beats blend, the default."
    if close := [SYSTEMS[system].label for system, lead in leads.items() if lead.sign == 0]:
        return f"Keep blend, the default model, though this data cannot tell it from {' or '.join(close)}."
    return "Use blend, the default model: on this data it clearly beats the other models."


def _exception_for_groups(report: Report) -> str:
    """The advice rests on single users, who are the most. It must not hide that groups clearly differ."""
    if report.lists.get(_SMALL_GROUPS, 0) < FEWEST_FOR_VERDICT:
        return ""
    advised, leads = _winner(_leads(report, EVERYONE)), _leads(report, _SMALL_GROUPS)
    if advised:
        return " For groups, keep blend." if leads[advised].sign > 0 else ""
    return f" For groups, use {_named(best)}." if (best := _winner(leads)) else ""


def _winner(leads: dict[str, Estimate]) -> str | None:
    """Return the system that is furthest ahead of blend, if any clearly is."""
    ahead = [system for system, lead in leads.items() if lead.sign < 0]
    return min(ahead, key=lambda system: leads[system].value, default=None)


def _named(system: str) -> str:
    return f"{SYSTEMS[system].label} (model={SYSTEMS[system].model})"


def _against(system: str, lead: Estimate) -> str:
    side = "below" if lead.value < 0 else "above"
    return f"{abs(lead.value):.3f} {side} that of {SYSTEMS[system].label} ({_interval(lead)})"


def _interval(difference: Estimate) -> str:
    return f"95% interval {difference.low:+z.3f} to {difference.high:+z.3f}"


def _by_kind(report: Report) -> Iterator[str]:
    for kind, who in (
        (_SMALL_GROUPS, f"groups of {_SMALL_GROUPS}"),
        ("cold", "people who are new to a domain"),
    ):
        if report.lists.get(kind, 0) < FEWEST_FOR_VERDICT:
            continue
        leads, claims = _leads(report, kind), []
        for sign, claim in (
            (1, "is clearly ahead of"),
            (0, "cannot be told from"),
            (-1, "is clearly behind"),
        ):
            if labels := [SYSTEMS[system].label for system, lead in leads.items() if lead.sign == sign]:
                claims.append(f"{claim} {' and '.join(labels)}")
        yield f"For {who}, blend {', and '.join(claims)}."


def _of_parts(report: Report) -> Iterator[str]:
    """Speak of a part of blend only where it clearly helps or harms, by enough to matter."""
    for system, (part, option) in _PARTS.items():
        lead = report.leads[system][EVERYONE] if system in report.leads else Estimate(0)
        if lead.sign and abs(lead.value) >= _LEAST_TO_MENTION:
            size = f"{abs(lead.value):.3f} ({_interval(lead)})"
            yield f"{part} add {size}." if lead.sign > 0 else f"{part} cost {size}: try {option}."


def _of_inputs(report: Report) -> Iterator[str]:
    if not report.inputs:
        return
    signs = {name.replace("_", " "): gains[EVERYONE].sign for name, gains in report.inputs.items()}
    effects = [
        f"{effect} from {', '.join(names)}"
        for sign, effect in ((1, "a clear gain"), (0, "no clear gain"), (-1, "a clear loss"))
        if (names := [name for name in signs if signs[name] == sign])
    ]
    yield f"Among your other inputs, there is {'; '.join(effects)}."
