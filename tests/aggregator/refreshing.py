"""Generated ratings in which taste crosses domains, and ways to look into a refresh."""

import random

import psutil

from tests.waiting import eventually

TASTES = 4


def fill(client, domain, users, seed=0):
    """Have each user like four places of their taste and dislike two others. Return the ratings."""
    rng, ratings = random.Random(f"{domain}{seed}"), {}
    for user in users:
        own, other = user % TASTES, (user + rng.randrange(1, TASTES)) % TASTES
        ratings[f"u{user}"] = {f"{domain}{own}-{n}": rng.choice((4, 5)) for n in rng.sample(range(12), 4)} | {
            f"{domain}{other}-{n}": rng.choice((1, 2)) for n in rng.sample(range(12), 2)
        }
    client.put_ratings(domain, [(u, i, r) for u, rated in ratings.items() for i, r in rated.items()])
    return ratings


def honest_ratings():
    """Return 200 users' ratings of a dozen of 60 places each: the place's quality, and their own view."""
    rng = random.Random(1)
    quality = {f"p{n}": rng.gauss(3.5, 0.5) for n in range(60)}
    return {
        f"u{user}": {
            place: min(max(round(rng.gauss(quality[place], 1)), 1), 5)
            for place in rng.sample(list(quality), rng.randint(5, 19))
        }
        for user in range(200)
    }


def listed(client, domain, user_id, **options):
    return [
        (e.item_id, round(e.score, 4)) for e in client.recommend(domain, [user_id], **options).recommendations
    ]


def generations(client):
    return {domain.name: domain.generation for domain in client.get_status().domains}


def workers(cluster, service):
    return [
        child for replica in cluster.processes[service] for child in psutil.Process(replica.pid).children()
    ]


def is_alive(process):
    """An orphan that has ended stays a zombie where nothing reaps it, as in some containers."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def restart(cluster, client, service, **settings):
    (child,) = cluster.processes[service]
    child.stop()
    child.env = {**child.env, **settings}
    child.start()
    eventually(lambda: not client.get_status().unreachable)
