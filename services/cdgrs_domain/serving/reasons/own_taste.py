"""Claims about what members have liked or visited, or say that they like. A dislike backs none of them."""

import unicodedata

import numpy as np
from numba import njit

from cdgrs_domain.data.matrix import is_dislike
from cdgrs_domain.data.scale import LIKED
from cdgrs_domain.data.tag_index import in_table_order, is_among
from cdgrs_domain.models.base import TAGS
from cdgrs_domain.serving.reasons.facts import Claim, Facts, Speaker
from cdgrs_domain.serving.reasons.nearness import near_home
from cdgrs_domain.serving.reasons.other_people import next_outing
from cdgrs_domain.serving.reasons.wording import (
    ARE,
    HAVE_RATED,
    HAVE_VISITED,
    LIKE,
    members_who,
    quoted,
    sentence,
)


def own_history(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """Members like it or have visited it. Otherwise it follows from where they went together."""
    values, size = facts.members_values(item), len(facts.members)
    if likes := sum(value >= LIKED for value in values):
        return Claim(sentence(f"{members_who(HAVE_RATED, size, likes)} it highly"))
    if visits := sum(value < 0 for value in values):
        return Claim(sentence(f"{members_who(HAVE_VISITED, size, visits)} it before"))
    return next_outing(facts, item, speaker)


def enjoyment(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """The member's predicted rating is a like, and they have liked something."""
    if (speaker.values >= LIKED).any() and speaker.scored.stars(np.array([item]))[0] >= LIKED:
        return Claim(sentence(f"{members_who(ARE, len(facts.members))} likely to rate it highly"))
    return None


def profile(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """It has a tag that the member's profile likes, or else it is near their home."""
    for tag in facts.details(item).tags:
        if is_among(tag, speaker.member.preferences.liked_tags):
            count = sum(is_among(tag, member.preferences.liked_tags) for member in facts.members)
            return Claim(
                f"Tagged {quoted([tag])}, which {members_who(LIKE, len(facts.members), count)}", [tag]
            )
    return near_home(facts, item, speaker)


def tags(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """It has a tag of places that the member likes, or has visited, more often than they dislike them."""
    table = facts.view.state.traits.tags
    tag, count, is_liked = _best_tag(
        table.indptr, table.indices, facts.view.state.tag_sizes, item, speaker.items, speaker.values
    )
    if tag < 0:
        return None
    name = in_table_order(facts.details(item).tags)[tag]
    if (unwanted := speaker.member.preferences.disliked_tags) and is_among(name, unwanted):
        return None
    places = "as is a place" if count == 1 else f"as are {count:,} places"
    who = members_who(LIKE if is_liked else HAVE_VISITED, len(facts.members))
    return Claim(f"Tagged {quoted([name])}, {places} that {who}", [name])


def topics(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """Its name or description has words of the member's places. Failing that, its text is its tags."""
    details = facts.details(item)
    if details.name or details.description:
        prose = unicodedata.normalize("NFKC", f"{details.name} {details.description}").lower()
        words = [word for word in speaker.scored.scoring.topic_words(item) if word in prose]
        if claim := _shared_words(facts, speaker, sorted(words, key=prose.index)):
            return claim
    claim = tags(facts, item, speaker, source)
    return claim._replace(cause=TAGS) if claim else None


def _shared_words(facts: Facts, speaker: Speaker, words: list[str]) -> Claim | None:
    """Cite the words that weigh more in what the member likes, or has visited, than in what they dislike."""
    space, values = facts.view.state.topics, speaker.values
    if space is None or not words:
        return None
    for verb in (LIKE, HAVE_VISITED):
        if verb not in speaker.word_balances:
            backs = values >= LIKED if verb == LIKE else values < 0
            signs = backs.astype(np.float32) - is_dislike(values)
            speaker.word_balances[verb] = space.word_profile(speaker.items, signs)
        balances = speaker.word_balances[verb]
        if shared := [word for word in words if space.model.vocabulary.weight(word, balances) > 0]:
            who = members_who(verb, len(facts.members))
            return Claim(f"Has {quoted(shared)} in common with what {who}", shared)
    return None


@njit(cache=True)
def _best_tag(
    offsets: np.ndarray,
    columns: np.ndarray,
    sizes: np.ndarray,
    item: int,
    items: np.ndarray,
    values: np.ndarray,
) -> tuple[int, int, bool]:
    """Return a tag's place among the item's, or -1; the member's places with it; and whether those are likes.

    The best has the largest share of its items among the member's likes, or visits, less their dislikes.
    """
    best, best_count, is_liked, best_share = -1, 0, False, 0.0
    for place, tag in enumerate(columns[offsets[item] : offsets[item + 1]]):
        likes = visits = dislikes = 0
        for n, other in enumerate(items):
            for entry in range(offsets[other], offsets[other + 1]):
                if columns[entry] == tag:
                    likes += int(values[n] >= LIKED)
                    visits += int(values[n] < 0)
                    dislikes += int(is_dislike(values[n]))
        count = max(likes, visits)
        share = (count - dislikes) / sizes[tag]
        if share > best_share:
            best, best_count, is_liked, best_share = place, count, likes >= visits, share
    return best, best_count, is_liked
