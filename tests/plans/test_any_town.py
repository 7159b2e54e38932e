"""Plans in random towns, against every combination of places, with arithmetic of the test's own."""

import itertools
import math
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest
from scipy.stats import rankdata

from cdgrs.client import DomainPreferences, Profile
from tests.plans.towns import HELSINKI, Town, at

MINUTE = timedelta(minutes=1)
DAY_MINUTES = 8 * 60
SPEEDS = {"walk": 4.8, "cycle": 15, "drive": 30}
KINDS = ("art", "beer", "cake", "dance")
STARTS = [  # a usual day, an evening, and the nights when clocks go forward and back
    datetime(2027, 6, 12, 7, tzinfo=UTC),
    datetime(2027, 6, 12, 18, 7, tzinfo=UTC),
    datetime(2027, 3, 27, 22, 30, tzinfo=UTC),
    datetime(2027, 10, 30, 22, 30, tzinfo=UTC),
]


@dataclass(frozen=True)
class Place:
    domain: str
    name: str
    km: tuple[float, float]
    price: int | None
    hours: tuple[int, int] | None  # the hours of the clock at which it opens and closes
    tags: tuple[str, ...]


def km_between(a, b):
    (north_a, east_a), (north_b, east_b) = (map(math.radians, at(*km)) for km in (a, b))
    sines = math.sin((north_b - north_a) / 2) ** 2
    sines += math.cos(north_a) * math.cos(north_b) * math.sin((east_b - east_a) / 2) ** 2
    return 2 * 6371.0088 * math.asin(math.sqrt(sines))


class Case:
    def __init__(self, town, rng):
        self.town, self.start, self.mode = town, rng.choice(STARTS), rng.choice(list(SPEEDS))
        self.places = [
            self._place(rng, domain, n) for domain in ("attractions", "restaurants") for n in range(7)
        ]
        self.stops = [
            (rng.choice(["attractions", "restaurants"]), rng.randint(20, 100))
            for _ in range(rng.randint(1, 4))
        ]
        self.max_leg_km, self.keep_unknown = rng.uniform(1, 3), rng.random() < 0.4
        self.budget = rng.choice([None, 12 * len(self.stops)])
        self.origins = [(rng.uniform(1, 2), rng.uniform(1, 2)) for _ in range(rng.randint(0, 2))]
        self.likes = {name: rng.sample(KINDS, 2) for name in ("ann", "bob", "cat")}
        self.dearest_meal, self.visited = rng.choice([None, 22]), rng.choice(self.places)
        self.clock = [(self.start + n * MINUTE).astimezone(HELSINKI).hour for n in range(DAY_MINUTES)]
        self.begins = cache(self._begins)

    def _place(self, rng, domain, number):
        opens = (self.start.astimezone(HELSINKI).hour + rng.randint(-4, 4)) % 24
        return Place(
            domain,
            f"{domain[0]}{number}",
            (rng.uniform(0, 3), rng.uniform(0, 3)),
            rng.randint(0, 30) if rng.random() < 0.85 else None,
            (opens, (opens + rng.randint(2, 9)) % 24) if rng.random() < 0.85 else None,
            tuple(rng.sample(KINDS, rng.randint(0, 3))),
        )

    def store(self):
        town = self.town
        for domain, places in itertools.groupby(self.places, lambda place: place.domain):
            items = []
            for p in places:
                hours = "{:02}:00-{:02}:00".format(*p.hours) if p.hours else ""
                items.append(town.place(p.name, *p.km, hours=hours, price=p.price, tags=p.tags))
            town.client.put_items(domain, items)
        profiles = [Profile(user_id=town.id(name), liked_tags=tags) for name, tags in self.likes.items()]
        profiles[0].domains["restaurants"].CopyFrom(DomainPreferences(budget=self.dearest_meal))
        town.client.put_profiles(profiles)
        town.client.put_ratings(self.visited.domain, [(town.id("bob"), town.id(self.visited.name), 4)])

    def ask(self):
        return self.town.plan(
            *(self.town.stop(*each) for each in self.stops),
            members=self.likes,
            member_weights={self.town.id("ann"): 1},
            start_time=self.start,
            end_time=self.start + DAY_MINUTES * MINUTE,
            start_points=[at(*km) for km in self.origins],
            travel_mode=self.mode,
            max_leg_km=self.max_leg_km,
            budget=self.budget,
            keep_unknown=self.keep_unknown,
        )

    def _begins(self, place, number):
        """Return the minutes at which a stop's visit to a place could begin."""
        lengths = [minutes for _, minutes in self.stops]
        opens, closes = place.hours or (0, 0)
        is_open = [
            (h - opens) % 24 < (closes - opens) % 24 if place.hours else self.keep_unknown for h in self.clock
        ]
        window = range(sum(lengths[:number]), DAY_MINUTES - sum(lengths[number:]) + 1)
        return [n for n in window if all(is_open[n : n + lengths[number]])]

    def candidates(self, number):
        domain = self.stops[number][0]
        dearest = self.dearest_meal if domain == "restaurants" else None
        return [
            place
            for place in self.places
            if place.domain == domain and place != self.visited and self.begins(place, number)
            if (
                self.keep_unknown or not (dearest or self.budget)
                if place.price is None
                else place.price <= (dearest or 99)
            )
            if all(km_between(origin, place.km) <= (number + 1) * self.max_leg_km for origin in self.origins)
        ]

    def shares(self, number):
        """Return each candidate's shares, from the members' own lists."""
        places, by_member = self.candidates(number), []
        item_ids = [self.town.id(place.name) for place in places]
        for name in self.likes if places else ():
            answer = self.town.client.recommend(
                self.stops[number][0],
                self.town.id(name),
                shortlist_item_ids=item_ids,
                ignore_needs=True,
                brief=True,
            )
            scores = {each.item_id: each.score for each in answer.recommendations}
            ranks = rankdata([-scores[item_id] for item_id in item_ids])
            by_member.append([1 - math.log(rank / min(ranks), 100) for rank in ranks])
        return dict(zip(places, zip(*by_member, strict=True), strict=True))

    def follow(self, places, shares):
        """Return a day's score and when its visits begin, or None if it breaks a condition."""
        if len(set(places)) < len(places) or sum(p.price or 0 for p in places) > (self.budget or math.inf):
            return None
        now, cost, begins, origins = 0, 0, [], self.origins
        for number, place in enumerate(places):
            km = max((km_between(origin, place.km) for origin in origins), default=0)
            travel = math.ceil(km * 1.3 / SPEEDS[self.mode] * 60)
            begin = next((n for n in self.begins(place, number) if n >= now + travel), None)
            if km > self.max_leg_km or begin is None:
                return None
            cost += 0.012 * travel + 0.008 * (begin - now - travel)
            now, origins = begin + self.stops[number][1], [place.km]
            begins.append(begin)
        sums = [sum(own) for own in zip(*map(dict.get, shares, places), strict=True)]
        return (2 / 3 * min(sums) + sum(sums) / len(sums) / 3 - cost) / len(places), begins


def test_no_plan_breaks_a_condition_and_the_first_is_that_of_exhaustive_search(api):
    with_plans = 0
    for seed in range(40):
        case = Case(Town(api, f"any{seed}"), random.Random(seed))
        case.store()
        answer, shares = case.ask(), [case.shares(number) for number in range(len(case.stops))]
        days = {places: day for places in itertools.product(*shares) if (day := case.follow(places, shares))}
        assert bool(answer.plans) == bool(days) != answer.HasField("obstacle"), seed
        for plan in answer.plans:
            places = tuple(next(p for p in case.places if p.name == each.item.name) for each in plan.stops)
            score, begins = days[places]
            assert plan.score == pytest.approx(score, abs=1e-5), seed
            assert plan.cost == sum(place.price or 0 for place in places)
            for each, place, begin, (_, minutes) in zip(plan.stops, places, begins, case.stops, strict=True):
                assert each.arrive_time.ToDatetime(UTC) == case.start + begin * MINUTE
                assert each.leave_time.seconds - each.arrive_time.seconds == 60 * minutes
                assert each.open == bool(place.hours)
        if days:
            with_plans += 1
            assert answer.plans[0].score == pytest.approx(max(days.values())[0], abs=1e-5), seed
    assert 15 < with_plans < 38
