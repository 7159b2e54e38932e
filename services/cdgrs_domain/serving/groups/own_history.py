"""Members' scores for candidates that they have rated or visited themselves."""

from collections.abc import Sequence

import numpy as np

from cdgrs_domain.data.scale import LIKED, Scale
from cdgrs_domain.serving.scored_members import ScoredMember


def with_own_history(
    scored_members: Sequence[ScoredMember],
    guesses: Sequence[np.ndarray],
    allowed: np.ndarray,
    scale: Scale,
    in_stars: bool,
) -> list[np.ndarray]:
    """Return each member's scores, with what they know first hand in place of the model's guess.

    Where scores are ratings, or every member has rated every candidate, a rating is the score. Among
    probabilities, a like ties with the best guess of any member, and other ratings are in proportion.
    A visit adds its share of the member's visits.
    """
    n_candidates = np.count_nonzero(allowed)
    rated_all = all(
        np.count_nonzero(allowed[scored.history] & (scored.history_values >= 0)) == n_candidates
        for scored in scored_members
    )
    best_guess = max(float(guess.max(initial=0)) for guess in guesses)
    result = []
    for scored, guess in zip(scored_members, guesses, strict=True):
        scores, items, values = guess.copy(), scored.history, scored.history_values
        rated = values >= 0
        if in_stars or rated_all:
            scores[items[rated]] = scale.to_ratings(values[rated])
        else:
            scores[items[rated]] = values[rated] / LIKED * best_guess
            scores[items[~rated]] += values[~rated] / min(values[~rated].sum(), -1)
        result.append(scores)
    return result
