"""Single ratings and visits, past answers, and feedback on them."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cdgrs_cli.options import Domain, ItemId, Json, Limit, User, option
from cdgrs_cli.terminal import note, report

if TYPE_CHECKING:
    from datetime import datetime

    from cdgrs.v1.write_pb2 import WriteCounts

At = Annotated[str | None, option("--at", metavar="TIME", help="When, in ISO 8601; now by default.")]
GroupOption = Annotated[str, option("--group", metavar="GROUP", help="A saved group, instead of users.")]


def _moment(text: str | None) -> "datetime | None":
    from datetime import datetime

    try:
        return None if text is None else datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not like 2027-01-08T18:00Z", param_hint="--at") from None


def _note_outcome(counts: "WriteCounts") -> None:
    note("Stored." if counts.stored else "Replaced." if counts.replaced else "A newer one is already stored.")


def rate(
    domain: Domain,
    user: User,
    item: ItemId,
    rating: Annotated[float, typer.Argument(metavar="RATING")],
    at: At = None,
) -> None:
    """Store one rating."""
    from cdgrs.client import Client

    with Client() as client:
        _note_outcome(client.rate(domain, user, item, rating, timestamp=_moment(at)).counts)


def unrate(domain: Domain, user: User, item: ItemId) -> None:
    """Remove one rating."""
    from cdgrs.client import Client

    with Client() as client:
        client.delete_rating(domain, user, item)


def ratings(domain: Domain, user: User, as_json: Json = False) -> None:
    """List what one user has rated and visited."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.list_ratings(domain, user)
    rows = [(row.item_id, f"{row.rating:g}", row.timestamp.ToJsonString(), "") for row in found.ratings]
    rows += [(row.item_id, "", row.timestamp.ToJsonString(), row.visit_id) for row in found.visits]
    report(found, as_json, ["item", "rating", "time", "visit"], rows)


def visit(
    domain: Domain,
    item: ItemId,
    members: Annotated[list[str] | None, typer.Argument(metavar="MEMBER...", help="Who went.")] = None,
    group: GroupOption = "",
    at: At = None,
) -> None:
    """Record that people went somewhere."""
    from cdgrs.client import Client

    timestamp = _moment(at)
    with Client() as client:
        _note_outcome(client.visit(domain, members or (), item, group_id=group, timestamp=timestamp).counts)


def unvisit(
    domain: Domain,
    item: ItemId,
    members: Annotated[list[str], typer.Argument(metavar="MEMBER...", help="Whose visits to remove.")],
    visit_id: Annotated[
        str | None, option("--visit", metavar="ID", help="Only this one; see `ratings`.")
    ] = None,
) -> None:
    """Remove people's visits to a place."""
    from cdgrs.client import Client

    with Client() as client:
        visits = [found for member in members for found in client.list_ratings(domain, member).visits]
        visits = [found for found in visits if found.item_id == item and visit_id in (None, found.visit_id)]
        for found in visits:
            client.delete_visit(domain, found)
    note(f"Removed {len(visits)}.")


def history(
    user: Annotated[str | None, typer.Argument(metavar="USER", help="A user's id.")] = None,
    group: GroupOption = "",
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """List the saved answers of a user or a group, newest first."""
    from cdgrs.client import Client

    if bool(user) == bool(group):
        raise typer.BadParameter("give either USER or --group")
    with Client() as client:
        found = client.list_answers(user, group_id=group or None, page_size=limit)
    rows = (
        (
            a.answer_id,
            a.create_time.ToJsonString(),
            a.domain,
            a.group_id,
            "|".join(a.member_ids),
            "|".join(a.item_ids) or "; ".join("|".join(stop.item_id for stop in p.stops) for p in a.plans),
            a.label,
            "|".join(item.item_id for item in a.choice.items),
        )
        for a in found.answers
    )
    report(found, as_json, ["answer", "time", "domain", "group", "members", "items", "label", "chosen"], rows)


def feedback(
    answer: Annotated[str, typer.Argument(metavar="ANSWER", help="The id of a saved answer.")],
    item: ItemId,
    verdict: Annotated[Literal["good", "bad"], typer.Argument(metavar="good|bad")],
    user: Annotated[
        str, option("--user", metavar="USER", help="The member who says so; all by default.")
    ] = "",
) -> None:
    """Say how a recommended item turned out. A bad one goes last in the member's lists."""
    from cdgrs.client import Client

    with Client() as client:
        moved = client.send_feedback(answer, item, verdict, user_id=user).neighbor_count
    note(f"Stored. Trust moved in {moved} neighbours.")


def withdraw_feedback(
    domain: Domain,
    item: ItemId,
    users: Annotated[list[str], typer.Argument(metavar="USER...", help="Whose verdicts go.")],
) -> None:
    """Take back verdicts on an item, good or bad."""
    from cdgrs.client import Client

    with Client() as client:
        withdrawn = client.withdraw_feedback(domain, item, users).withdrawn_count
    note(f"Verdicts withdrawn: {withdrawn}.")
