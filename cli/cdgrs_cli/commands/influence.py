"""Correlations of domains, and the reputation and likeness of people."""

from typing import TYPE_CHECKING, Annotated

import typer

from cdgrs_cli.options import Json, Limit, TasteDomain, User, option
from cdgrs_cli.terminal import note_gaps, print_table, report

if TYPE_CHECKING:
    from cdgrs.v1.influence_service_pb2 import Correlation


def correlations(as_json: Json = False) -> None:
    """Show how much each domain helps each other one, beside the paper's correlation and weight."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.list_correlations()
    rows = (
        (c.target, c.source, c.correlation, c.weight, c.common_users, _help(c)) for c in found.correlations
    )
    report(found, as_json, ["target", "source", "correlation", "weight", "common users", "helps by"], rows)


def gain_in_words(gain: float) -> str:
    return f"{gain:.1%}" if gain else "nothing"


def _help(pair: "Correlation") -> str | None:
    if pair.source == pair.target:
        return None
    return gain_in_words(pair.held_out.gain) if pair.HasField("held_out") else "not measured"


def influence(
    users: Annotated[list[str] | None, typer.Argument(metavar="[USER...]", help="Rank only these.")] = None,
    domain: TasteDomain = "",
    limit: Limit = 10,
    as_json: Json = False,
) -> None:
    """List the most influential users."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.list_influential_users(domain=domain, user_ids=users or (), page_size=limit)
    report(
        found,
        as_json,
        ["rank", "user", "reputation"],
        ((u.rank, u.user_id, u.reputation) for u in found.users),
    )


def reputation(
    user: User,
    trustees: Annotated[
        list[str] | None, typer.Argument(metavar="[OTHER...]", help="Show trust in these.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a user's reputation, and their trust in others."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.get_reputation(user, trustees or ())
    report(
        found,
        as_json,
        ["rank", "user", "reputation"],
        [(found.reputation.rank, user, found.reputation.reputation)],
    )
    if trustees and not as_json:
        print()
        print_table(["other", "trust"], zip(trustees, found.trust, strict=True))


def companions(
    user: User,
    domain: TasteDomain = "",
    threshold: Annotated[float, option(metavar="0..1", help="The least likeness.")] = 0,
    limit: Limit = 10,
    as_json: Json = False,
) -> None:
    """Find the users whose taste is most like one user's."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.find_companions(user, domain=domain, threshold=threshold, page_size=limit)
    rows = ((c.user_id, c.likeness, c.shared_items) for c in found.companions)
    report(found, as_json, ["user", "likeness", "shared items"], rows)
    note_gaps(found.unreachable)
