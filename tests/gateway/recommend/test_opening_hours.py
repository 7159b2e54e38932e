import pytest

from cdgrs.client import Item, Position
from tests.gateway.town import ids

BERLIN = {"position": Position(latitude=52.52, longitude=13.405)}


@pytest.mark.parametrize(
    ("hours", "where", "moment", "expected"),
    [
        ("Tu, Fr 10:00-18:00; We-Th 10:00-20:00", {}, "Tuesday 03:00", "closed"),
        ("Tu, Fr 10:00-18:00; We-Th 10:00-20:00", {}, "Tuesday 12:00", "open"),
        ("24/7; 22:00-06:00 off", {}, "Monday 03:00", "closed"),
        ("Mo-Su 18:00-04:00; Sa 01:00-04:00 off", {}, "Saturday 02:00", "closed"),
        ("Fr 18:00-02:00; Sa 12:00-23:00", {}, "Saturday 01:00", "open"),
        ("Mo-Su 10:00-22:00; PH off", BERLIN, "2027-12-25T12:00", "closed"),
        ("Mo-Su 10:00-22:00; PH off", BERLIN, "2027-12-23T12:00", "open"),
        ("Mo-Su 10:00-22:00; PH off", {"time_zone": "Europe/Berlin"}, "2027-12-25T11:00Z", "closed"),
        ("Mo-Su 10:00-22:00; PH off", {}, "2027-12-25T12:00", "unknown"),
        ('Mo-Fr 09:00-17:00 "closed for renovation"', {}, "Friday 12:00", "unknown"),
        ("07:00+", {}, "Monday 23:50", "unknown"),
        ("08:00–17:00", {}, "Monday 12:00", "open"),
        ("Mo - Fr 08:00 - 17:00;", {}, "Saturday 12:00", "closed"),
        ("Fr11:00-24:00", {}, "Friday 23:00", "open"),
    ],
)
def test_only_an_open_place_passes_unless_unknown_ones_are_kept(client, new, hours, where, moment, expected):
    item = new("inn")
    client.put_items("hotels", [Item(item_id=item, hours=hours, **where)])
    answers = [
        client.recommend("hotels", new("asha"), shortlist_item_ids=item, open_at=moment, keep_unknown=keep)
        for keep in (False, True)
    ]
    passing = {"open": [[item], [item]], "unknown": [[], [item]], "closed": [[], []]}
    assert list(map(ids, answers)) == passing[expected]
