"""One domain's generated catalogue."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from cdgrs.v1.item_service_pb2 import Item
from cdgrs.v1.position_pb2 import Position
from cdgrs_cli.city import plan
from cdgrs_cli.city.kinds import AMENITIES, KINDS, TASTES

_EPITHETS = (
    "Amber, Azure, Blue, Bold, Brass, Bright, Copper, Coral, Crimson, Dancing, Eastern, Emerald, Gentle, "
    "Golden, Green, Happy, Hidden, Humble, Indigo, Ivory, Jade, Lazy, Little, Lucky, Merry, Misty, Noble, "
    "Northern, Ochre, Olive, Painted, Quiet, Rose, Ruby, Scarlet, Silver, Sleepy, Sunny, Twin, Velvet, "
    "Violet, Wandering, White, Wild"
)
_EMBLEMS = (
    "Acacia, Anchor, Arrow, Bamboo, Banyan, Bell, Bridge, Bulbul, Camel, Cedar, Cloud, Comet, Compass, "
    "Crane, Crown, Deer, Dove, Drum, Elephant, Falcon, Feather, Fern, Fig, Flute, Fox, Gate, Gazelle, "
    "Heron, Hoopoe, Ibis, Jasmine, Key, Kingfisher, Kite, Koel, Lamp, Leopard, Lotus, Mango, Marigold, "
    "Monsoon, Moon, Myna, Neem, Orchid, Otter, Owl, Palm, Parrot, Peacock, Pearl, Plum, Sparrow, Star, "
    "Swan, Tamarind, Tiger, Turtle, Well, Willow"
)
_WITHOUT_HOURS = 0.03
_UNRATED = 0.02


@dataclass(frozen=True)
class Places:
    """A catalogue, with the hidden traits that its ratings are drawn from. Tastes ascend."""

    items: list[Item]
    tastes: np.ndarray
    quality: np.ndarray  # Stars above the usual.
    appeal: np.ndarray  # The relative chance of a visit; 0 for a place that has just opened.


def generate_places(domain: str, count: int, rng: np.random.Generator) -> Places:
    """Return `count` places, equally many for each taste. Appeal is log-normal, and rises with quality."""
    tastes = np.arange(count) * len(TASTES) // count
    quality = rng.normal(0, 0.4, count)
    appeal = np.exp(quality + rng.normal(0, 1.3, count))
    appeal[1 :: round(1 / _UNRATED)] = 0
    items = [
        item
        for taste in range(len(TASTES))
        for item in _items_of_taste(domain, taste, int((tastes == taste).sum()), rng)
    ]
    namesakes: Counter[str] = Counter()
    for number, item in enumerate(items):
        item.item_id = f"{domain[0]}{number}"
        namesakes[item.name] += 1
        if (branch := namesakes[item.name]) > 1:
            item.name += f" No. {branch}"
    return Places(items, tastes, quality, appeal)


def _items_of_taste(domain: str, taste: int, count: int, rng: np.random.Generator) -> list[Item]:
    kind = KINDS[domain][taste]
    quarters, positions = plan.scatter(count, rng)
    amenities = AMENITIES[domain]
    columns = (
        rng.choice(_EPITHETS.split(", "), count),
        rng.choice(_EMBLEMS.split(", "), count),
        rng.choice(kind.nouns.split(", "), count),
        rng.permuted(np.tile(kind.features.split(", "), (count, 1)), axis=1)[:, :4],
        np.array(list(plan.QUARTERS))[quarters],
        positions,
        rng.random((count, len(amenities))) < list(amenities.values()),
        (kind.price * rng.lognormal(0, 0.3, count)).round(-1),
        np.where(rng.random(count) < _WITHOUT_HOURS, "", rng.choice(kind.hours, count)),
    )
    return [
        Item(
            name=f"{epithet} {emblem} {noun}",
            description=f"{', '.join(features[:-1])} and {features[-1]}.".capitalize(),
            tags=[TASTES[taste], quarter, *(tag for tag, has in zip(amenities, offers, strict=True) if has)],
            position=Position(latitude=position[0], longitude=position[1]),
            price=price,
            hours=hours,
            time_zone=plan.TIME_ZONE,
        )
        for epithet, emblem, noun, features, quarter, position, offers, price, hours in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]
