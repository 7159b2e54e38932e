"""An item's outside rating as catalogues write it: 4.1, 4.1/5 or NEW, from 1,234 or 1.2K votes."""

import math
import re

from cdgrs.checks import quote
from cdgrs.errors import invalid
from cdgrs.outside_ratings import check_on_scale, has_rating
from cdgrs.v1.item_service_pb2 import Item, RatingScale
from cdgrs_cli.files.fields import Fields, Row
from cdgrs_cli.files.sheets import Numeral
from cdgrs_cli.options import MOST_VOTES

_NOT_RATED = re.compile(r"new|unrated|not (yet )?rated( yet)?|(no|too few) (ratings?|reviews?|votes?)( yet)?")
_OUT_OF = re.compile(r"(.{1,20}?)\s?(?:/|(?:out )?of)\s?([1-9]\d{0,2})(?:[.,]0)?(?: stars)?")
_STARS = re.compile(r"(\d[\d.,]*)\s?(?:stars?|★)")
_COUNT = re.compile(r"\(?(.{1,30}?)\s?(k?)\+?(?: (?:ratings?|reviews?|votes?))?\)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,]\d{2,3})*[.,]\d{3}")
_ADVICE = "; give the source's with --rating-scale LOW:HIGH, or leave the column unread with --column rating="


def read_outside_rating(fields: Fields, row: Row, item: Item, domain: str) -> None:
    """Set an item's rating, its scale and its count."""
    if (votes := _votes(fields, row.get("rating_count", ""))) is not None:
        item.rating_count = votes
    text, scale, usual = row.get("rating", ""), _given_scale(fields, row), fields.scales.get(domain)
    if _NOT_RATED.fullmatch(text.casefold()):
        return
    if fraction := _OUT_OF.fullmatch(text.casefold()):
        text, high = fraction[1], float(fraction[2])
        scale = next((known for known in (scale, usual) if known and known[1] == high), (0, high))
    elif stars := _STARS.fullmatch(text.casefold()):
        text = stars[1]
    if (rating := fields.number("rating", text)) is None:
        return
    item.rating = rating
    if scale and has_rating(item):
        item.rating_scale.CopyFrom(RatingScale(low=scale[0], high=scale[1]))
    elif usual:
        check_on_scale("rating", item, usual, _ADVICE)


def _given_scale(fields: Fields, row: Row) -> tuple[float, float] | None:
    """Return the row's own scale, or else the option's."""
    low, high = (fields.number(name, row.get(name)) for name in ("rating_scale_low", "rating_scale_high"))
    if low is None and high is None:
        return fields.rating_scale
    if low is None or high is None:
        raise invalid("rating_scale", "give both rating_scale_low and rating_scale_high, or neither")
    return low, high


def _votes(fields: Fields, text: str) -> int | None:
    """A count is whole, so 1.234 has one reading."""
    if _NOT_RATED.fullmatch(text.casefold()):
        return 0
    digits, thousands = text, ""
    if not isinstance(text, Numeral) and (found := _COUNT.fullmatch(text.casefold())):
        digits, thousands = found.groups()
        if not thousands and _GROUPED.fullmatch(digits):
            digits = re.sub("[.,]", "", digits)
    if (number := fields.number("rating_count", digits)) is None:
        return None
    votes = round(number * 1000, 6) if thousands else number
    if not (0 <= votes <= MOST_VOTES and votes == math.floor(votes)):
        raise invalid("rating_count", f"{quote(text)} is not a whole number from 0 to {MOST_VOTES:,}")
    return int(votes)
