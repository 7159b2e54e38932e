// What is drawn on a map. Everything here is in the screen's units.

import { svg } from "../dom.js";
import { titleOf } from "../format.js";
import { PIN_RADIUS, SIDE, spread } from "./frame.js";

export function grid(step) {
  let lines = "";
  for (let at = (SIDE / 2) % step; at < SIDE; at += step) lines += `M${at} 0V${SIDE}M0 ${at}H${SIDE}`;
  return svg("path", { class: "grid", d: lines });
}

export const reach = ([cx, cy], r) => svg("circle", { class: "reach", cx, cy, r });

export const cross = ([x, y]) => svg("path", { class: "near", d: `M${x - 9} ${y}h18m-9 -9v18` });

export function routeLine(starts, spots) {
  const firstLegs = starts.map((start) => `M${start}L${spots[0]}`).join("");
  return svg("path", { class: "route", d: `${firstLegs}M${spots.join("L")}` });
}

/** A pin that has to stand aside is joined to its place by a line. */
export function pins(placed, spots, onPin) {
  const moved = spread(spots);
  const pin = ({ entry, index }, place) =>
    svg(
      "g",
      { class: "pin", "data-index": index, transform: `translate(${moved[place]})`, onclick: () => onPin(index) },
      svg("title", {}, titleOf(entry)),
      svg("circle", { r: PIN_RADIUS - 1 }),
      svg("text", {}, index + 1),
    );
  const leaders = spots.map((spot, place) => svg("path", { class: "leader", d: `M${spot}L${moved[place]}` }));
  return [leaders, placed.map(pin)];
}
