// Positions on a plane. Nothing here compares longitudes, so longitude 180 and the poles are not special.

const EARTH_KM = 6371.0088;
const RADIANS = Math.PI / 180;
const { sin, cos, atan2, hypot } = Math;

/** The direction of the mean of the positions' unit vectors. */
export function middleOf(positions) {
  let [x, y, z] = [0, 0, 0];
  for (const { latitude, longitude } of positions) {
    x += cos(latitude * RADIANS) * cos(longitude * RADIANS);
    y += cos(latitude * RADIANS) * sin(longitude * RADIANS);
    z += sin(latitude * RADIANS);
  }
  return { latitude: atan2(z, hypot(x, y)) / RADIANS, longitude: atan2(y, x) / RADIANS };
}

/** Kilometres [east, north] in the azimuthal equidistant projection: true distance and bearing from `centre`. */
export function project(position, centre) {
  const [from, to] = [centre.latitude * RADIANS, position.latitude * RADIANS];
  const turn = (position.longitude - centre.longitude) * RADIANS;
  const east = cos(to) * sin(turn);
  const north = cos(from) * sin(to) - sin(from) * cos(to) * cos(turn);
  const up = sin(from) * sin(to) + cos(from) * cos(to) * cos(turn);
  const [km, bearing] = [EARTH_KM * atan2(hypot(east, north), up), atan2(east, north)];
  return [km * sin(bearing), km * cos(bearing)];
}
