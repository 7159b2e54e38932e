"""Arguments and options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from cdgrs import limits

MOST_VOTES = 2**31 - 1
"""The largest `rating_count` that an item's message can hold."""

Domain = Annotated[str, typer.Argument(metavar="DOMAIN", help="A domain, such as restaurants.")]
User = Annotated[str, typer.Argument(metavar="USER", help="A user's id.")]
ItemId = Annotated[str, typer.Argument(metavar="ITEM", help="An item's id.")]
Mutual = Annotated[bool, typer.Option("--mutual", help="Trust goes both ways, as between friends.")]
Json = Annotated[bool, typer.Option("--json", help="Print the whole response as JSON.")]
Limit = Annotated[
    int,
    typer.Option(
        "--limit",
        "-n",
        "--page-size",
        min=1,
        max=limits.PAGE_SIZE,
        metavar="N",
        help="The length of the list.",
    ),
]
TasteDomain = Annotated[
    str, typer.Option("--domain", metavar="DOMAIN", help="Judge by this domain, not by all.")
]
PageToken = Annotated[str, typer.Option(metavar="TOKEN", help="Go on from the page that printed this token.")]


def option(*names: str, metavar: str | None = None, help: str) -> Any:
    """Return a typer option whose empty default stays out of the help."""
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


ModelName = Annotated[
    str | None, option("--model", metavar="blend|paper|ctr|popular", help="blend by default.")
]
VisitedRule = Annotated[
    str | None, option(metavar="RULE", help="drop_if_any (default), drop_if_all or keep.")
]
IgnoreNeeds = Annotated[bool, option("--ignore-needs", help="Lift profiles' budgets and required tags.")]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass, whose fields typer then offers as options."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in parameters.items() if dataclasses.is_dataclass(p.annotation)
    }
    flat = [p for name, p in parameters.items() if name not in groups]
    flat += [p for group in groups.values() for p in inspect.signature(group).parameters.values()]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(
                **{field: values.pop(field) for field in inspect.signature(group).parameters}
            )
        command(**values)

    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in flat}
    return run


def named_numbers(flag: str, pairs: Iterable[str] | None) -> dict[str, float]:
    """Read the values of an option of the form NAME=NUMBER."""
    numbers = {}
    for pair in pairs or ():
        name, equals, number = pair.rpartition("=")
        try:
            numbers[name] = float(number if equals else "")
        except ValueError:
            raise typer.BadParameter(f"{pair!r} is not of the form NAME=NUMBER", param_hint=flag) from None
    return numbers


def point(flag: str, text: str | None) -> tuple[float, float] | None:
    """Read the value of an option of the form LAT,LON."""
    if text is None:
        return None
    try:
        latitude, longitude = map(float, text.split(","))
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not of the form LAT,LON", param_hint=flag) from None
    return latitude, longitude


def bounds(flag: str, text: str | None) -> tuple[float, float] | None:
    """Read the value of an option of the form LOW:HIGH."""
    if text is None:
        return None
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        low = high = 0
    if not -float("inf") < low < high < float("inf"):
        raise typer.BadParameter(f"{text!r} is not of the form 0:10", param_hint=flag)
    return low, high
