"""Every signal of `blend`."""

from cdgrs_domain.models.blend.signals import popularity, quality, taste, text, votes
from cdgrs_domain.models.blend.signals.base import SignalReader

READERS: dict[str, type[SignalReader]] = {
    "popularity": popularity.Popularity,
    "quality": quality.Quality,
    "taste": taste.Taste,
    "votes": votes.Votes,
    "text": text.Text,
}
"""By the name under which each one's fit is stored."""

SIGNALS = tuple(signal for reader in READERS.values() for signal in reader.signals)
