from math import log2, sqrt

import numpy as np
import pytest
from scipy.stats import spearmanr

from cdgrs_cli.evaluation.metrics import estimates, ndcg, spearman, tally

NO_ERRORS = np.array([])


def values(*tallies):
    return {name: figure.value for name, figure in estimates(tallies, np.random.default_rng(0)).items()}


def test_ndcg_compares_with_the_best_list_of_that_length():
    assert ndcg(["x", "a", "y"], {"a", "b"}, 3) == pytest.approx((1 / log2(3)) / (1 + 1 / log2(3)))
    assert ndcg(["a", "b"], {"a", "b", "c"}, 2) == 1
    assert ndcg(["x", "y", "a"], {"a"}, 2) == 0


def test_errors_are_averaged_over_ratings_and_not_over_users():
    figures = values(tally(np.array([1, -1, 0]), [], [], 10), tally(np.array([-4]), [], [], 10))
    assert figures == pytest.approx({"mae": 6 / 4, "rmse": sqrt(18 / 4)})


def test_a_groups_list_is_judged_for_each_member():
    figures = values(tally(NO_ERRORS, ["a", "b", "c", "d"], [{"a", "b", "z"}, {"d"}, {"y"}], 4))
    first = (1 + 1 / log2(3)) / (1 + 1 / log2(3) + 1 / 2)
    assert figures == pytest.approx(
        {
            "precision": (2 / 4 + 1 / 4 + 0) / 3,
            "recall": (2 / 3 + 1 + 0) / 3,
            "f_measure": 10 / 29,
            "ndcg": (first + 1 / log2(5)) / 3,
            "worst_ndcg": 0,
            "no_hit": 1 / 3,
        }
    )


def test_a_short_list_gains_no_precision():
    assert values(tally(NO_ERRORS, ["a"], [{"a"}], 10))["precision"] == pytest.approx(0.1)


def test_without_a_hit_the_f_measure_is_zero():
    assert values(tally(NO_ERRORS, ["a"], [{"b"}], 10))["f_measure"] == 0


def test_a_user_with_nothing_relevant_does_not_count_for_lists():
    assert values(tally(NO_ERRORS, ["a"], [{"a"}], 1), tally(np.array([1]), ["a"], [set()], 1))["ndcg"] == 1


def test_the_interval_of_a_share_is_close_to_the_normal_approximation():
    tallies = [tally(NO_ERRORS, [item], [{"a"}], 1) for item in "ab" * 200]
    figure = estimates(tallies, np.random.default_rng(0))["precision"]
    margin = 1.96 * sqrt(0.5 * 0.5 / 400)
    assert figure == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=0.008)


def test_spearman_matches_a_worked_value_and_scipy():
    assert spearman("abcde", "baced") == pytest.approx(1 - 6 * 4 / 120)
    order = np.random.default_rng(0).permutation(24).tolist()
    assert spearman(list(range(24)), order) == pytest.approx(spearmanr(range(24), order).statistic)
