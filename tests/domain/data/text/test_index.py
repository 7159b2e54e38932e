"""The text index under writes, against one that is built afresh and against brute force."""

import gc
import random
import tracemalloc

import pytest
from rapidfuzz.distance import OSA

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.text.index import TextIndex
from cdgrs_domain.data.text.postings import Postings

LETTERS = "abcé拉面ラ "


def text(rng, letters=LETTERS, most=8):
    return "".join(rng.choices(letters, k=rng.randint(1, most)))


def contents(index):
    return [
        {
            term: postings.numbers([term]).tolist()
            for first in "abce拉面ラ"
            for term in postings.starting(first)
        }
        for postings in (index.names, index.words)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_any_series_of_writes_leaves_what_a_fresh_load_would(seed):
    rng, items = random.Random(seed), {}
    index = TextIndex(items)
    steps = index.catching_up()
    for _ in range(400):
        row = rng.randrange(20)
        new = rng.choice([None, *[Details(text(rng), text(rng), (text(rng),), brand=text(rng))] * 4])
        old, items[row] = items.get(row), new
        index.note(row, old)
        if rng.random() < 0.3:  # A reader who gives up, and another who starts.
            steps = index.catching_up()
        if rng.random() < 0.6:
            next(steps, None)
    index.catch_up()
    fresh = TextIndex(items)
    for row in items:
        fresh.note(row, None)
    fresh.catch_up()
    assert contents(index) == contents(fresh)
    assert len(index.words) == len(contents(fresh)[1]) > 0


@pytest.mark.parametrize("seed", range(5))
def test_the_terms_near_a_text_are_all_those_one_typo_away(seed):
    rng, postings = random.Random(seed), Postings()
    terms = {text(rng, "abcд", 5) for _ in range(300)}
    postings.add(terms, 0)
    for typed in (text(rng, "abcдx", 6) for _ in range(200)):
        assert postings.near(typed) == {term for term in terms if OSA.distance(term, typed) == 1}


def test_memory_levels_off_under_endless_edits():
    items = {}
    index = TextIndex(items)

    def held_after(edits):
        for edit in edits:
            old, items[edit % 50] = items.get(edit % 50), Details(f"name{edit}", f"word{edit} common")
            index.note(edit % 50, old)
            index.catch_up()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(range(1_000, 2_000)), held_after(range(2_000, 7_000))
    finally:
        tracemalloc.stop()
    assert late - early < 20_000  # 5,000 forgotten names and words would take a megabyte.
