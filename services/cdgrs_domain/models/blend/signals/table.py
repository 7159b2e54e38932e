"""Every signal of `blend`."""

from cdgrs_domain.models.blend.signals import (
    friends,
    item_to_item,
    listing,
    nearness,
    popularity,
    quality,
    tags,
    taste,
    text,
    votes,
)
from cdgrs_domain.models.blend.signals.base import SignalReader

READERS: dict[str, type[SignalReader]] = {
    "popularity": popularity.Popularity,
    "quality": quality.Quality,
    "nearness": nearness.Nearness,
    "tags": tags.Tags,
    "item_to_item": item_to_item.ItemToItem,
    "taste": taste.Taste,
    "votes": votes.Votes,
    "friends": friends.Friends,
    "text": text.Text,
    "listing": listing.Listing,
}
"""By the name under which each one's fit is stored."""

SIGNALS = tuple(signal for reader in READERS.values() for signal in reader.signals)
