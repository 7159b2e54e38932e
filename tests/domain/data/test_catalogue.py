import pickle
from datetime import datetime, timedelta

import numpy as np

from cdgrs.hours import Moment
from cdgrs_domain.data.catalogue import Catalogue, Details

N_ITEMS = 20


def edit(catalogue, versions):
    for n in versions:
        hours = f"PH +{n} days 10:00-18:00"
        details = Details(f"name {n // 2}", tags=(f"tag {n}", "all"), hours=hours, time_zone="Europe/Warsaw")
        catalogue.put(n % N_ITEMS, details, False, False)
        catalogue.count_tags(details.tags)


def test_endless_edits_leave_no_chains_tags_or_hours_behind():
    catalogue = Catalogue()
    catalogue.ids.put([f"{n}" for n in range(N_ITEMS)])
    catalogue.settle()
    edit(catalogue, range(100, 200))
    before = len(pickle.dumps(catalogue))
    edit(catalogue, range(200, 600))
    assert len(pickle.dumps(catalogue)) < 1.05 * before
    assert catalogue.traits().tags.shape[1] <= N_ITEMS + 2
    assert catalogue.chain_of.max() <= N_ITEMS
    assert np.array_equal(catalogue.chain_of[0::2], catalogue.chain_of[1::2])
    assert len(set(catalogue.chain_of)) == N_ITEMS // 2
    assert catalogue.count_tags(["tag 599", "tag 0"])[0].tolist() == [0] * 19 + [1]
    opening = catalogue.hours.opening(np.arange(N_ITEMS), Moment(datetime(2026, 8, 15, 12) + timedelta(599)))
    assert opening[-2:].tolist() == [0, 1]  # 15 August is a holiday, and the 16th is not.
