"""The signals of `blend` by name, and their weights before any calibration."""

import math

import numpy as np

BUILT_IN = {
    # The weight without local history, the weight with some, and that one's change with more history.
    "liked": (0.60, 0.63, 0.25),  # log(1 + likes)
    "casual": (0.46, 0.47, -0.33),  # the same, with each user counting 1/(n + 3)
    "quality": (0.3, 0.3, 0.0),  # the item's bias
    "unrated": (0.0, 0.0, 0.0),  # whether nobody has rated it
    "new": (1.0, 1.0, 0.0),  # for an unrated item that is also new: log(1 + the mean item's likes)
    "taste": (0.0, 8.0, -0.6),  # how far its raters are like the member
    "niche": (0.0, -1.0, 0.3),  # how far they are unlike everyone
    "remote_taste": (5.2, 3.6, -0.8),  # the same two, by taste in the other domains
    "remote_niche": (-2.3, -1.8, -0.2),
    "vote": (0.0, 0.3, 0.14),  # the co-visitors' vote
    "trusted_vote": (0.3, 0.1, 0.0),
    "remote_vote": (1.0, 0.3, 0.0),  # that of other domains' neighbours, until the first refresh
    "topics": (0.0, 0.7, 0.0),  # u · v of the topic model
    "words": (0.0, 3.0, 0.0),  # TF-IDF similarity with the member's items
    "unrated_topics": (0.0, 0.5, 0.0),  # what the last two count more for an unrated item
    "unrated_words": (0.0, 3.0, 0.0),
}
SIGNAL = {name: number for number, name in enumerate(BUILT_IN)}


def built_in_weights() -> np.ndarray:
    """Return three rows, laid out as in BUILT_IN."""
    return np.array(list(BUILT_IN.values()), np.float32).T.copy()


def weights_for(weights: np.ndarray, history: int) -> np.ndarray:
    """Return the weights of someone who has rated or visited so many items here."""
    return weights[1] + weights[2] * experience(history) if history else weights[0]


def experience(history: int) -> float:
    return math.log1p(min(history, 100)) - 1.5
