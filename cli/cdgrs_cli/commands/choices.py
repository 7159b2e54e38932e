"""`cdgrs choose`, `cdgrs outcomes` and `cdgrs verdicts`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from cdgrs_cli.options import Json, User, option
from cdgrs_cli.terminal import note, print_json, report

if TYPE_CHECKING:
    from cdgrs.v1.choice_service_pb2 import PutChoiceResponse
    from cdgrs.v1.outcome_service_pb2 import Measure, Outcome

Label = Annotated[str, option("--label", metavar="LABEL", help="Count the outcome under this name.")]
IgnoreTurns = Annotated[
    bool, option("--ignore-turns", help="No more say for a saved group's members who gave way.")
]

_OUTCOME_HEADER = ["day", "label", "model", "strategy", "answers", "chosen", "share", "rank"]
_VERDICT_HEADER = ["good", "bad", "share good"]


def choose(
    answer: Annotated[str, typer.Argument(metavar="ANSWER", help="The id of a saved answer.")],
    item: Annotated[
        str | None,
        typer.Argument(metavar="[ITEM]", help="One of its items, or the number of one of its plans."),
    ] = None,
    undo: Annotated[bool, option("--undo", help="Take the answer's choice back.")] = False,
    as_json: Json = False,
) -> None:
    """Record where the group went. It replaces an earlier choice from the same answer."""
    from cdgrs.client import Client
    from cdgrs.errors import invalid

    if undo == (item is not None):
        raise typer.BadParameter("give either ITEM or --undo")
    with Client() as client:
        if item is None:
            undone = client.delete_choice(answer)
            note("The choice is undone." if undone.deleted else "That answer has no choice.")
            return print_json(undone) if as_json else None
        numbers = [str(n) for n, _ in enumerate(client.get_answer(answer).answer.plans, 1)]
        if numbers and item not in numbers:
            raise invalid("ITEM", f"that answer has plans; give the number of one: {', '.join(numbers)}")
        chosen = client.choose_plan(answer, int(item)) if numbers else client.choose(answer, item)
    return print_json(chosen) if as_json else note(_stored(chosen))


def outcomes(
    by: Annotated[
        list[str] | None,
        option(
            "--by",
            metavar="label|model|strategy|day",
            help="What tells rows apart; all by default. Repeatable.",
        ),
    ] = None,
    labels: Annotated[
        list[str] | None, option("--label", metavar="LABEL", help="Only this label. Repeatable.")
    ] = None,
    first_day: Annotated[str, option("--first-day", "--since", metavar="YYYY-MM-DD", help="In UTC.")] = "",
    last_day: Annotated[str, option("--last-day", "--until", metavar="YYYY-MM-DD", help="In UTC.")] = "",
    as_json: Json = False,
) -> None:
    """Show how answers fare: the share with a choice, the rank chosen, and verdicts, with 95% intervals."""
    from cdgrs.client import Client
    from cdgrs_cli.pages import all_pages

    group_by = [name.strip() for names in by or () for name in names.split(",")]
    with Client() as client:
        ask = partial(
            client.list_outcomes, group_by, labels=labels or (), first_day=first_day, last_day=last_day
        )
        found = all_pages(ask)
    report(found, as_json, _OUTCOME_HEADER + _VERDICT_HEADER, map(_outcome_row, found.outcomes))


def verdicts(
    user: User,
    domain: Annotated[str, option("--domain", metavar="DOMAIN", help="Only this domain.")] = "",
    as_json: Json = False,
) -> None:
    """List the verdicts that a user has given."""
    from cdgrs.client import Client
    from cdgrs.client.arguments import enum_name
    from cdgrs.v1.recommendation_service_pb2 import Verdict
    from cdgrs_cli.pages import all_pages

    with Client() as client:
        found = all_pages(partial(client.list_feedback, user, domain))
    rows = (
        (v.domain, v.item_id, enum_name(Verdict, v.verdict), v.create_time.ToJsonString(), v.answer_id)
        for v in found.verdicts
    )
    report(found, as_json, ["domain", "item", "verdict", "time", "answer"], rows)


def _stored(chosen: "PutChoiceResponse") -> str:
    places = ", ".join(item.item_id for item in chosen.choice.items)
    gave_way = f" Gave way: {', '.join(chosen.gave_way_member_ids)}." if chosen.gave_way_member_ids else ""
    return f"Stored: {', '.join(chosen.member_ids)} went to {places}.{gave_way}"


def _outcome_row(outcome: "Outcome") -> list[object]:
    from cdgrs.client.arguments import enum_name
    from cdgrs.v1.ranking_pb2 import Model, Strategy

    def shown(name: str, form: str) -> str:
        return _with_interval(getattr(outcome, name), form) if outcome.HasField(name) else ""  # type: ignore[arg-type]

    return [
        outcome.day,
        outcome.label,
        enum_name(Model, outcome.model),
        "(plans)" if outcome.plans else enum_name(Strategy, outcome.strategy),
        outcome.answer_count,
        outcome.choice_count,
        shown("choice_share", ".1%"),
        shown("mean_rank", ".1f"),
        outcome.good_count,
        outcome.bad_count,
        shown("good_share", ".0%"),
    ]


def _with_interval(measure: "Measure", form: str) -> str:
    interval = f" ({measure.low:{form}} to {measure.high:{form}})" if measure.HasField("low") else ""
    return f"{measure.value:{form}}{interval}"
