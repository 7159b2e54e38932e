"""The `paper` model's answers on a generated city. Run as a script, it records them."""

import json
import tempfile
from pathlib import Path

from cdgrs.client import Client
from cdgrs_cli.city import DOMAINS, FRIENDS, HOTEL_GUEST, generate_city, load_city
from cdgrs_cli.cluster import LocalCluster

RECORDED = Path(__file__).with_name("recorded.json")
STRATEGIES = ("influence", "least_misery", "gfar")


def answers_of(client):
    """Load the city and refresh. Return each question's items, with their score and members' stars."""
    city = generate_city(10_000)
    load_city(client, city)
    client.refresh()
    groups = {"friends": FRIENDS, "guest": [HOTEL_GUEST], "others": city.people.ids[-3:].tolist()}
    return {
        f"paper {strategy} {name}": [
            [entry.item_id, *(float(f"{figure:.6g}") for figure in _figures(entry))]
            for entry in client.recommend(
                "restaurants", members, model="paper", strategy=strategy, page_size=5
            ).recommendations
        ]
        for strategy in STRATEGIES
        for name, members in groups.items()
    }


def _figures(entry):
    return entry.score, *(stars for _, stars in sorted(entry.predicted_ratings.items()))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(Path(folder), DOMAINS, env={"CDGRS_AUTO_REFRESH": "false"}) as cluster,
        Client(cluster.address) as client,
    ):
        answers = answers_of(client)
    lines = [f"{json.dumps(question)}: {json.dumps(rows)}" for question, rows in answers.items()]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
