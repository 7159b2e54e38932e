"""An export: the cluster's rows, streamed into a table."""

from datetime import datetime
from functools import partial
from pathlib import Path

from cdgrs.checks import check_domain
from cdgrs.client import Client
from cdgrs_cli.files import items, outcomes, profiles, trust, visits
from cdgrs_cli.files.writing import Blocks, write_table
from cdgrs_cli.pages import pages

_RATING_COLUMNS = {"domain": str, "user_id": str, "item_id": str, "rating": float, "timestamp": datetime}


def export_file(client: Client, kind: str, path: Path | None, domain: str | None) -> None:
    """Export trust; or ratings, items, profiles, visits, answers or verdicts, of one domain or of all."""
    domains = [status.name for status in client.get_status().domains]
    if domain is not None:
        check_domain("--domain", domain, domains)
        domains = [domain]
    if kind == "ratings":
        write_table(path, _RATING_COLUMNS, _rating_blocks(client, domains))
        return
    if kind == "items":
        columns = items.COLUMNS
        list_items = partial(client.list_items, show_deleted=True)
        listed = ((name, page) for name in domains for page in pages(partial(list_items, name)))
        batches = ([items.item_row(name, item) for item in page.items] for name, page in listed)
    elif kind == "trust":
        columns = trust.COLUMNS
        batches = (list(map(trust.edge_row, part.edges)) for part in client.export_trust())
    elif kind == "visits":
        columns = visits.COLUMNS
        parts = ((name, part) for name in domains for part in client.export_visits(name))
        batches = ([visits.visit_row(name, visit) for visit in part.visits] for name, part in parts)
    elif kind == "answers":
        columns, saved = outcomes.ANSWER_COLUMNS, client.export_answers(domain or "")
        batches = ([row for each in part.answers for row in outcomes.answer_rows(each)] for part in saved)
    elif kind == "verdicts":
        columns, given = outcomes.VERDICT_COLUMNS, client.export_feedback(domain or "")
        batches = (list(map(outcomes.verdict_row, part.verdicts)) for part in given)
    else:
        columns = profiles.columns(domains)
        batches = (
            [profiles.profile_row(domains, one) for one in page.profiles]
            for page in pages(client.list_profiles)
        )
    write_table(path, columns, (list(zip(*rows, strict=True)) for rows in batches if rows))


def _rating_blocks(client: Client, domains: list[str]) -> Blocks:
    for domain in domains:
        for part in client.export_ratings(domain):
            rows = part.columns
            yield (
                [domain] * len(rows.ratings),
                rows.user_ids[:],
                rows.item_ids[:],
                rows.ratings[:],
                rows.timestamp_micros[:],
            )
