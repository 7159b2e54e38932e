import dataclasses
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from cdgrs_domain.models.ctr import Corpus, TopicSpace, Tuning, fit_ctr, fit_lda, tune
from cdgrs_domain.models.ctr.fit import Factoriser
from cdgrs_domain.models.ctr.least_squares import improve_all
from cdgrs_domain.models.ctr.settings import SETTINGS

TUNINGS = [Tuning(*pair, joint) for pair in [(10, 1), (0.01, 100), (0.1, 0.1)] for joint in (False, True)]


def confidence(ratings):
    return np.where(ratings > 0, 1, SETTINGS.unrated_confidence)


def closed_form(ratings, others, penalty, prior):
    """The paper's update for one row, as written."""
    weighted = others.T.astype(float) * confidence(ratings)
    return np.linalg.solve(
        weighted @ others + penalty * np.eye(len(prior)), weighted @ ratings + penalty * prior
    )


@pytest.mark.parametrize("seed", range(5))
def test_conjugate_gradients_reach_the_closed_form(seed):
    rng = np.random.default_rng(seed)
    ratings = rng.choice(np.float32([0, 0.25, 1]), (20, 30), p=[0.7, 0.1, 0.2])
    others, prior, start = (rng.standard_normal((n, 8), np.float32) for n in (30, 20, 20))
    solved = improve_all(sparse.csr_array(ratings), start, others, others.T @ others, 2.0, prior, steps=20)
    expected = [closed_form(row, others, 2.0, mean) for row, mean in zip(ratings, prior, strict=True)]
    np.testing.assert_allclose(solved, expected, atol=2e-3)


@pytest.mark.parametrize("n_ratings", [0, 1, 5, 6, 40])
def test_folding_in_equals_the_closed_form(diners, n_ratings):
    model, ratings = diners.model, np.zeros(80)
    ratings[:n_ratings] = np.resize([1, 0.25], n_ratings)
    expected = closed_form(ratings, model.item_vectors[:80], model.tuning.user_penalty, np.zeros(6))
    np.testing.assert_allclose(
        model.fold_in(model.item_vectors[:n_ratings], ratings[:n_ratings]), expected, atol=1e-5
    )


def objective(diners, tuning, rounds, start=None):
    """The paper's loss, as written, after so many rounds."""
    model, users = Factoriser(diners.likes, diners.corpus, diners.lda).fit(tuning, start, rounds, 0)
    ratings, users = diners.likes.toarray()[:, :80], users.astype(float)
    items, theta = model.item_vectors.astype(float), model.lda.theta.astype(float)
    loss = (
        (confidence(ratings) * (ratings - users @ items[:80].T) ** 2).sum()
        + tuning.user_penalty * (users**2).sum()
        + tuning.item_penalty * ((items - theta) ** 2).sum()
    ) / 2
    if tuning.joint:
        theta, beta = theta[diners.corpus.has_text], model.lda.word_topics.astype(float)
        loss -= (diners.corpus.counts.toarray()[diners.corpus.has_text] * np.log(theta @ beta.T)).sum()
        loss -= SETTINGS.theta_prior / 6 * np.log(theta).sum() + SETTINGS.word_prior * np.log(beta).sum()
    return loss


@pytest.mark.parametrize("tuning", TUNINGS, ids=str)
def test_no_round_raises_the_papers_objective(diners, tuning):
    losses = [objective(diners, tuning, rounds) for rounds in range(1, 26)]
    assert np.all(np.diff(losses) <= 1e-6 * losses[0])
    assert losses[-1] < losses[0]


def test_the_joint_update_moves_theta_toward_v_on_the_simplex(diners):
    free, pulled = (
        fit_ctr(diners.likes, diners.corpus, diners.lda, Tuning(0.1, 20, joint)) for joint in (False, True)
    )
    np.testing.assert_allclose(pulled.lda.theta.sum(axis=1), diners.corpus.has_text, atol=1e-5)
    np.testing.assert_allclose(pulled.lda.word_topics.sum(axis=0), 1, atol=1e-5)
    assert pulled.lda.theta.min() >= 0
    assert (
        np.square(pulled.item_vectors - pulled.lda.theta).sum()
        < np.square(free.item_vectors - free.lda.theta).sum()
    )


@pytest.mark.parametrize("joint", [False, True])
def test_unrated_items_lie_at_their_topics(diners, joint):
    model = fit_ctr(diners.likes, diners.corpus, diners.lda, Tuning(joint=joint))
    assert model.rated.tolist() == [True] * 80 + [False] * 8
    np.testing.assert_array_equal(model.item_vectors[80:], model.lda.theta[80:])


def test_without_text_the_fit_is_pmf_and_still_finds_tastes(diners):
    corpus = Corpus([""] * 88)
    model = tune(diners.likes, diners.held_out, corpus, fit_lda(corpus))
    assert model.n_topics == 0
    assert not model.lda.theta.any()
    scores = model.item_vectors[:80] @ model.fold_in(model.item_vectors[[0, 4, 8]], np.ones(3))
    assert set(np.argsort(-scores)[:10] % 4) == {0}


def test_a_warm_start_begins_lower_and_keeps_the_tuning(diners):
    cold = fit_ctr(diners.likes, diners.corpus, diners.lda, Tuning(2, 3))
    warm = fit_ctr(diners.likes, diners.corpus, diners.lda, start=cold)
    assert warm.tuning == cold.tuning
    assert objective(diners, cold.tuning, 1, start=cold) < objective(diners, cold.tuning, 3)


def test_held_out_likes_reject_a_setting_that_ignores_the_ratings(diners, monkeypatch):
    corpus = Corpus(np.random.default_rng(0).permutation(diners.texts).tolist())  # The text now misleads.
    text_only, balanced = (1.0, 1e5), (1.0, 1.0)
    for candidates in [(text_only, balanced), (balanced, text_only)]:
        monkeypatch.setattr(
            "cdgrs_domain.models.ctr.tuning.SETTINGS", SETTINGS._replace(penalties_with_text=candidates)
        )
        assert tune(diners.likes, diners.held_out, corpus, fit_lda(corpus, 6)).tuning.item_penalty == 1


def test_a_seed_fixes_the_topics(diners):
    np.testing.assert_array_equal(fit_lda(diners.corpus, 6).theta, diners.lda.theta)
    assert not np.array_equal(fit_lda(diners.corpus, 6, seed=1).theta, diners.lda.theta)


@pytest.mark.parametrize("joint", [False, True])
@pytest.mark.parametrize(("n_users", "density"), [(10, 0.4), (10, 0), (1, 1), (0, 0)])
@pytest.mark.parametrize(
    "texts",
    [
        [],
        [""],
        ["sushi"],
        [""] * 10,
        ["same words"] * 10,
        ["", "!?"] + [f"dish{i} kind{i % 2}" for i in range(8)],
    ],
    ids=["no items", "one blank", "one item", "no text", "identical", "ten items"],
)
def test_tiny_catalogues_give_finite_answers(texts, n_users, density, joint):
    n = len(texts)
    likes = sparse.csr_array((np.random.default_rng(0).random((n_users, n)) < density).astype(np.float32))
    corpus = Corpus(texts)
    lda = fit_lda(corpus, 15)
    model = fit_ctr(likes, corpus, lda, Tuning(joint=joint), start=tune(likes, likes, corpus, lda))
    space = TopicSpace(model, np.arange(n))
    space.place(n, "sushi kind1")
    user = space.user_vector([0, n], [1, 1])
    answers = [model.item_vectors, space.scores(user, n + 3), space.word_scores([0, n], [1, 1], n + 3)]
    answers += [space.similarities(0, n + 3), space.topics_of_item(n), space.topics_of_user(user)]
    assert all(np.isfinite(answer).all() for answer in answers)
    assert set(space.shared_topic_words(user, n)) <= {"sushi", "kind1"}


def test_likes_and_texts_must_describe_the_same_items(diners):
    with pytest.raises(ValueError, match="87 items, but there are 88 texts"):
        fit_ctr(diners.likes[:, :87], diners.corpus, diners.lda)


def test_a_model_holds_only_plain_data(diners):
    def plain(value):
        if dataclasses.is_dataclass(value):
            return all(plain(getattr(value, field.name)) for field in dataclasses.fields(value))
        if isinstance(value, tuple):
            return all(type(each) is str for each in value)
        return (
            value.dtype.kind in "bif" if isinstance(value, np.ndarray) else type(value) in (bool, int, float)
        )

    assert plain(diners.model)


def test_importing_the_package_does_not_load_the_sampler():
    code = "import sys, cdgrs_domain.models.ctr; sys.exit('tomotopy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
