import itertools

import numpy as np
import pytest

from cdgrs.user_context import PeerLists
from cdgrs_aggregator.serving.formation import form_groups


@pytest.mark.parametrize("seed", range(20))
def test_groups_split_the_users_keep_the_threshold_and_could_not_be_joined(seed):
    rng = np.random.default_rng(seed)
    size, threshold, most = rng.integers(1, 40), rng.uniform(0.1, 0.6), rng.integers(1, 8)
    directed = (rng.random((size, size)) * (rng.random((size, size)) < 0.8)).astype(np.float32)
    np.fill_diagonal(directed, 0)
    keys, (owners, others) = np.arange(size, dtype=np.uint64) * 7, np.nonzero(directed)
    groups = form_groups(
        keys, PeerLists.grouped(size, owners, keys[others], directed[owners, others]), threshold, most
    )

    def least(members):
        pairs = itertools.combinations(members, 2)
        return min(((float(directed[x, y]) + float(directed[y, x])) / 2 for x, y in pairs), default=1)

    assert sorted(member for group in groups for member in group.members) == list(range(size))
    for members, similarity in groups:
        assert len(members) <= most
        assert threshold <= similarity == pytest.approx(least(members))
    for a, b in itertools.combinations(groups, 2):
        assert len(a.members + b.members) > most or least(a.members + b.members) < threshold


def test_the_cluster_splits_two_tastes_into_two_groups(client):
    tastes = {"form-up": (1, 3, 5), "form-down": (5, 3, 1)}
    users = {f"{taste}{n}": stars for taste, stars in tastes.items() for n in range(3)}
    client.put_ratings(
        "hotels", [(u, f"form{i}", r) for u, stars in users.items() for i, r in enumerate(stars)]
    )
    groups = client.form_groups([*users, "form-stranger"], threshold=0.2, domain="hotels").groups
    assert [list(group.member_ids) for group in groups] == [
        ["form-down0", "form-down1", "form-down2"],
        ["form-up0", "form-up1", "form-up2"],
        ["form-stranger"],
    ]
