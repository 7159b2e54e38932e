"""Claims about people outside the group. Each needs three of them, and says nothing of who they are."""

import numpy as np

from cdgrs.user_context import find_sorted
from cdgrs_domain.data.matrix import is_like
from cdgrs_domain.data.scale import LIKED
from cdgrs_domain.models.blend.signals.taste import TasteFit
from cdgrs_domain.serving.reasons.facts import LEAST_PEOPLE, Claim, Facts, Speaker
from cdgrs_domain.serving.reasons.overlap import companion, has_kindred
from cdgrs_domain.serving.reasons.wording import FOLLOW, HAVE_VISITED, LIKE, members_who

_MIDDLE = 0.5  # of the scale


def popularity(facts: Facts, item: int) -> Claim | None:
    """So many like it, or have visited it, and its ratings are not poor on the whole."""
    likes, visits = _likes_and_visits(facts, item)
    outside_likes, outside_visits = _outside_likes_and_visits(facts, item)
    tally = facts.matrix.items
    ratings = int(tally.counts[item])
    is_poor = ratings > 0 and tally.means[item] < _MIDDLE
    if outside_likes >= LEAST_PEOPLE and not is_poor:
        more = f", and visited by {visits:,} more" if outside_visits >= LEAST_PEOPLE else ""
        return Claim(f"Liked by {likes:,} people{more}")
    if outside_visits >= LEAST_PEOPLE and not (is_poor and ratings >= visits):
        # A rating replaces its user's visits in the matrix, so raters may have visited too.
        return Claim(f"Visited by {'at least ' if ratings else ''}{visits:,} people")
    return None


def similar_users(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """People who like it share a favourite with the member, or those who went there share a place."""
    if has_kindred(facts, item, speaker.items[speaker.values >= LIKED], rated=True):
        return Claim(f"Liked by people who share favourites with {_one(facts)}")
    if has_kindred(facts, item, speaker.items[is_like(speaker.values)], rated=False):
        return Claim(f"Visited by people who go to the same places as {_one(facts)}")
    return None


def similar_items(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """People like both it and one of the member's favourites, or have been to both."""
    size = len(facts.members)
    if (other := companion(facts, item, speaker.items[speaker.values >= LIKED], rated=True)) >= 0:
        place, item_id = facts.described(other, members_who(LIKE, size))
        return Claim(f"Liked by fans of {place}", item_id=item_id)
    if (other := companion(facts, item, speaker.items[speaker.values < 0], rated=False)) >= 0:
        place, item_id = facts.described(other, members_who(HAVE_VISITED, size))
        return Claim(f"Visited by people who also went to {place}", item_id=item_id)
    return None


def next_outing(facts: Facts, item: int, speaker: Speaker) -> Claim | None:
    """People have been both there and to a place where the member went with others of the group."""
    history = facts.joint_history
    if history is None:
        return None
    own = speaker.items[is_like(speaker.values)]
    together = history.items[history.members == facts.members.index(speaker.member)]
    if (other := companion(facts, item, own[np.isin(own, together)], rated=False)) < 0:
        return None
    who = "you" if other in history.places(len(facts.members)) else "some of you"
    place, item_id = facts.described(other, f"{who} visited together")
    return Claim(f"Visited by people who also went to {place}", item_id=item_id)


def trusted_users(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """People like it who are joined to the member by declared trust, or else by inferred trust."""
    trustees, trusters = (peers.keys for peers in speaker.context.declared)
    if did := _circle_did(facts, item, trustees):
        return Claim(f"{did} by people whom {members_who(FOLLOW, len(facts.members))}")
    if len(trusters) and (did := _circle_did(facts, item, np.union1d(trustees, trusters))):
        return Claim(f"{did} by people who are connected to {_one(facts)}")
    if did := _circle_did(facts, item, speaker.context.trusted.keys):
        return Claim(f"{did} by people who tend to agree with {_one(facts)}")
    return None


def other_domain(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """People like it who are the member's neighbours in other domains, or have a like taste there."""
    if len(neighbours := speaker.context.merged.keys):
        did = _circle_did(facts, item, neighbours)
    elif _kindred_fans(facts, item, speaker, source) >= LEAST_PEOPLE:
        did = _did(*_outside_likes_and_visits(facts, item))
    else:
        return None
    where = "other kinds of places" if "," in source else source
    taste = f"your taste in {where}" if len(facts.members) == 1 else f"a taste in {where} with one of you"
    return Claim(f"{did} by people who share {taste}") if did else None


def _one(facts: Facts) -> str:
    return "you" if len(facts.members) == 1 else "one of you"


def _likes_and_visits(facts: Facts, item: int) -> tuple[int, int]:
    """Count those who rated an item in the top quarter of the scale, and those who only visited it."""
    matrix = facts.matrix
    visits = int(matrix.by_item.length[item]) - int(matrix.items.counts[item])
    return int(matrix.items.likes[item]) - visits, visits


def _outside_likes_and_visits(facts: Facts, item: int) -> tuple[int, int]:
    likes, visits = _likes_and_visits(facts, item)
    for value in facts.members_values(item):
        likes, visits = likes - (value >= LIKED), visits - (value < 0)
    return likes, visits


def _did(likes: int, visits: int) -> str:
    """Return what enough people did, or nothing."""
    counts = {"Liked": likes, "Visited": visits, "Liked or visited": likes + visits}
    return next((did for did, count in counts.items() if count >= LEAST_PEOPLE), "")


def _circle_did(facts: Facts, item: int, keys: np.ndarray) -> str:
    """Return what enough of some people did. They must be at least half of those who tried it."""
    if len(keys) < LEAST_PEOPLE:
        return ""
    raters, values = facts.matrix.by_item.line(item)
    places = find_sorted(facts.matrix.user_keys[raters], keys)
    found = zip(keys[places >= 0].tolist(), values[places[places >= 0]].tolist(), strict=True)
    outside = [value for key, value in found if key not in facts.member_keys]
    likes, visits = sum(value >= LIKED for value in outside), sum(value < 0 for value in outside)
    return _did(likes, visits) if 2 * (likes + visits) >= len(outside) else ""


def _kindred_fans(facts: Facts, item: int, speaker: Speaker, source: str) -> int:
    """Count them as the last refresh did. Members may have been among them."""
    loaded = facts.view.loaded
    taste = loaded.fitted.blend.parts.get("taste") if loaded else None
    if not isinstance(taste, TasteFit):
        return 0
    part = taste.remote_parts(speaker.context.sources).get(source)
    if part is None:
        return 0
    fit_item = facts.view.state.item_map.to_fit[item]
    return taste.kindred_fans(fit_item, source, part) - len(facts.members_values(item))
