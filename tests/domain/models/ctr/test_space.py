import numpy as np
import pytest

from cdgrs_domain.models.ctr import TopicSpace
from cdgrs_domain.models.ctr.settings import SETTINGS

ROWS = np.random.default_rng(1).permutation(88) + 3  # Serving rows differ from the fit's.
SUSHI, PIZZA = ROWS[[0, 4, 8]], ROWS[[1, 9, 13]]
LIKES = np.ones(3)


@pytest.fixture
def space(diners):
    return TopicSpace(diners.model, ROWS)


def test_a_new_place_scores_for_those_who_like_such_places_and_not_for_others(space):
    space.place(120, "Sushi, ramen and sake by the river")
    users = np.stack([space.user_vector(rows, LIKES) for rows in (SUSHI, PIZZA)])
    fan, other = space.scores(users, 121)[:, 120]
    assert fan > 3 * abs(other)
    assert space.word_scores(SUSHI, LIKES, 121)[120] > 0.2
    assert space.word_scores(PIZZA, LIKES, 121)[120] == 0


def test_a_text_is_placed_where_the_fit_put_it(diners):
    placed = diners.model.place(diners.texts[85])
    np.testing.assert_allclose(placed.theta, diners.model.item_vectors[85], atol=1e-5)
    np.testing.assert_allclose(placed.tfidf, diners.corpus.tfidf[[85]].data, atol=1e-6)


def test_scores_follow_the_serving_rows(diners, space):
    user = space.user_vector(SUSHI, LIKES)
    scores = space.scores(user, 100)
    np.testing.assert_allclose(scores[ROWS], diners.model.item_vectors @ user, atol=1e-6)
    assert not np.delete(scores, ROWS).any()


@pytest.mark.parametrize("seed", range(5))
def test_word_scores_are_cosines_whatever_was_placed(diners, space, seed):
    rng = np.random.default_rng(seed)
    tfidf = diners.corpus.tfidf.toarray()
    dense = np.zeros((110, tfidf.shape[1]))
    dense[ROWS] = tfidf
    for row, text in zip(rng.integers(110, size=30), rng.integers(88, size=30), strict=True):
        space.place(row, diners.texts[text])
        dense[row] = tfidf[text]
        rows, likes, n_items = rng.choice(110, 9, replace=False), rng.random(9), rng.integers(111)
        profile = likes @ dense[rows]
        expected = dense[:n_items] @ profile / np.linalg.norm(profile)
        np.testing.assert_allclose(space.word_scores(rows, likes, n_items), expected, atol=1e-5)


def test_a_bounded_query_drops_words_but_keeps_the_best_matches(space, monkeypatch):
    exact = space.word_scores(SUSHI, LIKES, 91)
    monkeypatch.setattr("cdgrs_domain.models.ctr.word_index.SETTINGS", SETTINGS._replace(most_postings=40))
    bounded = space.word_scores(SUSHI, LIKES, 91)
    assert bounded.sum() < exact.sum()
    assert exact[bounded.argmax()] > 0.8 * exact.max()


def test_changed_text_keeps_what_ratings_taught(diners, space):
    user = space.user_vector(SUSHI, LIKES)
    before = space.scores(user, 91)
    space.place(ROWS[12], "pizza pasta")
    assert space.scores(user, 91)[ROWS[12]] < before[ROWS[12]]
    space.place(ROWS[12], diners.texts[12])
    np.testing.assert_allclose(space.scores(user, 91), before, atol=1e-5)


def test_topics_and_reasons_name_the_cuisine(diners, space):
    user, sushi = space.user_vector(SUSHI, LIKES), set(diners.cuisines[0])
    for topics in (space.topics_of_user(user), space.topics_of_item(ROWS[84])):
        assert set(diners.model.top_words(topics[0][0], 3)) <= sushi
    words = space.shared_topic_words(user, ROWS[84])
    assert words
    assert set(words) <= sushi & set(diners.texts[84].split())


def test_no_text_or_no_ratings_give_no_topics_or_reasons(space):
    nobody = space.user_vector([], [])
    assert space.topics_of_user(nobody) == space.shared_topic_words(nobody, ROWS[0]) == []
    assert space.topics_of_item(ROWS[5]) == space.topics_of_item(500) == []
    assert not space.similarities(500, 501).any()


@pytest.mark.parametrize("item", [0, 5, 86], ids=["rated", "without text", "unrated"])
def test_similar_items_serve_the_same_cuisine(space, item):
    nearest = np.argsort(-space.similarities(ROWS[item], ROWS.max() + 1))[:8]
    similar = [ROWS.tolist().index(row) for row in nearest]
    assert [other % 4 for other in similar] == [item % 4] * 8
    assert item not in similar


def test_an_item_that_is_gone_is_left_out(diners):
    space = TopicSpace(diners.model, np.array([-1, *range(87)]))
    user = np.ones(6, np.float32)
    np.testing.assert_allclose(space.scores(user, 87), diners.model.item_vectors[1:] @ user, atol=1e-6)
