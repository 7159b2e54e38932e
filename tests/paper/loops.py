"""Eq. 1 to 8 as plain loops over {domain: {user: {item: rating}}}, with the choices of docs/models.md."""

from math import sqrt
from statistics import fmean, harmonic_mean

K1 = 0.01


def pearson(ratings, x, y):
    """Eq. 1, where only a positive value counts."""
    if x == y or x not in ratings or y not in ratings:
        return 0
    shared = ratings[x].keys() & ratings[y].keys()
    dx, dy = ([ratings[u][i] - fmean(ratings[u].values()) for i in shared] for u in (x, y))
    lengths = sqrt(sum(a * a for a in dx)) * sqrt(sum(b * b for b in dy))
    if len(shared) < 2 or lengths < 1e-9:
        return 0
    return max(sum(a * b for a, b in zip(dx, dy, strict=True)) / lengths, 0)


class Paper:
    def __init__(self, data):
        self.data = data
        self.users = sorted({user for ratings in data.values() for user in ratings})
        self.correlations = {(t, s): self.correlation(t, s) for t in data for s in data}
        self.x1 = {(x, y): fmean(self.overall(t, x, y) for t in data) for x in self.users for y in self.users}
        self.reputation = dict.fromkeys(self.users, 0)
        for _ in range(20):
            self.reputation = {y: self.reputation_of(y) for y in self.users}

    def item_vectors(self, domain):
        ratings, vectors = self.data[domain], {}
        for item in {item for rated in ratings.values() for item in rated}:
            mean = fmean(rated[item] for rated in ratings.values() if item in rated)
            vector = [ratings.get(user, {}).get(item, mean) - mean for user in self.users]
            if max(map(abs, vector)) > 1e-9:
                vectors[domain, item] = vector
        return vectors

    def correlation(self, target, source):
        """Eq. 3: the mean of Eq. 4 over all pairs of different items."""
        similarities = [
            sum(p * q for p, q in zip(a, b, strict=True))
            / sqrt(sum(p * p for p in a) * sum(q * q for q in b))
            for i, a in self.item_vectors(target).items()
            for j, b in self.item_vectors(source).items()
            if i != j
        ]
        return fmean(similarities) if similarities else 0

    def weight(self, target, source):
        if target == source:
            return 1
        if not self.data[target].keys() & self.data[source].keys():
            return 0
        own = self.correlations[target, target]
        return min(max(self.correlations[target, source] / own, 0.05), 1) if own > 0 else 0.3

    def overall(self, target, x, y):
        """Eq. 2."""
        weights = {s: self.weight(target, s) for s in self.data if x in self.data[s]}
        total = sum(weights.values())
        return sum(w * pearson(self.data[s], x, y) for s, w in weights.items()) / total if total else 0

    def confidence(self, x, y):
        """Eq. 5, over all domains."""
        own, other = ({(d, i) for d in self.data for i in self.data[d].get(u, ())} for u in (x, y))
        return len(own & other) / len(own)

    def trust(self, x, y):
        """Eq. 7."""
        if not self.x1[x, y]:
            return 0
        lower = sum(other < self.reputation[y] for other in self.reputation.values())
        return harmonic_mean([self.x1[x, y], self.confidence(x, y), lower / (len(self.users) - 1) or K1])

    def reputation_of(self, y):
        """Eq. 6."""
        return sum(self.trust(x, y) for x in self.users if x != y) / (len(self.users) - 1)

    def item_reputation(self, domain, item):
        raters = {user: rated[item] for user, rated in self.data[domain].items() if item in rated}
        return sum(self.reputation[u] * r for u, r in raters.items()) / sum(
            self.reputation[u] for u in raters
        )

    def predict(self, domain, x, item, *, other_domains=True, trust=True):
        """Eq. 8, not clipped, and whether any neighbour rated the item."""
        ratings = self.data[domain]
        own = (
            ratings[x].values() if x in ratings else [r for rated in ratings.values() for r in rated.values()]
        )
        top = bottom = 0
        for y, rated in ratings.items():
            if item in rated and y != x:
                weight = self.overall(domain, x, y) if other_domains else pearson(ratings, x, y)
                weight += self.trust(x, y) if trust else 0
                top += weight * (rated[item] - fmean(rated.values()))
                bottom += weight
        return fmean(own) + (top / bottom if bottom else 0), bottom > 0
