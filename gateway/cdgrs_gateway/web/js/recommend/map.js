// The places by position, north up, at one scale in both directions. A pin bears its item's rank.

import { byId, fill, html, svg } from "../dom.js";
import { counted, distance } from "../format.js";
import { middleOf, project } from "./projection.js";
import { titleOf } from "./reactions.js";

const SIDE = 360;
const MARGIN = 36;
const SMALLEST_SPAN_KM = 0.2;
const figure = byId("map");
let positions = [];
let clicked;

export const onPinClick = (listener) => (clicked = listener);

export const middleOfMap = () => middleOf(positions);

export function showMap(entries, { near, withinKm } = {}) {
  const placed = entries.map((entry, index) => ({ entry, index })).filter(({ entry }) => entry.item?.position);
  positions = placed.map(({ entry }) => entry.item.position);
  figure.hidden = byId("use-centre").hidden = !placed.length;
  if (!placed.length) return fill(figure);

  const centre = near ?? middleOfMap();
  const points = positions.map((position) => project(position, centre));
  const { toScreen, perKm } = fit([...points, ...surroundings(points, near, withinKm)]);
  const [x, y] = toScreen([0, 0]);
  const step = roundDown(SIDE / 4 / perKm);
  const unplaced = entries.length - placed.length;
  fill(
    figure,
    svg(
      "svg",
      { viewBox: `0 0 ${SIDE} ${SIDE}`, role: "img", "aria-label": `Map of ${counted(placed.length, "place")} in the list` },
      grid(step * perKm),
      near && withinKm > 0 && svg("circle", { class: "reach", cx: x, cy: y, r: withinKm * perKm }),
      near && svg("path", { class: "near", d: `M${x - 7} ${y}h14m-7 -7v14` }),
      svg("text", { class: "legend", x: SIDE - 34, y: 22 }, "N ↑"),
      placed.map((each, place) => pin(each, toScreen(points[place]))).reverse(),
    ),
    html(
      "figcaption",
      { class: "quiet" },
      `A square is ${distance(step)} wide.`,
      near && " Distances are from the cross.",
      unplaced > 0 && ` Not shown: ${counted(unplaced, "item")} without a position.`,
    ),
  );
}

/** Mark the pin of the list's entry at `index`, and draw it over its neighbours. */
export function highlight(index) {
  figure.querySelector(".current")?.classList.remove("current");
  const current = figure.querySelector(`[data-index="${index}"]`);
  current?.classList.add("current");
  current?.parentNode.append(current);
}

/** Keep `near` in view, and its circle too unless that would crowd the pins into the middle. */
function surroundings(points, near, km) {
  if (!near) return [];
  return points.some((point) => Math.hypot(...point) > km / 2) ? [[-km, -km], [km, km]] : [[0, 0]];
}

function fit(points) {
  const [[west, east], [south, north]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  const perKm = (SIDE - 2 * MARGIN) / Math.max(east - west, north - south, SMALLEST_SPAN_KM);
  const toScreen = ([x, y]) => [SIDE / 2 + (x - (west + east) / 2) * perKm, SIDE / 2 - (y - (south + north) / 2) * perKm];
  return { toScreen, perKm };
}

/** The largest of ..., 0.5, 1, 2, 5, 10, ... that is at most `km`. */
function roundDown(km) {
  const power = 10 ** Math.floor(Math.log10(km));
  return power * ([5, 2].find((factor) => factor * power <= km) ?? 1);
}

function grid(step) {
  let lines = "";
  for (let at = (SIDE / 2) % step; at < SIDE; at += step) lines += `M${at} 0V${SIDE}M0 ${at}H${SIDE}`;
  return svg("path", { class: "grid", d: lines });
}

const pin = ({ entry, index }, [x, y]) =>
  svg(
    "g",
    { class: "pin", "data-index": index, transform: `translate(${x} ${y})`, onclick: () => clicked(index) },
    svg("title", {}, titleOf(entry)),
    svg("circle", { r: 11 }),
    svg("text", {}, index + 1),
  );
