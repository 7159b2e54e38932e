"""One refresh of one domain: the snapshot, and what the steps so far have made of it."""

import numpy as np

from cdgrs.user_context import DeclaredPeers, ItemSummary, PeerLists, Sources, find_sorted
from cdgrs_domain.models.baseline import Baseline, fit_leniency
from cdgrs_domain.models.embedding import fit_item_factors
from cdgrs_domain.models.fitted import DomainFit
from cdgrs_domain.models.item_stats import summarise
from cdgrs_domain.models.neighbours import count_shared
from cdgrs_domain.training.fitting import FitInputs, fit
from cdgrs_domain.training.holdout import hold_out
from cdgrs_domain.training.snapshot import Snapshot


class Trainer:
    """The factors and the baseline come first, since the other domains fit on the features that they give."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.matrix, self.points = snapshot.matrix, snapshot.traits.points
        listings = snapshot.traits.listings
        self.factors, self._leniency = fit_item_factors(self.matrix), fit_leniency(self.matrix, listings)
        self.baseline = Baseline(self.matrix, self._leniency, {}, listings)

    def rows(self, user_keys: np.ndarray) -> np.ndarray:
        return find_sorted(self.matrix.user_keys, user_keys)

    def count_shared(self, user_keys: np.ndarray, peers: PeerLists) -> np.ndarray:
        """Return the number of items that each user and each of their peers have both rated."""
        return count_shared(self.matrix, self.rows(user_keys), peers.offsets.copy(), self.rows(peers.keys))

    def hold_out(self, sources: Sources, declared: DeclaredPeers) -> tuple[np.ndarray, ItemSummary]:
        """Choose what to hide. Return the first fold's users' keys, and the summary of what it leaves."""
        self._sources, self._declared = sources, declared
        known_by = sources.history() + declared.sizes(self.matrix.n_users)
        self._held = hold_out(self.matrix, known_by, self._snapshot.has_text)
        visible, _ = self._held[0].split(self.matrix)
        return self.matrix.user_keys[self._held[0].users], summarise(visible)

    def fit(self, trusted: PeerLists, reputations: np.ndarray) -> DomainFit:
        """Fit the models, after `hold_out`."""
        return fit(
            FitInputs(
                self._snapshot,
                self.factors,
                self._leniency,
                self._sources,
                self._held,
                trusted,
                reputations,
                self._declared,
            )
        )
