// The tiles under a map, from the server that the gateway's settings name.

import { html } from "../dom.js";
import { SIDE } from "./frame.js";

const TILE_PIXELS = 256;
const DEEPEST_ZOOM = 19;
const TURN = 2 * Math.PI;

export function tiles(url, { scale, toPlane, toScreen }) {
  const z = Math.max(0, Math.min(DEEPEST_ZOOM, Math.round(Math.log2((TURN * scale) / TILE_PIXELS))));
  const [count, span] = [2 ** z, TURN / 2 ** z];
  const tileAt = ([east, north]) => [Math.floor((east + Math.PI) / span), Math.floor((Math.PI - north) / span)];
  const [[left, top], [right, bottom]] = [
    [0, 0],
    [SIDE, SIDE],
  ].map((corner) => tileAt(toPlane(corner)));
  const images = [];
  for (let y = Math.max(top, 0); y <= Math.min(bottom, count - 1); y++) {
    for (let x = left; x <= right; x++) {
      const [atX, atY] = toScreen([x * span - Math.PI, Math.PI - y * span]);
      const src = url
        .replace("{z}", z)
        .replace("{x}", ((x % count) + count) % count)
        .replace("{y}", y);
      const place = { "--x": atX / SIDE, "--y": atY / SIDE, "--side": (span * scale) / SIDE };
      // Providers ask which site is calling. They get its origin, and nothing of the question.
      images.push(
        html("img", { referrerpolicy: "origin", src, alt: "", ...place, onerror: ({ target }) => target.remove() }),
      );
    }
  }
  return images;
}
