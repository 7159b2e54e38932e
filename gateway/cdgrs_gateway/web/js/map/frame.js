// The square part of the plane that a map shows, and where its pins stand.

export const SIDE = 360;
export const PIN_RADIUS = 12;
const MARGIN = 36;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const SPOTS_TRIED = 600;

/** Fit projected points, over at least `smallestSpan`, then magnify by 2 ** `zoom`. */
export function frameOf(points, smallestSpan, zoom) {
  const [[west, east], [south, north]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  const scale = (2 ** zoom * (SIDE - 2 * MARGIN)) / Math.max(east - west, north - south, smallestSpan);
  const [midX, midY] = [(west + east) / 2, (south + north) / 2];
  return {
    scale,
    toScreen: ([x, y]) => [SIDE / 2 + (x - midX) * scale, SIDE / 2 - (y - midY) * scale],
    toPlane: ([x, y]) => [midX + (x - SIDE / 2) / scale, midY - (y - SIDE / 2) / scale],
  };
}

/** Give each point in turn the nearest spot, along a spiral, where its pin covers no earlier pin. */
export function spread(points) {
  const spots = [];
  const inside = (spot) => spot.every((value) => value >= PIN_RADIUS && value <= SIDE - PIN_RADIUS);
  const free = ([x, y]) => spots.every(([otherX, otherY]) => Math.hypot(x - otherX, y - otherY) >= 2 * PIN_RADIUS);
  for (const [x, y] of points) {
    const spiral = Array.from({ length: inside([x, y]) ? SPOTS_TRIED : 0 }, (_, step) => {
      const radius = (PIN_RADIUS / 2) * Math.sqrt(step);
      return [x + radius * Math.cos(step * GOLDEN_ANGLE), y + radius * Math.sin(step * GOLDEN_ANGLE)];
    });
    spots.push(spiral.find((spot) => inside(spot) && free(spot)) ?? [x, y]);
  }
  return spots;
}
