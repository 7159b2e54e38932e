"""The vocabulary of a catalogue, and its texts as word counts and TF-IDF."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from scipy import sparse

from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.tokens import fold, tokenise
from cdgrs_domain.models.selection import largest


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words that count, each in its most frequent spelling, with idf = 1 + log(texts / texts with it)."""

    words: tuple[str, ...]
    idf: np.ndarray

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {fold(word): column for column, word in enumerate(self.words)}

    def weight(self, word: str, by_column: np.ndarray) -> float:
        """Return a word's entry in an array over the vocabulary; 0 for an unknown word."""
        column = self._columns.get(fold(word))
        return 0.0 if column is None else float(by_column[column])

    def count(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the columns of the known words of a text, and how often each occurs."""
        known = [column for word in tokenise(text) if (column := self._columns.get(fold(word))) is not None]
        columns, counts = np.unique(np.array(known, np.int32), return_counts=True)
        return columns, counts.astype(np.float32)

    def tfidf(self, columns: np.ndarray, counts: np.ndarray, texts: np.ndarray | None = None) -> np.ndarray:
        """Return (1 + log count) · idf at unit length. `texts` numbers the text of each entry, if several."""
        texts = np.zeros_like(columns) if texts is None else texts
        weights = (1 + np.log(counts)) * self.idf[columns]
        return (weights / np.sqrt(np.bincount(texts, weights**2))[texts]).astype(np.float32)


class Corpus:
    """One text per item, as the sparse items × words matrices `counts` and `tfidf`. A text may be empty."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts, spellings = _count_words(texts)
        n_texts = np.count_nonzero(np.diff(counts.indptr))
        frequency = np.bincount(counts.indices, minlength=len(spellings))
        kept = _informative(frequency, int(n_texts))
        idf = (1 + np.log(n_texts / frequency[kept])).astype(np.float32)
        self.vocabulary = Vocabulary(tuple(spellings[column] for column in kept), idf)
        self.counts = counts[:, kept].sorted_indices()
        self.tfidf = self.counts.copy()
        self.tfidf.data = self.vocabulary.tfidf(
            self.counts.indices, self.counts.data, self.counts.tocoo().row
        )
        self.has_text = np.diff(self.counts.indptr) > 0


def _count_words(texts: Sequence[str]) -> tuple[sparse.csr_array, list[str]]:
    """Return items × words counts, with the spellings of a word merged, and each word's usual spelling."""
    spelling_ids: dict[str, int] = defaultdict(count().__next__)
    tokens, ends = array("i"), [0]
    for text in texts:
        if text:
            tokens.extend(map(spelling_ids.__getitem__, tokenise(text)))
        ends.append(len(tokens))
    spellings, token_ids = list(spelling_ids), np.asarray(tokens)

    words: dict[str, tuple[int, str]] = {}
    columns = np.empty(len(spellings), np.int32)
    for index in np.argsort(-np.bincount(token_ids), kind="stable").tolist():
        columns[index] = words.setdefault(fold(spellings[index]), (len(words), spellings[index]))[0]
    counts = sparse.csr_array(
        (np.ones(len(tokens), np.float32), columns[token_ids], ends), shape=(len(texts), len(words))
    )
    counts.sum_duplicates()
    return counts, [spelling for _, spelling in words.values()]


def _informative(frequency: np.ndarray, n_texts: int) -> np.ndarray:
    """Return the columns of the most widespread words that are neither unique nor nearly everywhere."""
    fewest = 1 if n_texts <= SETTINGS.small_catalogue else 2
    most = max(SETTINGS.common_share * n_texts, SETTINGS.common_texts)
    columns = np.flatnonzero((frequency >= fewest) & (frequency <= most))
    return columns[largest(frequency[columns], SETTINGS.most_words)]
