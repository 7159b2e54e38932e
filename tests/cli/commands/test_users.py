import pytest


@pytest.fixture
def gateway(cluster):
    return cluster.address


def test_a_guest_is_found_merged_and_gone(cdgrs):
    cdgrs("rate", "hotels", "merging-guest", "merging-inn", 4)
    cdgrs("profiles", "set", "merging-guest", "--require", "lift", "--budget", "hotels=50")
    cdgrs("profiles", "set", "merging-account", "--name", "Renée", "--budget", "hotels=90")
    assert "profile, hotels" in cdgrs("users", "search", "merging-g").out

    report = cdgrs("merge-user", "merging-guest", "merging-account").out
    assert "Hard needs of merging-account: lift; at most 50 in hotels" in report
    assert "nothing was moved" in cdgrs("merge-user", "merging-guest", "merging-account").err
    assert "nothing found" in cdgrs("users", "show", "merging-guest").out
    (user,) = cdgrs("users", "search", "merging renee", "--json").json["users"]
    assert (user["user_id"], user["domains"]) == ("merging-account", ["hotels"])
    cdgrs("erase-user", "merging-account", "--yes")
    assert not cdgrs("users", "search", "merging-", "--json").json["users"]
