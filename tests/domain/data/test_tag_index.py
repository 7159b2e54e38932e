import random

import pytest

from cdgrs_domain.data.tag_index import TagIndex, in_table_order


@pytest.mark.parametrize(
    ("stored", "typed", "matches"),
    [
        ("gluten free", "Gluten-Free", True),
        ("gluten free", "gluten_free", True),
        ("wifi", "Wi\N{NON-BREAKING HYPHEN}Fi", True),
        ("4 star", "4-star", True),
        ("crème brûlée", "creme-brulee", True),
        ("bò kho", "bơ-kho", False),
        ("1-2", "12", False),
        ("-18", "18", False),
    ],
)
def test_it_does_not_matter_how_a_tags_words_are_joined(stored, typed, matches):
    index = TagIndex()
    index.replace(0, (), (stored,))
    assert index.count([typed], 1)[0].tolist() == [matches]


@pytest.mark.parametrize("seed", range(5))
def test_after_any_edits_a_rows_columns_are_its_tags_in_order(seed):
    rng, index, tags_of = random.Random(seed), TagIndex(), {}
    for _ in range(60):
        row, tags = (
            rng.randrange(8),
            tuple(rng.choices(["Tea", "tea", "bò", "bơ", "rice"], k=rng.randrange(4))),
        )
        index.replace(row, tags_of.get(row, ()), tags)
        tags_of[row] = tags
        table, column_of = index.table(10), {}
        for item in range(10):
            columns = table.indices[table.indptr[item] : table.indptr[item + 1]]
            for tag, column in zip(in_table_order(tags_of.get(item, ())), columns, strict=True):
                assert column_of.setdefault(tag.lower(), column) == column
        assert len(set(column_of.values())) == len(column_of)
