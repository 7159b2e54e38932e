"""`cdgrs groups`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from cdgrs import limits
from cdgrs_cli.options import Json, Limit, PageToken, TasteDomain, option
from cdgrs_cli.terminal import note_gaps, note_next_page, report

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from cdgrs.v1.group_service_pb2 import Group

app = typer.Typer(help="Save groups, and form them from people's tastes.")

GroupId = Annotated[str, typer.Argument(metavar="GROUP", help="The group's id.")]
Users = Annotated[list[str], typer.Argument(metavar="USER...", help="The users' ids.")]


def _report(response: "Message", groups: Iterable["Group"], as_json: bool = False) -> None:
    rows = ((group.group_id, group.name, "|".join(group.member_ids)) for group in groups)
    report(response, as_json, ["group", "name", "members"], rows)


@app.command()
def put(
    group: GroupId, users: Users, name: Annotated[str, option(metavar="TEXT", help="What to call it.")] = ""
) -> None:
    """Save a group, replacing the one with its id."""
    from cdgrs.client import Client

    with Client() as client:
        saved = client.put_group(group, users, name=name)
    _report(saved, [saved.group])


@app.command()
def show(group: GroupId, as_json: Json = False) -> None:
    """Show one saved group."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.get_group(group)
    _report(found, [found.group], as_json)


@app.command("list")
def list_(
    user: Annotated[str, option("--user", metavar="USER", help="Only this user's groups.")] = "",
    limit: Limit = 100,
    page_token: PageToken = "",
    as_json: Json = False,
) -> None:
    """List saved groups by id."""
    from cdgrs.client import Client

    with Client() as client:
        page = client.list_groups(user_id=user, page_size=limit, page_token=page_token)
    _report(page, page.groups, as_json)
    note_next_page(page.next_page_token)


@app.command()
def add(group: GroupId, users: Users) -> None:
    """Add members to a saved group."""
    from cdgrs.client import Client

    with Client() as client:
        changed = client.change_members(group, add=users)
    _report(changed, [changed.group])


@app.command()
def remove(group: GroupId, users: Users) -> None:
    """Remove members from a saved group."""
    from cdgrs.client import Client

    with Client() as client:
        changed = client.change_members(group, remove=users)
    _report(changed, [changed.group])


@app.command()
def delete(group: GroupId) -> None:
    """Remove a saved group."""
    from cdgrs.client import Client

    with Client() as client:
        client.delete_group(group)


@app.command()
def form(
    users: Users,
    domain: TasteDomain = "",
    threshold: Annotated[
        float | None, option(metavar="0..1", help="The least similarity of a pair; 0.1 by default.")
    ] = None,
    max_size: Annotated[
        int, typer.Option(min=0, max=limits.USERS_TO_GROUP, metavar="N", help="The most members of a group.")
    ] = 0,
    as_json: Json = False,
) -> None:
    """Split users into groups of like taste."""
    from cdgrs.client import Client

    with Client() as client:
        formed = client.form_groups(users, domain=domain, threshold=threshold, max_size=max_size)
    rows = ((group.similarity, "|".join(group.member_ids)) for group in formed.groups)
    report(formed, as_json, ["similarity", "members"], rows)
    note_gaps(formed.unreachable)
