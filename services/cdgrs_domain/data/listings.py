"""What an item's entry says for it before anyone here has rated it."""

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cdgrs_domain.data.catalogue import Details

RATING, VOTES, FULLNESS = range(3)
"""The columns of a table of listings: the outside rating in units of its scale, its number of votes, and
how full the entry is, from 0 to 1. What is unknown is NaN."""

_TELLING_TAGS = 3


def listing_of(details: "Details") -> tuple[float, float, float]:
    """Return an item's row of that table."""
    rating = math.nan
    if details.rating is not None and details.rating_scale and details.rating_count != 0:
        low, high = details.rating_scale
        rating = (details.rating - low) / (high - low)
    given = (
        bool(details.name),
        bool(details.description),
        bool(details.hours),
        details.position is not None,
        details.price is not None,
        min(len(details.tags), _TELLING_TAGS) / _TELLING_TAGS,
    )
    return rating, details.rating_count or math.nan, sum(given) / len(given)
