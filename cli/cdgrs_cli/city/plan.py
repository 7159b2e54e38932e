"""The city's map: a centre, and quarters around it."""

import numpy as np

CENTRE = (28.6315, 77.2167)
TIME_ZONE = "Asia/Kolkata"

# Kilometres north and east of the centre.
QUARTERS = {
    "Old Town": (0.0, 0.0),
    "Clock Square": (1.2, 0.9),
    "Riverside": (0.5, 3.6),
    "Station Road": (-1.4, -1.0),
    "North Ridge": (5.5, -1.5),
    "Mill Fields": (-2.0, -5.5),
    "Lakeside": (-6.5, 1.5),
    "University": (4.0, 4.5),
}
SPREAD_KM = 1.1
KM_PER_DEGREE = 111.2


def scatter(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a quarter's index and a (latitude, longitude) row for each of `count` addresses."""
    quarters = rng.integers(len(QUARTERS), size=count)
    km = np.array(list(QUARTERS.values()))[quarters] + rng.normal(0, SPREAD_KM, (count, 2))
    km_per_degree = KM_PER_DEGREE * np.array([1, np.cos(np.radians(CENTRE[0]))])
    return quarters, (CENTRE + km / km_per_degree).round(5)
