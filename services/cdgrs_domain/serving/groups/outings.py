"""Members' scores, with where their outings together lead."""

from collections.abc import Sequence

import numpy as np

from cdgrs_domain.serving.domain import Domain


def with_outings(domain: Domain, user_keys: Sequence[int], scores: list[np.ndarray]) -> list[np.ndarray]:
    """Mix the group's next outing into the probabilities of each member who went out with another."""
    history = domain.outings.joint_history(user_keys)
    if history is None:
        return scores
    model, rows = domain.view().next_outing, domain.ratings.users.rows(np.array(user_keys, np.uint64))
    evidence = model.evidence(domain.ratings.matrix, domain.catalogue.ids.ranks, rows, history)
    if evidence is None:
        return scores
    chances, shares = model.chances(evidence), model.weights.shares(evidence.places).tolist()
    return [
        (1 - share) * own + share * chances if share else own
        for own, share in zip(scores, shares, strict=True)
    ]
