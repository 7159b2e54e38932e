"""`cdgrs trust`: single follows and friendships."""

from typing import Annotated

import typer

from cdgrs_cli.options import Json, Mutual, User, option
from cdgrs_cli.terminal import note, report

app = typer.Typer(help="Whom users follow, and their friends.")

Other = Annotated[str, typer.Argument(metavar="OTHER", help="Whom they trust.")]


@app.command()
def put(
    user: User,
    other: Other,
    weight: Annotated[float, option(metavar="0..1", help="How much.")] = 1,
    mutual: Mutual = False,
) -> None:
    """Record that a user trusts another."""
    from cdgrs.client import Client

    with Client() as client:
        counts = client.put_trust([(user, other, weight)], mutual=mutual).counts
    note("Stored." if counts.stored else "Replaced.")


@app.command()
def delete(user: User, other: Other, mutual: Mutual = False) -> None:
    """Remove a user's trust in another."""
    from cdgrs.client import Client

    with Client() as client:
        client.delete_trust(user, other, mutual=mutual)


@app.command("list")
def list_(
    user: User,
    incoming: Annotated[bool, option("--incoming", help="List who trusts them instead.")] = False,
    as_json: Json = False,
) -> None:
    """List whom a user trusts."""
    from cdgrs.client import Client
    from cdgrs_cli.files.trust import edge_row

    with Client() as client:
        found = client.list_trust(user, incoming=incoming)
    report(found, as_json, ["truster", "trustee", "weight"], map(edge_row, found.edges))
