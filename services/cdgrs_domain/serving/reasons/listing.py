"""Claims about an item's entry in the catalogue, and about where it is. They hold for every member."""

from cdgrs_domain.data import geography
from cdgrs_domain.data.listings import RATING
from cdgrs_domain.data.scale import LIKED
from cdgrs_domain.serving.reasons.facts import LEAST_PEOPLE, Claim, Facts
from cdgrs_domain.serving.reasons.wording import distance, in_prose

_LEAST_DETAILS, _LEAST_TAGS = 2, 3


def outside_rating(facts: Facts, item: int) -> Claim | None:
    """Its outside rating is a like or above the catalogue's mean, and our own ratings agree."""
    details, state, tally = facts.details(item), facts.view.state, facts.matrix.items
    outside, units = state.baseline.outside, state.traits.listings[item, RATING]
    if not (outside and details.rating_scale and units >= min(outside.mean, LIKED)):
        return None
    if tally.counts[item] >= LEAST_PEOPLE and state.baseline.usual[item] < min(state.baseline.mean, LIKED):
        return None
    votes = details.rating_count
    voters = "" if votes is None else " by 1 person" if votes == 1 else f" by {votes:,} people"
    return Claim(f"Rated {round(details.rating or 0, 2):g} of {details.rating_scale[1]:g}{voters} elsewhere")


def well_described(facts: Facts, item: int) -> Claim | None:
    """It has next to no ratings, here or elsewhere, and its entry has more than a name and a position."""
    details, outside = facts.details(item), facts.view.state.baseline.outside
    if facts.matrix.by_item.length[item] >= LEAST_PEOPLE or (outside and outside.worth[item]):
        return None
    parts = {
        "a description": details.description,
        "opening hours": details.hours,
        "a price": details.price is not None,
        f"{len(details.tags)} tags": len(details.tags) >= _LEAST_TAGS,
    }
    given = [part for part, is_given in parts.items() if is_given]
    if len(given) < _LEAST_DETAILS:
        return None
    return Claim(f"No ratings to go by yet, but well described: {in_prose(given)}")


def close_by(facts: Facts, item: int) -> Claim | None:
    """It is asked only of an item that is nearer to the query's origins than the usual candidate."""
    if not facts.origins or not facts.details(item).position:
        return None
    km = float(geography.longest_trips_km(facts.catalogue.points[[item]], facts.origins)[0])
    start = "your starting point" if len(facts.origins) == 1 else "each starting point"
    return Claim(f"Within {distance(km)} of {start}")
