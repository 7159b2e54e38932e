// Positions on a plane, in the Mercator projection that map tiles use. Longitude 180 is not special.

const EARTH_KM = 6371.0088;
const RADIANS = Math.PI / 180;
const FARTHEST_LATITUDE = 89.9;
const { sin, cos, tan, atan, atan2, sinh, asinh, hypot } = Math;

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

/** [east, north] in radians of the equator, on the turn of the Earth that is nearest to `centre`. */
export function project({ latitude, longitude }, centre) {
  const bounded = Math.max(-FARTHEST_LATITUDE, Math.min(FARTHEST_LATITUDE, latitude));
  return [(centre.longitude + wrapped(longitude - centre.longitude)) * RADIANS, asinh(tan(bounded * RADIANS))];
}

export const unproject = ([east, north]) => ({ latitude: atan(sinh(north)) / RADIANS, longitude: wrapped(east / RADIANS) });

/** The length of a kilometre on the plane, at a projected point. */
export const perKm = ([, north]) => Math.cosh(north) / EARTH_KM;

const wrapped = (degrees) => degrees - 360 * Math.round(degrees / 360);
