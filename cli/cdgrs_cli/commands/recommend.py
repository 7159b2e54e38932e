"""`cdgrs recommend` and `cdgrs predict`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cdgrs_cli.commands.choices import IgnoreTurns, Label
from cdgrs_cli.conditions import ConditionOptions
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.options import (
    IgnoreNeeds,
    Json,
    Limit,
    ModelName,
    PageToken,
    VisitedRule,
    named_numbers,
    option,
    with_option_groups,
)
from cdgrs_cli.terminal import note_next_page, print_json

if TYPE_CHECKING:
    from cdgrs.client import QueryOptions

_STRATEGIES = (
    "influence (default), average, least_misery, most_pleasure, average_without_misery, multiplicative, "
    "approval, borda, most_influential, gfar or ep_fuzzda."
)


@dataclass(frozen=True)
class ModelOptions:
    """How items are scored for one person."""

    model: ModelName = None
    target_domain_only: Annotated[
        bool, option("--target-domain-only", help="Use no other domain's ratings.")
    ] = False
    ignore_influence: Annotated[
        bool, option("--ignore-influence", help="No trusted users; an equal say.")
    ] = False


@dataclass(frozen=True)
class ListOptions(ConditionOptions):
    """What a group asks of its list."""

    search: Annotated[str | None, option(metavar="TEXT", help="Put places with these words first.")] = None
    variety: Annotated[
        float | None, option(metavar="0..1", help="How much score to give up for a spread of kinds.")
    ] = None
    page_size: Limit = 10
    strategy: Annotated[str | None, option(metavar="NAME", help=_STRATEGIES)] = None
    weights: Annotated[
        list[str] | None, option("--weight", metavar="USER=W", help="A member's say. Repeatable.")
    ] = None
    near_homes: Annotated[bool, option("--near-homes", help="Start from each member's home.")] = False
    visited: VisitedRule = None
    ignore_needs: IgnoreNeeds = False
    ignore_turns: IgnoreTurns = False
    label: Label = ""


def _query_options(scoring: ModelOptions, listing: ListOptions) -> "QueryOptions":
    options: dict[str, Any] = asdict(scoring) | listing.arguments()
    options["member_weights"] = named_numbers("--weight", options.pop("weights"))
    return options  # type: ignore[return-value]


@with_option_groups
def recommend(
    scoring: ModelOptions,
    listing: ListOptions,
    reading: ReadOptions,
    domains: Annotated[
        str | None, typer.Argument(metavar="DOMAIN", help="One, or several joined by commas.")
    ] = None,
    members: Annotated[list[str] | None, typer.Argument(metavar="MEMBER...", help="The users' ids.")] = None,
    group: Annotated[
        str | None, option("--group", metavar="GROUP", help="A saved group, instead of members.")
    ] = None,
    queries: Annotated[
        Path | None, option(metavar="FILE", help="Answer each query_id,domain,member_ids, as CSV.")
    ] = None,
    page_token: PageToken = "",
    as_json: Json = False,
) -> None:
    """Rank a domain's items for one person or a group.

    The options from --domain on describe the file of --queries.
    """
    from cdgrs.client import Client, query
    from cdgrs_cli.answers import print_answer

    options = _query_options(scoring, listing)
    if queries is not None:
        from cdgrs_cli.batches import answer_queries

        if domains or group or page_token or as_json:
            raise typer.BadParameter(
                "it takes no DOMAIN, --group, --page-token or --json", param_hint="--queries"
            )
        with Client() as client:
            answer_queries(client, queries, reading, options)
        return
    if reading != ReadOptions():
        raise typer.BadParameter("--domain and the other options for a file go with --queries")
    if not domains:
        raise typer.BadParameter("give DOMAIN MEMBER..., or --queries FILE")
    options.update({"group_id": group, "page_token": page_token})
    requests = [query(domain, members or (), **options) for domain in domains.split(",")]
    with Client() as client:
        if len(requests) == 1:
            answers = [client.stubs.recommendation.Recommend(requests[0])]
        else:
            batch = client.batch_recommend(requests)
            answers = list(batch.responses)
    if as_json:
        print_json(answers[0] if len(answers) == 1 else batch)
        return
    for answer in answers:
        if len(answers) > 1:
            print(f"\n{answer.domain}")
        print_answer(answer)
        note_next_page(answer.next_page_token)


@with_option_groups
def predict(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of domain,user_id,item_id.")],
    scoring: ModelOptions,
    reading: ReadOptions,
) -> None:
    """Predict the rating for each row of a file, as CSV."""
    from cdgrs.client import Client
    from cdgrs_cli.batches import predict_pairs

    with Client() as client:
        predict_pairs(client, file, reading, **asdict(scoring))
