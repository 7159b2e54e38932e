"""Ratings as the peers see them: all domains in one matrix, in which any rating is a 1."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks import csv_files

Scorer = Callable[[int, str], np.ndarray]
"""Returns a new array with a user's score for each item of a domain. The user is given by row."""

LEAST_RATINGS = (1, 3, 4)
"""A peer may learn from every rating, from all but dislikes, or from likes alone."""


class Pooled:
    """Users by items, with each domain's items side by side. A position that is unknown is NaN."""

    def __init__(self, ratings: Path, catalogue: Path | None = None) -> None:
        rows = csv_files.read(ratings)
        items = sorted({(row["domain"], row["item_id"]) for row in rows})
        column_of = {item: column for column, item in enumerate(items)}
        self.item_ids = [item for _, item in items]
        self.user_rows = {user: row for row, user in enumerate(dict.fromkeys(row["user_id"] for row in rows))}
        self.columns: dict[str, slice] = {}
        for column, (domain, _) in enumerate(items):
            self.columns[domain] = slice(self.columns.get(domain, slice(column, 0)).start, column + 1)
        users = [self.user_rows[row["user_id"]] for row in rows]
        columns = [column_of[row["domain"], row["item_id"]] for row in rows]
        self.matrix = sparse.csr_matrix((np.ones(len(rows), np.float32), (users, columns)))
        self._tie_breaks = 1e-9 * np.bincount(columns)
        self._stars = sparse.csr_matrix(([float(row["rating"]) for row in rows], (users, columns)))
        self.positions = np.full((len(items), 2), np.nan)
        for row in csv_files.read(catalogue) if catalogue else ():
            if row.get("latitude") and (column := column_of.get((row["domain"], row["item_id"]))) is not None:
                self.positions[column] = float(row["latitude"]), float(row["longitude"])

    def rated_at_least(self, stars: float) -> sparse.csr_matrix:
        """Return the matrix without the lower ratings."""
        return (self._stars >= stars).astype(np.float32)

    def recommend(self, scorer: Scorer, domain: str, members: Sequence[str], length: int = 10) -> list[str]:
        """Return the items with the best mean score that no member has rated. Popularity breaks ties."""
        columns = self.columns[domain]
        scores = self._tie_breaks[columns].copy()
        for user in (self.user_rows[member] for member in members if member in self.user_rows):
            scores += scorer(user, domain)
            rated = self.matrix.indices[self.matrix.indptr[user] : self.matrix.indptr[user + 1]]
            scores[rated[(rated >= columns.start) & (rated < columns.stop)] - columns.start] = -np.inf
        best = np.argpartition(-scores, length)[:length]
        return [self.item_ids[columns.start + item] for item in best[np.argsort(-scores[best])]]
