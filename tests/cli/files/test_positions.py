import json

import pytest

from cdgrs.errors import CdgrsError

SQUARE = [[[13, 52], [14, 52], [14, 53], [13, 53], [13, 52]]]


@pytest.fixture
def positions(saved, read_items):
    def read(header, *cells, **options):
        path = saved("\n".join(json.dumps({"id": "a", header: cell}) for cell in cells))
        found = read_items(path, **options)
        return [
            (i.position.latitude, i.position.longitude) if i.HasField("position") else None for i in found
        ]

    return read


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("position", "52.5, 13.5"),
        ("position", "52,5; 13,5"),
        ("latlng", [52.5, 13.5]),
        ("lon_lat", "13.5 52.5"),
        ("Coordinates (lon, lat)", "13.5,52.5"),
        ("coordinates", {"longitude": 13.5, "latitude": 52.5}),
        ("coordinates", "{'lng': 13.5, 'lat': 52.5}"),
        ("location", {"lat": 52.5, "lon": 13.5}),
        ("position", {"type": "Point", "coordinates": [13.5, 52.5, 34]}),
        ("geometry", {"type": "Polygon", "coordinates": SQUARE}),
        ("WKT", "POINT (13.5 52.5)"),
    ],
)
def test_a_cell_or_header_that_tells_the_order_is_believed(positions, header, cell):
    assert positions(header, cell) == [(52.5, 13.5)]


@pytest.mark.parametrize(
    ("header", "cell"),
    [("coordinates", [13.4, 52.5]), ("coordinates", "13.4,52.5"), ("position", [13.4, 52.5])],
)
def test_a_pair_in_either_order_is_settled_by_its_column_or_an_option(positions, header, cell):
    with pytest.raises(CdgrsError, match="--coordinates lonlat"):
        positions(header, cell, skip_bad=True)
    assert positions(header, cell, coordinates="lonlat") == [(52.5, 13.4)]
    assert positions(header, cell, coordinates="latlon") == [(13.4, 52.5)]
    assert positions(header, cell, [139.7, 35.7])[0] == (52.5, 13.4)


def test_zero_zero_is_unknown_but_the_equator_is_not(positions, saved, read_items):
    assert positions("coordinates", [0, 0], "0.0, 0.0", [], None, "POINT (0 0)") == [None] * 5
    found = read_items(saved("id,lat,lon\na,0,0.0\nb,0,32.5\n"))
    assert [item.HasField("position") for item in found] == [False, True]
