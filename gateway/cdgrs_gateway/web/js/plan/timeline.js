// One plan from start to end: each leg, each visit, and whose best stop it is.

import { html, note } from "../dom.js";
import { distance, duration, listed, number, titleOf } from "../format.js";
import { nameOf } from "../people/profiles.js";
import { details, priceOf, reasons } from "../recommend/card.js";
import { onClock } from "./clock.js";

const MODES = { TRAVEL_MODE_WALK: "on foot", TRAVEL_MODE_CYCLE: "by bicycle", TRAVEL_MODE_DRIVE: "by car" };

export function summary({ stops, distanceKm, travelMinutes, waitMinutes, cost }, zone) {
  const unpriced = stops.some(({ item }) => item?.price === undefined);
  return [
    `${time(stops[0].arriveTime, zone)} to ${time(stops.at(-1).leaveTime, zone)}`,
    `${distance(distanceKm)} in straight lines`,
    `about ${duration(travelMinutes)} on the way`,
    waitMinutes > 0 && `${duration(waitMinutes)} to spare`,
    cost !== undefined && `${unpriced ? "known prices" : "prices"} add up to ${number(cost)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export const timeline = (plan, { request, zone }) =>
  plan.stops.map((stop, index) => {
    const fans = plan.members.length > 1 ? plan.members.filter(({ bestStop }) => bestStop === index) : [];
    return html("li", {}, leg(stop, request.travelMode), visit(stop, index, fans, stop.timeZone || zone));
  });

const time = (instant, zone) => onClock(instant, zone).slice(-5);

function leg({ distanceKm, travelMinutes, waitMinutes }, mode) {
  const parts = [
    travelMinutes > 0 && `${distance(distanceKm)}, about ${duration(travelMinutes)} ${MODES[mode]}`,
    waitMinutes > 0 && `${duration(waitMinutes)} to spare`,
  ].filter(Boolean);
  return html("p", { class: "leg quiet" }, parts.join(" · "));
}

function visit(stop, index, fans, zone) {
  const { item, open, arriveTime, leaveTime } = stop;
  return html(
    "div",
    { class: "card panel", tabindex: -1, "data-item": stop.itemId },
    html(
      "header",
      {},
      html("span", { class: "rank" }, index + 1),
      html("b", { class: "times" }, `${time(arriveTime, zone)}–${time(leaveTime, zone)}`),
      html("h3", { dir: "auto" }, titleOf(stop)),
      html(
        "p",
        { class: "facts" },
        priceOf(item),
        arriveTime !== leaveTime && html("span", { class: open ? "badge good" : "badge" }, open ? "Open" : "Hours unknown"),
      ),
    ),
    note([stop.domain, ...(item?.tags ?? [])].join(" · ")),
    details(item),
    reasons(stop),
    fans.length > 0 && html("p", {}, `The best stop for ${listed(fans.map(({ userId }) => nameOf(userId)))}`),
  );
}
