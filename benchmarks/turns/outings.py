"""Groups of three alike and one unlike them in the generated city, who always take the first place."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdgrs import limits
from cdgrs.client import Client
from cdgrs_cli.city import FRIENDS, City
from cdgrs_cli.city.ratings import expected_stars

DOMAIN = "restaurants"
OUTINGS = 10
FAVOURITES = 10
_FEWEST_RATINGS = 8


class Outings(NamedTuple):
    """Outings × members, with the unlike member last."""

    own_ranks: np.ndarray  # in the list that the member gets alone on that day, from 1
    predicted: np.ndarray
    expected: np.ndarray  # the stars that the generator would give, without its noise

    @property
    def favourites(self) -> np.ndarray:
        """How often each member went to a place from their own top ten."""
        return (self.own_ranks <= FAVOURITES).sum(axis=0)


def three_and_one(city: City, rng: np.random.Generator) -> Iterator[list[int]]:
    """Yield groups: three with one first taste, and a fourth whose first taste none of them has.

    Nobody is in two groups, or has a hard need, which would keep the others from their own lists.
    """
    people = city.people
    free = np.bincount(city.ratings[DOMAIN].people, minlength=len(people.ids)) >= _FEWEST_RATINGS
    free[: len(FRIENDS)] = False
    free[: len(people.profiles)] &= [not profile.domains[DOMAIN].ByteSize() for profile in people.profiles]
    for first in rng.permutation(np.flatnonzero(free)).tolist():
        taste = people.tastes[first, 0]
        alike = rng.permutation(np.flatnonzero(free & (people.tastes[:, 0] == taste)))[:3]
        apart = ~np.isin(people.tastes[:, 0], people.tastes[alike]) & (people.tastes[:, 1] != taste)
        if len(alike) == 3 and (free & apart).any():
            group = [*alike.tolist(), int(rng.choice(np.flatnonzero(free & apart)))]
            free[group] = False
            yield group


def go_out(client: Client, city: City, group: list[int], *, ignore_turns: bool = False) -> Outings:
    """Go out ten times as a saved group, and then take the choices back."""
    member_ids, places = city.people.ids[group].tolist(), city.places[DOMAIN]
    row_of = {item.item_id: row for row, item in enumerate(places.items)}
    group_id = "-".join(member_ids)
    client.put_group(group_id, member_ids)
    answer_ids, rows = [], []
    for _ in range(OUTINGS):
        answer = client.recommend(DOMAIN, group_id=group_id, ignore_turns=ignore_turns)
        first = answer.recommendations[0]
        rows.append(
            (
                [_own_rank(client, member_id, first.item_id) for member_id in member_ids],
                [first.predicted_ratings[member_id] for member_id in member_ids],
                expected_stars(
                    city.people, places, np.array(group), np.full(len(group), row_of[first.item_id])
                ),
            )
        )
        client.choose(answer.answer_id, first.item_id)
        answer_ids.append(answer.answer_id)
    for answer_id in answer_ids:
        client.delete_choice(answer_id)
    return Outings(*np.array(rows).transpose(1, 0, 2))


def _own_rank(client: Client, member_id: str, item_id: str) -> int:
    """A place beyond the longest page counts as the next."""
    alone = client.recommend(DOMAIN, member_id, page_size=limits.PAGE_SIZE, brief=True)
    return [*(each.item_id for each in alone.recommendations), item_id].index(item_id) + 1
