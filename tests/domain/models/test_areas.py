import numpy as np
import pytest
from scipy import sparse

from cdgrs.user_context import AREA_WIDTH, AREAS_PER_USER
from cdgrs_domain.data import geography
from cdgrs_domain.data.matrix import build
from cdgrs_domain.models.areas import SPREAD, VISITS, Locations, areas_at, closeness, coarsen, user_areas


def scattered(seed, count):
    """Points around three centres on both sides of the date line."""
    rng = np.random.default_rng(seed)
    centres = np.array([(-17.0, 179.98), (-17.05, -179.97), (-16.8, 179.9)])
    return np.array([geography.point(*centres[n % 3] + rng.normal(0, 0.004, 2)) for n in range(count)])


def moments(areas):
    areas = areas.astype(np.float64)
    centre = np.average(areas[:, :VISITS], axis=0, weights=areas[:, VISITS])
    squares = areas[:, SPREAD] + ((areas[:, :VISITS] - centre) ** 2).sum(axis=1)
    return [areas[:, VISITS].sum(), *centre, np.average(squares, weights=areas[:, VISITS])]


def test_closeness_follows_the_distance_along_the_surface():
    points = scattered(0, 30)
    km = geography.distances_km(points, (-17.0, 179.99))
    visit = areas_at(geography.point(-17.0, 179.99)[None])
    found = closeness(Locations.of(points).coordinates, visit, np.array([4], np.float32))
    assert found[0] == pytest.approx(1 / (1 + (km / 4) ** 2), rel=1e-2)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [1, AREAS_PER_USER, 200])
def test_a_users_areas_keep_the_number_the_centre_and_the_spread_of_their_visits(seed, count):
    points = np.vstack([scattered(seed, count), np.full(3, np.nan)])
    cells = sparse.coo_array(np.ones((1, len(points)), np.float32))
    matrix = build(cells, np.ones(1, np.uint64), np.arange(len(points), dtype=np.int32))
    known, stranger = user_areas(matrix, np.array([0, -1]), points)
    assert moments(known.reshape(-1, AREA_WIDTH)) == pytest.approx(moments(areas_at(points)), abs=0.05)
    assert known.reshape(-1, AREA_WIDTH)[:, SPREAD].max() < 1
    assert not stranger.any()


@pytest.mark.parametrize("seed", range(5))
def test_coarse_areas_keep_the_same_whatever_the_order(seed):
    areas = areas_at(scattered(seed, 500))
    coarse = coarsen(areas, 20)
    assert len(coarse) <= 20
    assert moments(coarse) == pytest.approx(moments(areas), abs=0.05)
    assert coarsen(areas[::-1], 20) == pytest.approx(coarse)
