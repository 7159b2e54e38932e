import asyncio
import random

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving import ranking
from cdgrs_domain.serving.filters import Constraints
from tests.domain.domains import describe, domain_of, member, random_ratings


def test_items_that_come_between_members_turns_are_ranked_too(monkeypatch):
    domain = domain_of(random_ratings(random.Random(0), 30, 20))
    members = [member(f"u{n}") for n in range(4)]
    query = ranking.GroupQuery(members, None, 50, "blend", "average", Constraints(), (), False)

    async def with_an_import(steps):
        for turn, step in enumerate(steps):
            if turn:
                describe(domain, {f"new{turn}": Details(f"Inn {turn}")})
            yield step

    monkeypatch.setattr(ranking, "_LARGE_QUERY", 0)
    monkeypatch.setattr(ranking, "paced", with_an_import)
    items = asyncio.run(ranking.rank_in_turns(domain, query)).choice.items.tolist()
    assert domain.catalogue.ids.row("new1") in items
    assert items == ranking.rank(domain, query).choice.items.tolist()
