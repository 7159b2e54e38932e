"""The options that constrain a list of items."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from cdgrs_cli.options import option, point


@dataclass(frozen=True)
class ConditionOptions:
    """Those that need no members."""

    near: Annotated[
        list[str] | None,
        option(metavar="LAT,LON", help="Start from here. Repeatable: the longest trip counts."),
    ] = None
    within_km: Annotated[float | None, option(metavar="KM", help="The greatest distance to go.")] = None
    min_price: Annotated[float | None, option(metavar="PRICE", help="The lowest price.")] = None
    max_price: Annotated[float | None, option(metavar="PRICE", help="The highest price.")] = None
    open_at: Annotated[str | None, option(metavar="TIME", help="'Friday 23:30', or an ISO 8601 time.")] = None
    open_minutes: Annotated[int | None, option(metavar="N", help="Stays open so long from --open-at.")] = None
    any_tags: Annotated[
        list[str] | None, option("--any-tag", metavar="TAG", help="Needs one of these. Repeatable.")
    ] = None
    all_tags: Annotated[
        list[str] | None, option("--tag", metavar="TAG", help="Needs each of these. Repeatable.")
    ] = None
    no_tags: Annotated[
        list[str] | None, option("--no-tag", metavar="TAG", help="Has none of these. Repeatable.")
    ] = None
    excluded_item_ids: Annotated[
        list[str] | None, option("--exclude", metavar="ITEM", help="Leave it out. Repeatable.")
    ] = None
    shortlist_item_ids: Annotated[
        list[str] | None, option("--shortlist", metavar="ITEM", help="Rank only these. Repeatable.")
    ] = None
    keep_unknown: Annotated[
        bool, option("--keep-unknown", help="Keep unknown positions, prices and hours.")
    ] = False
    all_branches: Annotated[
        bool, option("--all-branches", help="Allow more than two places of one chain.")
    ] = False

    def arguments(self) -> dict[str, Any]:
        """Return the options as the client takes them."""
        options = asdict(self)
        origins = [point("--near", text) for text in options.pop("near") or ()]
        return options | ({"near": origins[0]} if len(origins) == 1 else {"near_all": origins or None})
