"""Word-level similarity between items, through an inverted index of their TF-IDF rows."""

import numpy as np
from scipy import sparse

from cdgrs_domain.data.lines import GrowingLines
from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.sparse_vector import add_rows


class WordIndex:
    """The TF-IDF rows of the fit, overlaid with those of items whose text was set since."""

    def __init__(self, fitted: sparse.csr_array) -> None:
        self._fitted = _Segment(fitted)
        self._n_words = fitted.shape[1]
        self._placed: set[int] = set()
        self._placed_words = GrowingLines.empty(np.zeros(0, np.float32))
        self._overlay: tuple[np.ndarray, _Segment] | None = None
        self._fitted.add_scores(
            np.zeros(0, np.int64), np.zeros(0, np.float32), np.zeros(0, np.float32)
        )  # Compile.

    def set(self, row: int, columns: np.ndarray, weights: np.ndarray) -> None:
        self._placed.add(row)
        self._placed_words.set(row, columns, weights)
        self._overlay = None

    def row(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the columns and weights of an item's words."""
        return self._placed_words.lines.line(row) if row in self._placed else self._fitted.row(row)

    def similarities(self, rows: np.ndarray, likes: np.ndarray, n_items: int) -> np.ndarray:
        """Return each item's cosine with Σ like · (TF-IDF row) over `rows`; zeros if they have no words.

        Past `most_postings` entries, the words that give least weight per entry are skipped.
        """
        scores = np.zeros(n_items, np.float32)
        if not self._n_words:
            return scores
        profile = self.profile(rows, likes)
        words = np.flatnonzero(profile > 0)
        weights = profile[words]
        weights /= np.sqrt(weights @ weights)
        postings = self._fitted.postings[words]
        if postings.sum() > SETTINGS.most_postings:
            # Cheapest first: a word costs its postings, and carries weight² of the profile's squared length.
            order = np.argsort(postings / weights**2)
            order = order[: np.searchsorted(np.cumsum(postings[order]), SETTINGS.most_postings) + 1]
            words, weights = words[order], weights[order]
        self._fitted.add_scores(words, weights, scores)
        if self._placed:
            placed_rows, overlay = self._overlay or self._build_overlay()
            placed_scores = np.zeros(np.searchsorted(placed_rows, n_items), np.float32)
            overlay.add_scores(words, weights, placed_scores)
            scores[placed_rows[: len(placed_scores)]] = placed_scores
        return scores

    def profile(self, rows: np.ndarray, likes: np.ndarray) -> np.ndarray:
        """Return Σ like · (TF-IDF row) over `rows`."""
        profile = np.zeros(self._n_words, np.float32)
        rows, likes = np.array(rows, np.int64), np.array(likes, np.float32)
        for index, row in enumerate(rows.tolist() if self._placed else ()):
            if row in self._placed:
                columns, weights = self.row(row)
                profile[columns] += likes[index] * weights
                likes[index] = 0
        self._fitted.add_profile(rows, likes, profile)
        return profile

    def _build_overlay(self) -> tuple[np.ndarray, "_Segment"]:
        rows = np.sort(np.fromiter(self._placed, np.int64, len(self._placed)))
        indptr, columns, weights = self._placed_words.lines.entries(rows)
        self._overlay = (
            rows,
            _Segment(sparse.csr_array((weights, columns, indptr), (len(rows), self._n_words))),
        )
        return self._overlay


class _Segment:
    """An items × words matrix, readable by item and by word."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self._by_item, self._by_word = (
            (each.indptr.astype(np.int64), each.indices.astype(np.int32), each.data)
            for each in (matrix, matrix.tocsc())
        )
        self.postings = np.diff(self._by_word[0])

    def row(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        indptr, columns, weights = self._by_item
        entries = slice(*indptr[row : row + 2]) if row + 1 < len(indptr) else slice(0)
        return columns[entries], weights[entries]

    def add_profile(self, rows: np.ndarray, likes: np.ndarray, profile: np.ndarray) -> None:
        add_rows(*self._by_item, rows, likes, profile)

    def add_scores(self, words: np.ndarray, weights: np.ndarray, scores: np.ndarray) -> None:
        add_rows(*self._by_word, words, weights, scores)
