// Places by position, north up. A pin bears its place's number, and a press beside the pins sets the starting point.

import { go } from "../address.js";
import { button, fill, html, refill, svg } from "../dom.js";
import { counted, distance } from "../format.js";
import { tileServer } from "../gateway/key.js";
import { positionText } from "../question/values.js";
import { cross, grid, pins, reach, routeLine } from "./drawing.js";
import { frameOf, SIDE } from "./frame.js";
import { middleOf, perKm, project, unproject } from "./projection.js";
import { tiles } from "./tiles.js";

const SMALLEST_SPAN_KM = 0.2;
const [LEAST_ZOOM, MOST_ZOOM] = [-6, 3];

/** `show` takes `entries` with an `item`, the `starts`, a radius `withinKm`, and whether a `route` joins them. */
export function createMap(figure, onPin) {
  function show(scene, zoom = 0) {
    const placed = scene.entries.map((entry, index) => ({ entry, index })).filter(({ entry }) => entry.item?.position);
    figure.hidden = !placed.length && !scene.starts.length;
    if (figure.hidden) return fill(figure);
    const layout = layOut(placed, scene, zoom);
    const zoomBy = (steps) => show(scene, Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, zoom + steps)));
    refill(figure, [canvas(placed, scene, layout, onPin), caption(placed, scene, layout, zoomBy)]);
  }

  function highlight(index) {
    for (const pin of figure.querySelectorAll(".pin")) pin.classList.toggle("current", pin.dataset.index === `${index}`);
  }

  return { show, highlight };
}

/** Return the frame, the places' and starts' points on the screen, a kilometre's length there, and the grid's step. */
function layOut(placed, { starts, withinKm }, zoom) {
  const positions = placed.map(({ entry }) => entry.item.position);
  const centre = middleOf([...positions, ...starts]);
  const [points, origins] = [positions, starts].map((some) => some.map((position) => project(position, centre)));
  const kmOnPlane = perKm(project(centre, centre));
  const surroundings = origins.flatMap((origin) => around(origin, points, withinKm * kmOnPlane));
  const frame = frameOf([...points, ...surroundings], SMALLEST_SPAN_KM * kmOnPlane, zoom);
  const [spots, crosses] = [points, origins].map((some) => some.map(frame.toScreen));
  const km = kmOnPlane * frame.scale;
  return { frame, spots, crosses, km, stepKm: roundDown(SIDE / 4 / km) };
}

function canvas(placed, { withinKm, route }, { frame, spots, crosses, km, stepKm }, onPin) {
  const onclick = ({ target, currentTarget, clientX, clientY }) => {
    if (target.closest(".pin")) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
    go({ near: positionText(unproject(frame.toPlane([x, y]))) });
  };
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${SIDE} ${SIDE}`, role: "img", "aria-label": `Map of ${counted(placed.length, "place")}`, onclick },
    !tileServer() && grid(stepKm * km),
    withinKm > 0 && crosses.map((start) => reach(start, withinKm * km)),
    route && spots.length > 0 && routeLine(crosses, spots),
    crosses.map(cross),
    pins(placed, spots, onPin),
  );
  return html("div", { class: "canvas" }, tileServer() && tiles(tileServer().url, frame), drawing);
}

function caption(placed, { entries, starts, route }, { km, stepKm }, zoomBy) {
  const unplaced = entries.length - placed.length;
  const zoom = (text, label, steps) => button(text, () => zoomBy(steps), { "aria-label": label, "data-control": label });
  return html(
    "figcaption",
    { class: "quiet" },
    html("div", { class: "zoom" }, zoom("−", "Zoom out", -1), zoom("+", "Zoom in", 1)),
    tileServer() ? `The map is ${distance(SIDE / km)} wide.` : `A square is ${distance(stepKm)} wide.`,
    route && " Lines are straight, and not the way to go.",
    starts.length ? " Press on the map to move the cross." : " Press on the map to start from there.",
    unplaced > 0 && ` Not shown: ${counted(unplaced, "item")} without a position.`,
    tileServer() && html("p", { class: "credit" }, `Map: ${tileServer().attribution}`),
  );
}

/** Keep a starting point in view, and its circle too unless that would crowd the pins into the middle. */
function around([x, y], points, radius) {
  const wide = !points.length || points.some(([east, north]) => Math.hypot(east - x, north - y) > radius / 2);
  return radius && wide
    ? [
        [x - radius, y - radius],
        [x + radius, y + radius],
      ]
    : [[x, y]];
}

/** The largest of ..., 0.5, 1, 2, 5, 10, ... that is at most `km`. */
function roundDown(km) {
  const power = 10 ** Math.floor(Math.log10(km));
  return power * ([5, 2].find((factor) => factor * power <= km) ?? 1);
}
