from dataclasses import dataclass

import numpy as np
import pytest

from cdgrs.storage.packing import pack, unpack


@dataclass
class Leaf:
    values: np.ndarray
    weight: float


@dataclass
class Tree:
    leaves: list[Leaf]
    named: dict[str, Leaf]
    spare: Leaf | None


def test_nested_dataclasses_of_arrays_come_back_as_they_were():
    leaf = Leaf(np.arange(6, dtype=np.uint64).reshape(2, 3), np.float32(0.5))
    tree = unpack(Tree, pack(Tree([leaf], {"é": leaf}, None)))
    assert tree.spare is None
    for copy in (*tree.leaves, tree.named["é"]):
        np.testing.assert_array_equal(copy.values, leaf.values, strict=True)
        assert copy.weight == 0.5


def test_an_array_that_would_need_pickle_is_refused():
    with pytest.raises(ValueError, match="pickle"):
        pack(Leaf(np.array([object()]), 1))
