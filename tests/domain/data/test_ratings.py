import random

import pytest

from cdgrs_domain.data import ratings as ratings_module
from tests.domain.domains import ask, domain_of, random_ratings, write


def contents(domain):
    """Return both layouts and both tallies, by id, in their stored order."""
    matrix, users, items = domain.ratings.matrix, domain.ratings.users.ids, domain.catalogue.ids.ids
    sides = ((matrix.by_user, matrix.users, users, items), (matrix.by_item, matrix.items, items, users))
    return [
        {
            names[row]: (
                [(others[n], v) for n, v in zip(*lines.line(row), strict=True)],
                [a[row] for a in tally],
            )
            for row in range(len(lines.start))
            if lines.length[row]
        }
        for lines, tally, names, others in sides
    ]


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_writes_gives_the_same_arrays_and_answers_as_one_load(seed):
    rng = random.Random(seed)
    edited, truth = domain_of({}), {}
    for _ in range(60):
        written = random_ratings(rng, 80, 40)
        written = dict(rng.sample(sorted(written.items()), rng.choice([1, 1, 1, 3, 50])))
        if rng.random() < 0.2:
            written[rng.choice(list(written))] = {}
        write(edited, written)
        truth |= written
    loaded = domain_of(truth)

    assert contents(edited) == contents(loaded)
    assert (edited.digest, edited.ratings.size) == (loaded.digest, sum(map(len, truth.values())))
    for model in ("blend", "paper", "popular"):
        ours, theirs = (ask(domain, ["u1", "u2"], model) for domain in (edited, loaded))
        assert [item for item, _ in ours] == [item for item, _ in theirs]


def test_a_small_write_does_not_rebuild_the_matrix(monkeypatch):
    domain = domain_of(random_ratings(random.Random(0), 200, 50))
    monkeypatch.delattr(ratings_module, "build")
    write(domain, {"new": {"i1": 5, "brand new": 1}, "u3": {"i2": 2}})
    assert contents(domain)[0]["new"][0] == [("brand new", 0), ("i1", 1)]


def test_the_digest_tells_a_changed_rating_apart():
    assert domain_of({"a": {"x": 4, "y": 5}}).digest != domain_of({"a": {"x": 5, "y": 4}}).digest
