"""`cdgrs users` and `cdgrs merge-user`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from cdgrs import limits
from cdgrs_cli.options import Json
from cdgrs_cli.terminal import note, note_gaps, print_json, print_table, printable, report

if TYPE_CHECKING:
    from cdgrs.v1.profile_service_pb2 import Profile
    from cdgrs.v1.user_service_pb2 import MergeUserResponse, UserSummary

app = typer.Typer(help="Find people, with or without a profile.")

_HEADER = ["user", "name", "has"]


@app.command()
def search(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="An id or a name, or part of one.")],
    limit: Annotated[
        int,
        typer.Option("--limit", "-n", min=1, max=limits.USER_MATCHES, metavar="N", help="At most so many."),
    ] = 20,
    as_json: Json = False,
) -> None:
    """Find users by id or name. The best matches come first."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.search_users(text, page_size=limit)
    report(found, as_json, _HEADER, map(_row, found.users))
    note_gaps(found.unreachable)
    if found.more:
        note("Others match too: give more of the id or name.")


@app.command()
def show(
    users: Annotated[list[str], typer.Argument(metavar="USER...", help="Users' ids.")], as_json: Json = False
) -> None:
    """Say what kinds of data are stored under some ids."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.look_up_users(users)
    report(found, as_json, _HEADER, map(_row, found.users))
    note_gaps(found.unreachable)


def merge_user(
    from_user: Annotated[str, typer.Argument(metavar="FROM", help="The id to give up, such as a guest's.")],
    into_user: Annotated[str, typer.Argument(metavar="INTO", help="The id to keep.")],
    as_json: Json = False,
) -> None:
    """Move all that is stored about one user to another, newest winning. It is safe to repeat."""
    from cdgrs.client import Client

    with Client() as client:
        moved = client.merge_user(from_user, into_user)
    if as_json:
        print_json(moved)
    elif rows := [row for row in _moved_rows(moved) if any(row[1:])]:
        print_table(["what", "moved", "dropped for newer"], rows)
        if needs := "; ".join(_hard_needs(moved.profile)):
            print(printable(f"\nHard needs of {into_user}: {needs}"))
    else:
        note(f"Nothing is stored under {from_user!r}, so nothing was moved.")


def _row(user: "UserSummary") -> list[str]:
    kinds = {
        "profile": user.has_profile,
        **dict.fromkeys(user.domains, True),
        "trust": user.has_trust,
        "verdicts": user.has_verdicts,
        "groups": user.has_groups,
    }
    return [user.user_id, user.name, ", ".join(kind for kind, has in kinds.items() if has) or "nothing found"]


def _moved_rows(moved: "MergeUserResponse") -> Iterable[tuple[str, int, int | None]]:
    dated = {"ratings and visits": moved.history, "trust": moved.trust, "verdicts": moved.verdicts}
    for what, counts in dated.items():
        yield what, counts.stored + counts.replaced, counts.outdated or None
    yield "profile", int(moved.HasField("profile")), None
    yield "groups", moved.groups, None
    yield "saved answers", moved.answers, None


def _hard_needs(profile: "Profile") -> Iterable[str]:
    yield from profile.required_tags
    for domain, wants in sorted(profile.domains.items()):
        yield from (f"{tag} in {domain}" for tag in wants.required_tags)
        if wants.HasField("budget"):
            yield f"at most {wants.budget:.15g} in {domain}"
