from dataclasses import replace

import numpy as np
import pytest

from cdgrs.client import CdgrsError, RatingColumns
from cdgrs_cli.evaluation.questions import draw_questions
from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.split import split_ratings


@pytest.fixture
def domains():
    rng = np.random.default_rng(0)

    def ratings(count):
        users, items = (rng.integers(n, size=count).astype(str).tolist() for n in (150, 80))
        stars, times = rng.integers(1, 6, count).tolist(), rng.integers(1, 10**9, count).tolist()
        return DomainRatings.of(
            [RatingColumns(user_ids=users, item_ids=items, ratings=stars, timestamp_micros=times)]
        )

    return {"bars": ratings(2000), "inns": ratings(1500)}


def split(domains, *, cold_share=0.1, by_time=False, seed=0):
    return split_ratings(domains, 0.2, cold_share, by_time, np.random.default_rng(seed))


def pairs(ratings):
    return list(zip(ratings.users, ratings.items, strict=True))


def test_a_repeated_rating_counts_once_so_that_it_cannot_be_on_both_sides():
    dated = RatingColumns(user_ids=["a", "a"], item_ids=["x", "x"], ratings=[5, 2], timestamp_micros=[9, 1])
    undated = RatingColumns(user_ids=["b", "b"], item_ids=["x", "x"], ratings=[1, 3])
    assert DomainRatings.of([dated, undated]).values.tolist() == [5, 3]


def test_a_random_split_puts_each_rating_in_one_part(domains):
    for name, parts in split(domains).items():
        assert sorted(pairs(parts.train) + pairs(parts.warm) + pairs(parts.cold)) == sorted(
            pairs(domains[name])
        )
        assert len(parts.warm) / (len(parts.warm) + len(parts.train)) == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("by_time", [False, True])
def test_cold_users_have_training_ratings_only_in_other_domains(domains, by_time):
    bars, inns = split(domains, by_time=by_time).values()
    for here, there in ((bars, inns), (inns, bars)):
        assert len(set(here.cold.users)) >= 8
        assert set(here.cold.users) <= set(there.train.users) - set(here.train.users)
        assert set(here.warm.users) <= set(here.train.users)


def test_by_time_no_training_rating_of_any_domain_is_later_than_a_test_rating(domains):
    splits = split(domains, by_time=True).values()
    latest = max(parts.train.micros.max() for parts in splits)
    assert all(latest < test.micros.min() for parts in splits for test in (parts.warm, parts.cold))


def test_by_time_undated_ratings_are_refused(domains):
    domains["inns"] = replace(domains["inns"], micros=domains["inns"].micros * 0)
    with pytest.raises(CdgrsError, match="needs a timestamp"):
        split(domains, by_time=True)


def test_one_domain_has_no_cold_users(domains):
    assert len(split({"bars": domains["bars"]})["bars"].cold) == 0


def test_the_seed_decides_the_split(domains):
    first, again, other = (pairs(split(domains, seed=seed)["bars"].train) for seed in (1, 1, 2))
    assert first == again != other


def test_questions_stay_within_the_sample_and_rest_on_held_out_likes(domains):
    parts = split(domains)["bars"]
    liked = {pair for test in (parts.warm, parts.cold) for pair in pairs(test[test.values >= 4])}
    questions = draw_questions(parts, 4, 30, np.random.default_rng(0))
    kinds = [question.kind for question in questions]
    assert [kinds.count(kind) for kind in ("warm", "3", "11", "16", "24")] == [30, 10, 2, 1, 1]
    for question in questions:
        for member, relevant in zip(question.members, question.relevant, strict=True):
            assert relevant == {item for user, item in liked if user == member}
