"""The demo's question in a real city: four newcomers, each with a taste that its busiest quarter can meet."""

from collections import Counter
from functools import partial

from cdgrs.client import Client, Item, Profile, QueryOptions
from cdgrs_cli.answers import print_answer
from cdgrs_cli.pages import pages
from cdgrs_cli.places.mapping import Mapping
from cdgrs_cli.terminal import printable

NEWCOMERS = ("asha", "ben", "chen", "dara")

_DINNER_TIME = "Friday 19:00"
_LIST_LENGTH = 8
_PLACES_SURVEYED = 300
_CELL_DECIMALS = 2  # About a kilometre.
_WALK_KM, _DRIVE_KM = 1, 20


def print_first_list(client: Client, domain: str, mapping: Mapping) -> tuple[float, float]:
    """Give the newcomers a liked tag each, print their list, and return where they are."""
    question, places = _question(client, domain)
    likes = dict(zip(NEWCOMERS, _common_tastes(places, mapping.fixed_tags), strict=False))
    client.put_profiles(
        [Profile(user_id=one, liked_tags=[likes[one]] if one in likes else []) for one in NEWCOMERS]
    )
    point = question["near"]
    assert point
    near = "{:.4f},{:.4f}".format(*point)
    is_timed = "open_at" in question
    print(
        f"\n{'Dinner' if is_timed else domain.capitalize()} for four example newcomers, within "
        f"{question['within_km']} km of {near}{f', open on {_DINNER_TIME}' * is_timed}.\n"
        "Nobody has rated anything."
    )
    print(printable("; ".join(f"{one} likes {tag}" for one, tag in likes.items())), end="\n\n")
    print_answer(client.recommend(domain, NEWCOMERS, **(question | {"page_size": _LIST_LENGTH})))
    return point


def _question(client: Client, domain: str) -> tuple[QueryOptions, list[Item]]:
    """Return the strictest question that fills a list, and its places. A map may have no hours."""
    near = _busiest_point(client, domain)
    kinds: list[QueryOptions] = [{}]
    if domain == "restaurants":
        meal: QueryOptions = {"any_tags": ["restaurant"]}
        kinds = [meal | {"open_at": _DINNER_TIME}, meal, {}]
    for kind in kinds:
        for km in (_WALK_KM, _DRIVE_KM):
            question = kind | {"near": near, "within_km": km}
            answer = client.recommend(domain, NEWCOMERS, **(question | {"page_size": _PLACES_SURVEYED}))
            places = [entry.item for entry in answer.recommendations]
            if len(places) >= _LIST_LENGTH:
                return question, places
    return question, places


def _busiest_point(client: Client, domain: str) -> tuple[float, float]:
    """Return the middle of the places in the fullest cell of a grid."""
    counts: Counter[tuple[float, float]] = Counter()
    sums: dict[tuple[float, float], tuple[float, float]] = {}
    for page in pages(partial(client.list_items, domain)):
        for at in (item.position for item in page.items):
            cell = round(at.latitude, _CELL_DECIMALS), round(at.longitude, _CELL_DECIMALS)
            north, east = sums.get(cell, (0, 0))
            sums[cell] = north + at.latitude, east + at.longitude
            counts[cell] += 1
    [(cell, count)] = counts.most_common(1)
    return round(sums[cell][0] / count, 4), round(sums[cell][1] / count, 4)


def _common_tastes(places: list[Item], fixed_tags: set[str]) -> list[str]:
    """Return cuisines, then kinds, commonest first. A place's first tag is its kind, and next its cuisine."""
    cuisines = Counter(tag for place in places for tag in place.tags[1:2] if tag not in fixed_tags)
    kinds = Counter(tag for place in places for tag in place.tags[:1])
    tastes: list[str] = []
    for tag, _ in cuisines.most_common() + kinds.most_common():
        with_it = [set(place.tags) for place in places if tag in place.tags]
        if sum(tags.isdisjoint(tastes) for tags in with_it) > len(with_it) / 2:  # Not "asian" beside "sushi".
            tastes.append(tag)
    return tastes
