"""A fitted model as a replica serves it: in the replica's item rows, and growing with its catalogue."""

import numpy as np
from cachetools import LRUCache
from scipy import sparse

from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.topic_model import TopicModel, strongest
from cdgrs_domain.models.ctr.word_index import WordIndex


class TopicSpace:
    """Scores and explanations from a `TopicModel`.

    `rows[j]` is the serving row of the fit's item j, or -1 if that item is gone. Any other row may be
    passed as well: until it is placed, it has no words and a zero vector.
    """

    def __init__(self, model: TopicModel, rows: np.ndarray) -> None:
        self.model = model
        present = np.flatnonzero(np.asarray(rows) >= 0)
        rows = np.asarray(rows, np.int64)[present]
        size, k = int(rows.max(initial=-1)) + 1, len(model.whitener)
        self._vectors = np.zeros((size, k), np.float32)
        self._vectors[rows] = model.item_vectors[present]
        self._lengths = np.linalg.norm(self._vectors, axis=1)
        self._fit_rows = dict(zip(rows.tolist(), present.tolist(), strict=True))
        self._placed_theta: dict[int, np.ndarray] = {}
        self._typical: LRUCache[tuple[int, int | None, int], list[str]] = LRUCache(SETTINGS.cached_items)
        self._item_topics: LRUCache[int, list[int]] = LRUCache(SETTINGS.cached_items)

        tfidf = sparse.csr_array(
            (model.tfidf_weights, model.tfidf_columns, model.tfidf_indptr),
            shape=(len(model.rated), len(model.vocabulary.words)),
        )[present].tocoo()
        self._words = WordIndex(
            sparse.csr_array((tfidf.data, (rows[tfidf.row], tfidf.col)), shape=(size, tfidf.shape[1]))
        )

    def place(self, item_row: int, text: str) -> None:
        """Give an item its text, new or changed. What ratings taught about it, v − θ, is kept."""
        self._reserve(item_row + 1)
        theta, columns, tfidf = self.model.place(text)
        fit_row = self._fit_rows.get(item_row)
        offset = 0 if fit_row is None else self.model.item_vectors[fit_row] - self.model.lda.theta[fit_row]
        self._vectors[item_row] = theta + offset
        self._lengths[item_row] = np.linalg.norm(self._vectors[item_row])
        self._placed_theta[item_row] = theta
        self._typical.clear()
        self._item_topics.pop(item_row, None)
        self._words.set(item_row, columns, tfidf)

    def user_vector(self, item_rows: np.ndarray, likes: np.ndarray) -> np.ndarray:
        """Return the vector of someone with these ratings; zero without any."""
        item_rows = np.asarray(item_rows, np.intp)
        self._reserve(int(item_rows.max(initial=-1)) + 1)
        return self.model.fold_in(self._vectors[item_rows], likes)

    def scores(self, user_vectors: np.ndarray, n_items: int) -> np.ndarray:
        """Return u · v for the first `n_items` rows: one array for one vector, a row each for several."""
        self._reserve(n_items)
        return user_vectors @ self._vectors[:n_items].T

    def word_scores(self, item_rows: np.ndarray, likes: np.ndarray, n_items: int) -> np.ndarray:
        """Return each item's TF-IDF cosine, from 0 to 1, with the like-weighted sum of these items."""
        return self._words.similarities(item_rows, likes, n_items)

    def word_profile(self, item_rows: np.ndarray, likes: np.ndarray) -> np.ndarray:
        """Return each word's like-weighted sum over these items, by its column in the vocabulary."""
        return self._words.profile(item_rows, likes)

    def topics_of_item(self, item_row: int, n: int = SETTINGS.main_topics) -> list[tuple[int, float]]:
        """Return an item's main topics with their shares θ; none if it has no text."""
        return _main_topics(self._theta(item_row), n)

    def topics_of_user(
        self, user_vector: np.ndarray, n: int = SETTINGS.main_topics
    ) -> list[tuple[int, float]]:
        """Return a user's main topics with their shares of u's positive part; none without text."""
        liking = np.maximum(user_vector[: self.model.n_topics], 0)
        return _main_topics(liking / liking.sum(), n) if liking.any() else []

    def shared_topic(self, user_vector: np.ndarray, item_row: int) -> int | None:
        """Return which of the item's main topics adds most to u · v, if the user likes any of them."""
        if item_row not in self._item_topics:
            self._item_topics[item_row] = [topic for topic, _ in self.topics_of_item(item_row)]
        liked = [topic for topic in self._item_topics[item_row] if user_vector[topic] > 0]
        gains = {topic: user_vector[topic] * self._vectors[item_row, topic] for topic in liked}
        return max((topic for topic in liked if gains[topic] > 0), key=gains.__getitem__, default=None)

    def shared_topic_words(
        self, user_vector: np.ndarray, item_row: int, n: int = SETTINGS.reason_words
    ) -> list[str]:
        """Return the item's own words that are most typical of `shared_topic`, or else its most telling."""
        if not user_vector.any():
            return []
        topic, (columns, weights) = self.shared_topic(user_vector, item_row), self._words.row(item_row)
        if (item_row, topic, n) not in self._typical:
            typical = [] if topic is None else self.model.top_words(topic, n, among=columns)
            telling = [self.model.vocabulary.words[columns[place]] for place, _ in strongest(weights, n)]
            self._typical[item_row, topic, n] = typical or telling
        return self._typical[item_row, topic, n]

    def similarities(self, item_row: int, n_items: int) -> np.ndarray:
        """Return each other row's cosine of v, averaged with that of the words if this one has any."""
        self._reserve(max(item_row + 1, n_items))
        lengths = np.maximum(self._lengths * self._lengths[item_row], SETTINGS.least_divisor)
        similarity = self._vectors @ self._vectors[item_row] / lengths
        if len(self._words.row(item_row)[0]):
            similarity = (similarity + self.word_scores(np.array([item_row]), np.ones(1), len(lengths))) / 2
        similarity[item_row] = 0
        return np.minimum(similarity[:n_items], 1)

    def _theta(self, item_row: int) -> np.ndarray:
        if item_row in self._placed_theta:
            return self._placed_theta[item_row]
        if item_row in self._fit_rows:
            return self.model.lda.theta[self._fit_rows[item_row]]
        return np.zeros(0, np.float32)

    def _reserve(self, n_items: int) -> None:
        if n_items > len(self._vectors):
            extra = n_items + int(SETTINGS.spare_rows * n_items) - len(self._vectors)
            self._vectors = np.pad(self._vectors, ((0, extra), (0, 0)))
            self._lengths = np.pad(self._lengths, (0, extra))


def _main_topics(weights: np.ndarray, n: int) -> list[tuple[int, float]]:
    best = strongest(weights, n)
    return [(topic, weight) for topic, weight in best if weight >= SETTINGS.main_topic_share * best[0][1]]
