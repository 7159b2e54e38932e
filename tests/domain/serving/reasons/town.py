"""A seeded town with every kind of data that a reason can rest on, kept as plain dicts and sets."""

import random
from collections import defaultdict

from cdgrs.client import Item, Position, Profile, Visit

DOMAINS = ("eat", "stay")
CAMPS = {
    "sea": (["sushi", "Café <b>{0}</b>"], ["fish", "oysters", "harbour", "shrimp"]),
    "green": (["vegan", "garden %s"], ["salad", "tofu", "sprouts", "lentils"]),
    "grill": (["steak", "beer"], ["smoke", "ribs", "charcoal", "brisket"]),
}
PLACES, PEOPLE = 20, 24  # of each camp


class Town:
    """In each camp, people numbered from 20 have no history in `eat`, and every third only checks in."""

    def __init__(self, seed):
        self._rng = rng = random.Random(seed)
        self.items = {item.item_id: item for item in self._items()}
        self.users = [f"{camp}~{n}" for camp in CAMPS for n in range(PEOPLE)]
        self.ratings, self.visits = {}, []
        for user in self.users:
            for domain in DOMAINS[int(user.split("~")[1]) >= 20 :]:
                self._go_out(user, domain)
        self.parties = [[f"{camp}~0", f"{camp}~3"] for camp in CAMPS]
        for camp, party in zip(CAMPS, self.parties, strict=True):
            self.visits += [(party, f"eat-{camp}{n}") for n in (0, 1)]
        self.profiles = {
            user: Profile(
                user_id=user,
                liked_tags=[rng.choice(["SUSHI", "vegan", "beer"])],
                home=self._position(rng.randrange(len(CAMPS))),
            )
            for user in rng.sample(self.users, 20)
        }
        self.trust = {
            (user, other)
            for user in rng.sample(self.users, 30)
            for other in rng.sample(self.users, 14)
            if other != user
        }
        self.liked, self.visited, self.rated = defaultdict(set), defaultdict(set), defaultdict(set)
        for (user, item), stars in self.ratings.items():
            self.rated[user].add(item)
            if stars >= 4:
                self.liked[user].add(item)
        for party, item in self.visits:
            for user in party:
                self.visited[user].add(item)

    def load(self, client):
        for domain in DOMAINS:
            client.put_items(domain, [item for key, item in self.items.items() if key.startswith(domain)])
            client.put_ratings(
                domain, [(*pair, stars) for pair, stars in self.ratings.items() if pair[1].startswith(domain)]
            )
            client.put_visits(
                domain,
                [
                    Visit(member_ids=party, item_id=item)
                    for party, item in self.visits
                    if item.startswith(domain)
                ],
            )
        client.put_profiles(self.profiles.values())
        client.put_trust(sorted(self.trust))

    def _items(self):
        for domain in DOMAINS:
            for district, (camp, (tags, words)) in enumerate(CAMPS.items()):
                for n in range(PLACES):
                    yield Item(
                        item_id=f"{domain}-{camp}{n}",
                        name=f"{{name}} <i>{district}{n:02}" if n % 4 else "",
                        description=" ".join(self._rng.sample(words, 2)) if n % 3 else "",
                        tags=self._rng.sample(tags, self._rng.randrange(3)),
                        position=self._position(district) if n % 7 else None,
                    )

    def _position(self, district):
        north, east = self._rng.gauss(0, 0.012), self._rng.gauss(0, 0.012)
        return Position(latitude=48 + 0.1 * district + north, longitude=11 + east)

    def _go_out(self, user, domain):
        rng, (own, number) = self._rng, user.split("~")
        for _ in range(rng.randint(1, 14)):
            camp = own if rng.random() < 0.75 else rng.choice(list(CAMPS))
            item = f"{domain}-{camp}{int(PLACES * rng.random() ** 2)}"
            if int(number) % 3 == 0 or rng.random() < 0.1:
                self.visits.append(([user], item))
            if int(number) % 3:
                is_bad = camp != own or item.endswith("2") or number == "1"
                self.ratings[user, item] = rng.choice([1, 1, 2, 3] if is_bad else [2, 3, 4, 4, 5, 5, 5])
