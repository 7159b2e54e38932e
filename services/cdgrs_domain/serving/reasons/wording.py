"""The pieces that reasons' sentences share. They speak to the group, and name no member."""

import math
from collections.abc import Sequence

ARE = "is", "are"
FOLLOW = "follows", "follow"
HAVE_BEEN = "has been", "have been"
HAVE_RATED = "has rated", "have rated"
HAVE_VISITED = "has visited", "have visited"
LIKE = "likes", "like"
LIVE = "lives", "live"


def members_who(verb: tuple[str, str], group_size: int, count: int = 1) -> str:
    """Return a subject with its verb, such as "you like", "one of you likes" or "all of you like"."""
    singular, plural = verb
    if group_size == 1:
        return f"you {plural}"
    if count == 1:
        return f"one of you {singular}"
    if count == group_size:
        return f"{'both' if count == 2 else 'all'} of you {plural}"
    return f"{count} of you {plural}"


def sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def quoted(texts: Sequence[str]) -> str:
    """Return users' texts in quotation marks, as a list in prose."""
    return in_prose([f"“{text}”" for text in texts])


def in_prose(texts: Sequence[str]) -> str:
    *first, last = texts
    return f"{', '.join(first)} and {last}" if first else last


def distance(km: float) -> str:
    """Return a distance, rounded up to 100 m."""
    steps = max(math.ceil(km * 10), 1)
    return f"{steps * 100} m" if steps < 10 else f"{steps / 10:g} km"
