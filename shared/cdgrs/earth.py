"""The sphere on which every service measures distances."""

EARTH_RADIUS_KM = 6371.0088
