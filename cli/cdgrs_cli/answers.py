"""A recommendation, as a person reads it."""

from cdgrs.v1.item_service_pb2 import FoundItem, SimilarItem
from cdgrs.v1.ranking_pb2 import Basis, MemberSummary, Recommendation
from cdgrs.v1.recommendation_service_pb2 import RecommendResponse
from cdgrs_cli.terminal import note, note_gaps, print_table, printable

_MEMBERS_SHOWN = 6
_REASONS_SHOWN = 2


def print_answer(answer: RecommendResponse) -> None:
    """Print the list with each member's stars, then what it rests on."""
    members = [member.user_id for member in answer.members[:_MEMBERS_SHOWN]]
    print_table(
        ["#", "item", "name", *members, "least keen", "price", "km", "open", "matches", "why"],
        (_row(rank, entry, members) for rank, entry in enumerate(answer.recommendations, 1)),
    )
    print()
    if answer.HasField("match_count"):
        print(printable(_matches(answer)))
    for member in answer.members:
        print(printable(f"{member.user_id}: weight {member.weight:.2f}, from {_bases(member)}"))
    if answer.turns.text:
        print(printable(answer.turns.text))
    if removed := [f"{name} {count}" for name, count in sorted(answer.removed.items()) if count]:
        print(f"Removed by filters: {', '.join(removed)}")
    if answer.answer_id:
        print(f"Answer: {answer.answer_id}")
    if answer.unknown_member_ids:
        note(f"warning: nothing is known of {', '.join(answer.unknown_member_ids)}")
    note_gaps(answer.unreachable, answer.stale)


def _row(rank: int, entry: Recommendation, members: list[str]) -> list[object]:
    stars, unfounded = entry.predicted_ratings, set(entry.unfounded_member_ids)
    return [
        rank,
        entry.item_id,
        entry.item.name,
        *(
            f"{stars[member]:.1f}" if member in stars and member not in unfounded else None
            for member in members
        ),
        entry.least_keen_member_id,
        f"{entry.item.price:.10g}" if entry.item.HasField("price") else None,
        *km_and_open(entry),
        ", ".join(entry.matched_words),
        _why(entry),
    ]


def km_and_open(entry: Recommendation | SimilarItem | FoundItem) -> tuple[str | None, str | None]:
    """Return the cells that say how far a listed item is, and whether it is open."""
    return (
        f"{entry.distance_km:.1f}" if entry.HasField("distance_km") else None,
        ("yes" if entry.open else "no") if entry.HasField("open") else None,
    )


def _matches(answer: RecommendResponse) -> str:
    if not answer.match_count:
        return "Nothing that passes the filters matches the search, so it has no effect on this list."
    missing = f"; none has {', '.join(answer.unmatched_words)}" if answer.unmatched_words else ""
    return f"Matches of the search: {answer.match_count:,}{missing}"


def _why(entry: Recommendation) -> str:
    if entry.vetoed_by_member_ids:
        return f"Marked bad by {', '.join(entry.vetoed_by_member_ids)}"
    return "; ".join(reason.text for reason in entry.reasons[:_REASONS_SHOWN])


def _bases(member: MemberSummary) -> str:
    names = (Basis.Name(basis).removeprefix("BASIS_").lower().replace("_", " ") for basis in member.bases)
    return ", ".join(names) or "the catalogue alone"
