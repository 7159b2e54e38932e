import random

import numpy as np
import pytest

from cdgrs_domain.data.chain_index import ChainIndex


def indexed(items):
    index = ChainIndex()
    index.resize(len(items))
    for row, (name, brand) in enumerate(items):
        index.put(row, name, brand)
    return index


def together(index):
    chains = index.chains()
    return (chains[:, None] == chains) & (chains > 0)


@pytest.mark.parametrize(
    ("one", "other", "is_one_chain"),
    [
        (("Burgeria Harbour", "Burgeria"), ("Burgeria Station", "Burgeria"), True),
        (("Burgeria Harbour", "Burgeria"), ("BURGERIA", ""), True),
        (("Burgeria Harbour", "Burgeria"), ("Burgeria - Station", ""), True),
        (("The Grill", "Burgeria"), ("the grill", ""), True),
        (("Tom's", ""), ("Tom’s", ""), True),
        (("", "K-Shop"), ("K Shop Old Town", ""), True),
        (("Burgeria Harbour", ""), ("Burgeria Station", ""), False),
        (("Spar", "Spar"), ("Sparrow Inn", ""), False),
        (("Café", "Burgeria"), ("Café", "Teahouse"), False),
        (("", ""), ("", ""), False),
    ],
)
def test_branches_go_by_brand_or_name_in_either_order(one, other, is_one_chain):
    assert together(indexed([one, other]))[0, 1] == is_one_chain
    assert together(indexed([other, one]))[0, 1] == is_one_chain


def test_the_longest_brand_claims_a_name():
    same = together(indexed([("", "Inn"), ("", "Inn Express"), ("Inn Express Airport", "")]))
    assert same[2].tolist() == [False, True, True]


@pytest.mark.parametrize("seed", range(10))
def test_chains_do_not_depend_on_earlier_writes(seed):
    rng, items = random.Random(seed), [("", "")] * 8
    index = indexed(items)

    def text(most):
        return " ".join(rng.choices("abc", k=rng.randint(0, most)))

    for _ in range(100):
        row = rng.randrange(len(items))
        items[row] = text(3), text(2) * (rng.random() < 0.4)
        index.put(row, *items[row])
        assert np.array_equal(together(index), together(indexed(items[::-1]))[::-1, ::-1])
