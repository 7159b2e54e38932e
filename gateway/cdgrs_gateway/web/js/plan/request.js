// A question as a PlanRequest, and the answer to it.

import { refuse } from "../errors.js";
import { call } from "../gateway/api.js";
import { peopleOf } from "../people/party.js";
import { choice } from "../question/fields.js";
import { amount, minutes, positions } from "../question/values.js";
import { instantOf, OWN_ZONE } from "./clock.js";
import { stopsOf } from "./stops.js";

const LOCAL_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d$/;
const PLAN_SECONDS = 60; // The gateway gives a search 55.
let learntZone;

const plan = (request) => call("PlanService/Plan", request, PLAN_SECONDS);

/** Times are typed on the places' clock. Only a plan tells their zone, so a wrong guess means asking again. */
export async function askForPlans(asked) {
  const request = planRequest(asked);
  const reply = await plan(request);
  const { plans } = reply.plans.length || learntZone ? reply : await plan(anyPlace(request));
  learntZone = plans[0]?.stops[0].timeZone || learntZone;
  const corrected = planRequest(asked);
  return {
    start: asked.get("plan_start"),
    zone: learntZone ?? OWN_ZONE,
    request: corrected,
    reply: corrected.startTime === request.startTime ? reply : await plan(corrected),
  };
}

function planRequest(asked) {
  const start = asked.get("plan_start");
  const instant = (local, field) =>
    LOCAL_TIME.test(local) && Date.parse(local) > 0
      ? instantOf(local, learntZone ?? OWN_ZONE)
      : refuse(field, "must be a whole date and time");
  return {
    ...peopleOf(asked),
    startTime: instant(start, "start_time"),
    stops: stopsOf(asked).map((stop, place) => ({
      domain: stop.domain,
      minutes: minutes(stop.minutes || "none", `stops[${place}].minutes`),
      search: stop.search.trim(),
      earliestTime: stop.earliest ? instant(start.slice(0, 11) + stop.earliest, `stops[${place}].earliest_time`) : undefined,
    })),
    startPoints: positions(asked.get("near"), "near"),
    travelMode: choice(asked, "plan_mode"),
    maxLegKm: amount(asked.get("plan_leg"), "max_leg_km"),
    budget: amount(asked.get("plan_budget"), "budget"),
    visited: choice(asked, "visited"),
    keepUnknown: asked.has("keep_unknown"),
    ignoreNeeds: asked.has("ignore_needs"),
    ignoreTurns: asked.has("ignore_turns"),
    label: "page",
  };
}

const anyPlace = ({ stops, groupId, memberIds, startTime, startPoints }) => ({
  groupId,
  memberIds,
  startTime,
  startPoints,
  stops: [{ domain: stops[0].domain, minutes: 1 }],
  travelMode: "TRAVEL_MODE_DRIVE",
  visited: "VISITED_KEEP",
  keepUnknown: true,
  ignoreNeeds: true,
  maxPlans: 1,
  label: "page-time-zone",
});
