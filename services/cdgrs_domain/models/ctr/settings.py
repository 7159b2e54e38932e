"""The constants of `ctr`."""

from typing import NamedTuple


class CtrSettings(NamedTuple):
    # Words
    most_words: int = 30_000
    """The largest vocabulary."""
    common_share: float = 0.6
    """A word in more of the texts than this tells them apart too little, and is dropped."""
    common_texts: int = 5
    """A word in no more texts than this is never too common."""
    small_catalogue: int = 500
    """Up to so many texts, a word in only one is kept: it may be a new item's only link."""

    # The number of topics, K
    fewest_topics: int = 2
    """The least K."""
    topics_per_root_item: float = 1.5
    """Ratings alone call for so many topics times the root of the number of items."""
    most_topics_for_ratings: int = 32
    """The most that ratings alone call for."""
    topics_per_root_token: float = 0.25
    """Text fills so many topics times the root of its length in words."""
    words_per_topic: int = 20
    """How many words of the vocabulary it takes to fill a topic."""
    most_topics: int = 200
    """The largest K."""

    # LDA
    theta_prior: float = 1.0
    """Pseudo-words in a text, spread over all topics: K α."""
    word_prior: float = 0.01
    """Pseudo-occurrences of each word in each topic: η."""
    gibbs_sweeps: int = 100
    """How often the sampler visits each word."""
    most_sampled_tokens: int = 1_000_000
    """Topics are learned from a sample of texts of at most so many words."""
    inference_steps: int = 12
    """The EM steps that find a text's θ."""

    # The fit
    unrated_confidence: float = 0.01
    """The confidence b in a pair without a rating, where a rated pair has 1."""
    cold_rounds: int = 6
    """The rounds of a fit that starts from the topics."""
    warm_rounds: int = 2
    """The rounds of a fit that starts from an earlier one."""
    cold_noise: float = 0.1
    """The spread of the random start of an item vector that would otherwise be zero."""
    warm_noise: float = 0.01
    """The same, among vectors that an earlier fit has placed."""
    gradient_steps: int = 3
    """The conjugate-gradient steps for each vector in a round."""
    solved_residual: float = 1e-14
    """The squared residual below which a vector takes no further step."""
    newton_steps: int = 100
    """The most steps that the joint update takes to bring a θ onto the simplex."""
    simplex_tolerance: float = 1e-7
    """How far from 1 the sum of such a θ may stay."""

    # Tuning
    penalties_with_text: tuple[tuple[float, float], ...] = ((10.0, 1.0), (15.0, 2.0), (3.0, 1.0), (2.0, 10.0))
    """The pairs (λ_u, λ_v) to try, of which the first is the default."""
    penalties_without_text: tuple[tuple[float, float], ...] = ((3.0, 3.0), (5.0, 5.0), (1.5, 1.5))
    """The same where θ = 0. Only their product then matters: scaling U up and V down trades them."""
    fewest_trials: int = 50
    """With fewer held-out likes than this, the default is taken."""
    most_trials: int = 2000
    """How many users' held-out likes judge a candidate, for rated and for unrated items each."""
    most_rivals: int = 1000
    """How many items a held-out like is ranked among."""

    # Queries
    sharpness: float = 8.0
    """The log of how much likelier a member's best item is than one that scores 0."""
    least_divisor: float = 1e-12
    """What stands in for a length or a score of 0 that would be divided by."""
    most_postings: int = 200_000
    """How many entries of the word index one query may read."""
    main_topics: int = 3
    """The most main topics of an item or a user."""
    main_topic_share: float = 0.25
    """A topic is a main one if it has this share of the strongest's weight."""
    reason_words: int = 3
    """How many words name a topic in a reason."""
    word_shortlist: int = 10
    """A topic's n words are picked from this many times n of its likeliest."""
    cached_items: int = 10_000
    """For how many items the main topics and their words are remembered."""
    spare_rows: float = 0.125
    """The share of rows added for later items whenever the vectors have to grow."""


SETTINGS = CtrSettings()
