"""Real groups and where they chose to go. Visited places are allowed."""

from argparse import Namespace
from collections import defaultdict
from math import log2
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks import bench, csv_files
from benchmarks.sections import Rows
from cdgrs.client import Item, Visit
from cdgrs.v1.recommendation_service_pb2 import RecommendResponse

DOMAIN = "places"
Case = tuple[str, str, list[str]]  # A group, its true place, and other places.


def measure_mafengwo(options: Namespace) -> Rows:
    """Rank each group's held-out place among 100 others, after learning from visits alone."""
    data = options.data_dir / "mafengwo"
    members = {group: users.split(",") for group, users in _lines(data / "groupMember.txt")}
    alone, together = _lines(data / "userRatingTrain.txt"), _lines(data / "groupRatingTrain.txt")
    places = sorted({place for _, place in alone + together})
    if options.validation:
        together, cases = _hold_out(together, places, np.random.default_rng(options.seed))
    else:
        lines = _lines(data / "groupRatingNegative.txt")
        cases = [(*pair.strip("()").split(","), others) for pair, *others in lines]
    catalogue = {*places, *(place for _, true, others in cases for place in (true, *others))}

    with bench.start([DOMAIN]) as ours:
        ours.client.put_items(DOMAIN, [Item(item_id=place) for place in sorted(catalogue)])
        ours.client.put_visits(DOMAIN, [Visit(member_ids=[user], item_id=place) for user, place in alone])
        ours.client.put_visits(
            DOMAIN, [Visit(member_ids=members[group], item_id=place) for group, place in together]
        )
        ours.client.refresh()
        for model in ("blend", "popular"):
            gains = []
            for group, true, others in cases:
                shortlist = sorted({true, *others})
                answer = ours.client.recommend(
                    DOMAIN,
                    members[group],
                    shortlist_item_ids=shortlist,
                    page_size=len(shortlist),
                    visited="keep",
                    model=model,
                    brief=True,
                )
                gains.append(_gain(answer, true))
            yield model, {"ndcg@10": fmean(gains)}


def measure_tourism_groups(options: Namespace) -> Rows:
    """Count how often the top item is the group's first choice. There is no validation split."""
    if options.validation:
        return
    data = options.data_dir / "tourism-groups"
    members = {row["group_id"]: row["member_ids"].split("|") for row in csv_files.read(data / "groups.csv")}
    choices = [row for row in csv_files.read(data / "group_choices.csv") if float(row["rank"]) == 1]
    with bench.start([DOMAIN], scales={DOMAIN: "1:10"}) as ours:
        ours.cdgrs("import", "ratings", data / "ratings.csv", "--domain", DOMAIN)
        ours.cdgrs("refresh")
        for strategy in ("influence", "average", "least_misery"):
            answers = (
                ours.client.recommend(DOMAIN, members[row["group_id"]], strategy=strategy, visited="keep")
                for row in choices
            )
            hits = (
                answer.recommendations[0].item_id == row["item"]
                for answer, row in zip(answers, choices, strict=True)
            )
            yield strategy, {"first_choice": fmean(hits)}


def _lines(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines()]


def _hold_out(
    visits: list[list[str]], places: list[str], rng: np.random.Generator
) -> tuple[list[list[str]], list[Case]]:
    """Take one visit from each group that has two or more."""
    visited = defaultdict(list)
    for group, place in visits:
        visited[group].append(place)
    held = {group: str(rng.choice(been)) for group, been in visited.items() if len(been) > 1}
    cases = [
        (group, place, rng.choice(np.setdiff1d(places, visited[group]), 100, replace=False).tolist())
        for group, place in held.items()
    ]
    return [[group, place] for group, place in visits if held.get(group) != place], cases


def _gain(answer: RecommendResponse, true: str) -> float:
    """Return nDCG@10 of the one true place, averaged over the positions that tie with it."""
    scores = {entry.item_id: entry.score for entry in answer.recommendations}
    tied = [rank for rank, score in enumerate(scores.values()) if score == scores[true]]
    return fmean(1 / log2(rank + 2) if rank < 10 else 0 for rank in tied)
