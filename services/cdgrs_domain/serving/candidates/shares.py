"""Members' scores on one scale, whatever the domain and the model."""

import numpy as np

_FEWEST_PLACES = 100  # Without it, the second of two places would be as bad as the last of thousands.


def shares_of(scores: np.ndarray, picks: np.ndarray) -> np.ndarray:
    """Return 1 − ln(rank / best rank) / ln(places) for some of the places that one member has scored.

    Each doubling of the rank costs the same. Ties take their mean rank, and the best have 1 however many
    they are, so a member who does not mind is not taken for the worst off.
    """
    ascending = np.sort(scores)
    own = np.append(scores[picks], ascending[-1])
    below, up_to = ascending.searchsorted(own), ascending.searchsorted(own, "right")
    ranks = len(scores) - (below + up_to - 1) / 2
    return 1 - np.log(ranks[:-1] / ranks[-1]) / np.log(max(len(scores), _FEWEST_PLACES))


def matches_first(scores: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Return scores in the same order, but with each level of a search's matches above the next."""
    exact = scores.astype(np.float64)
    return levels + (exact - exact.min()) / (2 * np.ptp(exact) or 1)
