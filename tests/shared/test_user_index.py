import asyncio
import random

import pytest

from cdgrs.tags import plain_tag
from cdgrs.user_index import UserIndex, UserSearch


def best(index, text, limit=10):
    return asyncio.run(index.best(UserSearch(text), limit))


@pytest.mark.parametrize("seed", range(5))
def test_the_index_gives_what_ranking_everyone_gives_through_any_changes(seed):
    rng, index, names = random.Random(seed), UserIndex(), {}

    def text(longest):
        return "".join(rng.choices("aAáb1 \n", k=rng.randint(1, longest)))

    for _ in range(20):
        for _ in range(200):
            user_id = text(5).replace("\n", "-")
            if rng.random() < 0.3:
                index.remove(user_id)
                names.pop(user_id, None)
            else:
                names[user_id] = rng.choice(["", text(8)])
                index.put(user_id, names[user_id])
        asked, limit = text(4), rng.choice([1, 3, 50])
        search, words = UserSearch(asked), plain_tag(asked).split()
        matches = sorted(
            search.match(user_id, name)
            for user_id, name in names.items()
            if words and all(word in plain_tag(f"{user_id} {name}") for word in words)
        )
        assert best(index, asked, limit) == [match.user_id for match in matches[:limit]]


def test_a_whole_name_comes_before_a_start_a_later_word_and_a_part():
    index = UserIndex()
    for user_id, name in enumerate(["Natasha", "Ben Ashby", "Asha", "Ash", "Ben"]):
        index.put(str(user_id), name)
    assert best(index, "ash") == ["3", "2", "1", "0"]
    assert best(index, "ashby be") == ["1"]
    assert best(index, ".*") == best(index, "  ") == []
