"""`cdgrs import trust`, `cdgrs export trust` and `cdgrs trust`."""

import pytest


@pytest.fixture
def gateway(cluster):
    return cluster.address


def edges(outcome, prefix):
    return [tuple(row.values()) for row in outcome.rows if row["truster_id"].startswith(prefix)]


def test_an_imported_file_is_exported_with_its_reverses_and_weights(cdgrs, saved):
    file = saved("Follower;Followee;Weight\nf-ann;f-ben;0,5\nf-ann;f-cat;\nf-cat;f-ann;0,25\n")
    assert "trust: 4 stored" in cdgrs("import", "trust", file, "--mutual").out
    export = cdgrs("export", "trust")
    assert [(a, b, float(weight)) for a, b, weight in edges(export, "f-")] == [
        ("f-ann", "f-ben", 0.5),
        ("f-ann", "f-cat", 1),
        ("f-ben", "f-ann", 0.5),
        ("f-cat", "f-ann", 0.25),
    ]
    assert "trust: 0 stored" in cdgrs("import", "trust", saved(export.out)).out


@pytest.mark.parametrize(("row", "field"), [("b-x,b-x,1", "trustee_id"), ("b-x,b-y,5", "weight")])
def test_a_bad_row_is_named_and_nothing_is_stored(cdgrs, saved, row, field):
    file = saved(f"truster_id,trustee_id,weight\nb-ann,b-ben,1\n{row}\n")
    assert f"line 3: {field}: " in cdgrs("import", "trust", file, status=1).err
    assert not edges(cdgrs("export", "trust"), "b-")


def test_one_edge_is_put_listed_and_deleted(cdgrs):
    cdgrs("trust", "put", "s-ann", "s-ben", "--weight", "0.5", "--mutual")
    cdgrs("trust", "delete", "s-ann", "s-ben")
    assert not cdgrs("trust", "list", "s-ann", "--json").json.get("edges")
    assert "s-ben" in cdgrs("trust", "list", "s-ann", "--incoming").out


def test_options_that_do_not_fit_the_kind_are_refused(cdgrs, saved):
    assert "--mutual" in cdgrs("import", "ratings", saved(""), "--mutual", status=2).err
    assert "--domain" in cdgrs("export", "trust", "--domain", "hotels", status=2).err
