// Why there is no plan, and the presses that loosen it.

import { go } from "../address.js";
import { button, byId, html } from "../dom.js";
import { number, sentence } from "../format.js";
import { removeStop } from "./stops.js";

const LONG_DAY_LEG_KM = { TRAVEL_MODE_WALK: 15, TRAVEL_MODE_CYCLE: 50, TRAVEL_MODE_DRIVE: 150 };

export function obstacle({ reply, request }) {
  const { stop, condition, text } = reply.obstacle;
  const longerLeg = 2 * (request.maxLegKm || LONG_DAY_LEG_KM[request.travelMode]);
  const keepUnknown = ["Keep places with missing details", { keep_unknown: "on" }];
  const [label, changes] =
    {
      budget: ["Lift the budget", { plan_budget: "" }],
      max_leg_km: [`Allow legs of ${number(longerLeg)} km`, { plan_leg: longerLeg }],
      visited: ["Keep places where you have been", { visited: "VISITED_KEEP" }],
      unknown_hours: keepUnknown,
      unknown_price: keepUnknown,
    }[condition] ?? [];
  const offered = (words, action) => button(words, () => (byId("plan-title").focus(), action()));
  return [
    html("h3", {}, "No plan meets every condition"),
    html("p", {}, sentence(text)),
    html(
      "div",
      { class: "buttons" },
      label && offered(label, () => go(changes)),
      request.stops.length > 1 && offered(`Leave out stop ${stop + 1}`, () => removeStop(stop)),
    ),
  ];
}
