import numpy as np

from cdgrs_domain.data.item_ids import ItemIds


def test_ranks_follow_the_order_of_ids_however_they_arrive():
    ids, random = ItemIds(), np.random.default_rng(0)
    for count in (1, 200, 3, 60, 1, 0, 500, 49, 2, 7):
        ids.put([str(n) for n in random.integers(0, 5_000, count)])
        ids.settle()
        assert list(ids.sorted_ids) == sorted(ids.ids)
        assert [ids.sorted_ids[rank] for rank in ids.ranks] == ids.ids
