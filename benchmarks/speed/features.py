"""Each feature, small and large, as a call of the client and as a command."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks import bench, csv_files
from benchmarks.speed.plans import MORNING, STOPS
from cdgrs import limits
from cdgrs.client import Client, Item, Profile, query
from cdgrs.client.arguments import enum_names
from cdgrs.v1.ranking_pb2 import Strategy
from cdgrs_cli.city import CENTRE, DINNER, FRIENDS, GROUP_ID, City

DOMAIN = "restaurants"


@dataclass(frozen=True)
class Feature:
    """`call` draws new people each time where it can. `command` does the same work once."""

    name: str
    call: Callable[[Client], Any]
    command: list[object]


class Features:
    """The features, for a cluster that holds the city. Reads come first, then writes."""

    def __init__(self, ours: bench.Bench, city: City, pool: list[str]) -> None:
        self._ours, self._pool = ours, pool
        self._items = [item.item_id for item in city.places[DOMAIN].items]
        self._details = city.places[DOMAIN].items
        self._outsiders = iter(sorted(set(city.people.ids) - {*pool, *FRIENDS}))
        self._random = random.Random(0)

    def __iter__(self) -> Iterator[Feature]:
        return itertools.chain(
            self._queries(), self._plans(), self._batches(), self._look_ups(), self._writes()
        )

    def _people(self, count: int) -> list[str]:
        return self._random.sample(self._pool, count)

    def _ratings(self, count: int) -> list[tuple[str, str, float]]:
        users, items = (self._random.choices(ids, k=count) for ids in (self._pool, self._items))
        return [(user, item, 4) for user, item in zip(users, items, strict=True)]

    def _file(self, name: str, header: str, rows: Any) -> object:
        return csv_files.write(self._ours.folder / f"{name}.csv", header.split(), rows)

    def _query(self, name: str, flags: list[object], size: int = 5, **options: Any) -> Feature:
        return Feature(
            f"recommend: {name}",
            lambda client: client.recommend(DOMAIN, self._people(size), **options),
            ["recommend", DOMAIN, *self._people(size), *flags],
        )

    def _queries(self) -> Iterator[Feature]:
        for size in (1, 5, 100):
            yield self._query(f"group of {size}", [], size)
        yield self._query("1,000 items", ["-n", 1_000, "--ignore-needs"], page_size=1_000, ignore_needs=True)
        near = "{},{}".format(*CENTRE)
        yield self._query(
            "constraints", ["--near", near, "--within-km", 2, "--open-at", "Friday 23:30"], **DINNER
        )
        yield self._query("variety", ["--variety", 0.5], variety=0.5)
        words = f"{self._details[0].tags[0]} {self._details[0].name.split()[0]}"
        for name, search in (("search", words), ("search with a typo", words[:-2] + words[-1])):
            yield self._query(name, ["--search", search], search=search)
        shortlist = self._items[:1_000]
        flags: list[object] = [f"--shortlist={item}" for item in shortlist]
        yield self._query("shortlist of 1,000", flags, shortlist_item_ids=shortlist)
        for model in ("paper", "ctr", "popular"):
            yield self._query(f"model {model}", ["--model", model], model=model)
        for strategy in enum_names(Strategy)[1:]:
            yield self._query(strategy, ["--strategy", strategy], strategy=strategy)
        token = ""
        for page in range(1, 21):
            if page in (1, 2, 20):
                flags = ["--group", GROUP_ID, f"--page-token={token}"]
                yield self._query(
                    f"saved group, page {page}",
                    flags,
                    0,
                    group_id=GROUP_ID,
                    page_token=token,
                    keep_unknown=False,
                )
            token = self._ours.client.recommend(
                DOMAIN, group_id=GROUP_ID, page_token=token, keep_unknown=False
            ).next_page_token

    def _plans(self) -> Iterator[Feature]:
        longest = [(DOMAIN, 45)] * limits.STOPS
        for size, stops in ((5, STOPS), (limits.GROUP_MEMBERS, longest)):
            flags = [f"--stop={domain}:{minutes}" for domain, minutes in stops]
            yield Feature(
                f"plan: {len(stops)} stops for {size}",
                lambda client, size=size, stops=stops: client.plan(
                    self._people(size), start_time=MORNING, stops=stops, ignore_needs=True
                ),
                ["plan", *self._people(size), "--start", MORNING.isoformat(), "--ignore-needs", *flags],
            )

    def _batches(self) -> Iterator[Feature]:
        for n in (10, 500):
            rows = ((number, DOMAIN, "|".join(self._people(5))) for number in range(n))
            yield Feature(
                f"batch of {n} brief queries",
                lambda client, n=n: client.batch_recommend(
                    query(DOMAIN, self._people(5), brief=True) for _ in range(n)
                ),
                ["recommend", "--queries", self._file("queries", "query_id domain member_ids", rows)],
            )
        for n in (1, 20_000):
            users, items, _ = zip(*self._ratings(n), strict=True)
            yield Feature(
                f"predict {n:,}",
                lambda client, users=users, items=items: client.predict(DOMAIN, users, items),
                [
                    "predict",
                    self._file("pairs", "user_id item_id", zip(users, items, strict=True)),
                    "--domain",
                    DOMAIN,
                ],
            )

    def _look_ups(self) -> Iterator[Feature]:
        user, item = FRIENDS[0], self._items[0]
        for n in (10, 1_000):
            yield Feature(
                f"form groups of {n:,} people",
                lambda client, n=n: client.form_groups(self._people(n)),
                ["groups", "form", *self._people(n)],
            )
        yield Feature(
            "companions", lambda client: client.find_companions(*self._people(1)), ["companions", user]
        )
        yield Feature(
            "similar items", lambda c: c.list_similar_items(DOMAIN, item), ["items", "similar", DOMAIN, item]
        )
        typed = self._details[0].name[1:]
        yield Feature(
            "search by name", lambda c: c.search_items(DOMAIN, typed), ["items", "search", DOMAIN, typed]
        )
        yield Feature("tags", lambda client: client.list_tags(DOMAIN), ["items", "tags", DOMAIN])
        yield Feature("topics", lambda client: client.list_topics(DOMAIN), ["topics", DOMAIN])
        yield Feature("influential users", lambda client: client.list_influential_users(), ["influence"])
        yield Feature(
            "saved answers", lambda client: client.list_answers(user, page_size=20), ["history", user]
        )
        yield Feature("search users", lambda c: c.search_users(user[:2]), ["users", "search", user[:2]])
        yield Feature("status", lambda client: client.get_status(), ["status"])
        yield Feature("export a user", lambda client: client.export_user(user), ["export-user", user])
        for domain, size in (("attractions", "10,000"), (DOMAIN, "55,000")):
            yield Feature(
                f"export {size} ratings",
                lambda client, domain=domain: client.export_ratings(domain),
                ["export", "ratings", "--domain", domain],
            )
        yield Feature("backup", lambda client: client.backup(), ["backup", self._ours.folder / "backup"])

    def _writes(self) -> Iterator[Feature]:
        user, item = FRIENDS[0], self._items[0]
        yield Feature(
            "rate", lambda client: client.rate(DOMAIN, *self._ratings(1)[0]), ["rate", DOMAIN, user, item, 4]
        )
        yield Feature(
            "visit by 5",
            lambda client: client.visit(DOMAIN, self._people(5), item),
            ["visit", DOMAIN, item, *self._people(5)],
        )
        yield Feature(
            "put a profile",
            lambda client: client.put_profiles([Profile(user_id=self._people(1)[0], name="A")]),
            ["profiles", "set", *self._people(1), "--name", "A", "--replace"],
        )
        answer = self._ours.client.recommend(DOMAIN, FRIENDS, page_size=200, ignore_needs=True)
        listed = (entry.item_id for entry in answer.recommendations)
        yield Feature(
            "feedback",
            lambda client: client.send_feedback(answer.answer_id, next(listed), "good"),
            ["feedback", answer.answer_id, next(listed), "good"],
        )
        outing = self._ours.client.recommend(DOMAIN, group_id=GROUP_ID, ignore_needs=True)
        either = itertools.cycle(entry.item_id for entry in outing.recommendations[:2])
        yield Feature(
            "choose, in place of another choice",
            lambda client: client.choose(outing.answer_id, next(either)),
            ["choose", outing.answer_id, next(either)],
        )
        yield Feature("outcomes", lambda client: client.list_outcomes(), ["outcomes"])
        yield Feature(
            "put an item",
            lambda client: client.put_items(
                DOMAIN, [Item(item_id=f"new{self._random.random()}", description="Pizza")]
            ),
            ["items", "put", DOMAIN, "new", "--description", "Pizza"],
        )
        file = self._ours.folder / "items.csv"
        self._ours.cdgrs("export", "items", file, "--domain", DOMAIN)
        yield Feature(
            f"put {len(self._details):,} items",
            lambda client: client.put_items(DOMAIN, self._details),
            ["import", "items", file, "--domain", DOMAIN],
        )
        yield Feature(
            "put 10,000 ratings",
            lambda client: client.put_ratings(DOMAIN, self._ratings(10_000)),
            [
                "import",
                "ratings",
                self._file("ratings", "user_id item_id rating", self._ratings(10_000)),
                "--domain",
                DOMAIN,
            ],
        )
        yield Feature(
            "merge a user",
            lambda client: client.merge_user(next(self._outsiders), *self._people(1)),
            ["merge-user", next(self._outsiders), *self._people(1)],
        )
        yield Feature(
            "erase a user",
            lambda client: client.erase_user(next(self._outsiders)),
            ["erase-user", next(self._outsiders), "--yes"],
        )
