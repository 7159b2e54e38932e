import numpy as np
import pytest

from cdgrs_domain.serving.candidates.shares import matches_first, shares_of


def test_shares_go_by_rank_whatever_the_scale_of_the_scores():
    ranks, picks = np.arange(1, 1_001), np.array([0, 9, 99, 999])
    for scores in (1 / ranks, 5 - ranks / 250):
        assert shares_of(scores, picks) == pytest.approx([1, 2 / 3, 1 / 3, 0])


def test_a_member_who_does_not_mind_is_content_anywhere():
    assert (shares_of(np.ones(500), np.arange(500)) == 1).all()


def test_a_better_match_outranks_any_score():
    assert matches_first(np.array([5, 1, 2], np.float32), np.array([1, 2, 2])).argsort().tolist() == [0, 1, 2]
