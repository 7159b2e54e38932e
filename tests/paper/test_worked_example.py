"""The tables of docs/worked-example.md are what the cluster computes."""

import re
from pathlib import Path

from pytest import approx

from cdgrs.client import Client

PAGE = Path(__file__).parents[2] / "docs" / "worked-example.md"


def tables():
    for table in re.findall(r"(?:^\|.*\n)+", PAGE.read_text(), re.MULTILINE):
        yield [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def shown(*cells):
    return approx([float(cell) for cell in cells], abs=6e-4)


def test_the_cluster_agrees_with_the_worked_example(start_cluster):
    ratings, correlations, trust, reputations, predictions = tables()
    with Client(start_cluster().address) as client:
        for domain, user, *stars, _ in ratings:
            client.put_ratings(
                domain, [(user, f"{domain[0]}{n}", int(s)) for n, s in enumerate(stars, 1) if s]
            )
        client.refresh()

        found = {
            (c.target, c.source): [c.correlation, c.weight] for c in client.list_correlations().correlations
        }
        assert found == {(target, source): shown(*values) for target, source, *values, _ in correlations}
        for truster, trustee, similarity, *_, tau in trust:
            companions = client.find_companions(truster, domain="restaurants").companions
            (overall,) = (companion.similarity for companion in companions if companion.user_id == trustee)
            assert [overall, *client.get_reputation(truster, [trustee]).trust] == shown(similarity, tau)
        ranking = [(user.user_id, [user.reputation]) for user in client.list_influential_users().users]
        assert ranking == [(user, shown(reputation)) for user, _, reputation in reputations]
        answer = client.recommend("restaurants", ["ann"], model="paper").recommendations
        assert [(e.item_id, [e.predicted_ratings["ann"]]) for e in answer] == [
            (i, shown(p)) for i, _, p in predictions
        ]
