// A question as a PlanRequest, and the answer to it.

import { refuse } from "../errors.js";
import { call } from "../gateway/api.js";
import { peopleOf } from "../people/party.js";
import { allDomains } from "../question/domains.js";
import { choice } from "../question/fields.js";
import { amount, minutes, positions } from "../question/values.js";
import { instantOf, OWN_ZONE } from "./clock.js";
import { stopsOf } from "./stops.js";

const LOCAL_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d$/;
const PLAN_SECONDS = 60; // The gateway gives a search 55.
const ITEMS_READ = 100;
const zones = new Map(); // By domain: the zone where its places were last found.

const plan = (request) => call("PlanService/Plan", request, PLAN_SECONDS);

/** Times are typed on the places' clock. In a catalogue that spans zones, a wrong guess means asking again. */
export async function askForPlans(asked) {
  const [{ domain }] = stopsOf(asked);
  const guess = zones.get(domain) ?? (await likelyZone(domain));
  const guessed = planRequest(asked, guess ?? OWN_ZONE);
  const reply = await plan(guessed);
  const found = reply.plans[0]?.stops[0].timeZone || guess;
  zones.set(domain, found);
  const zone = found ?? OWN_ZONE;
  const request = planRequest(asked, zone);
  return {
    start: asked.get("plan_start"),
    zone,
    request,
    reply: request.startTime === guessed.startTime ? reply : await plan(request),
  };
}

/** The zone of some place of the domain. One that does not exist is left for the plan to refuse, at its field. */
async function likelyZone(domain) {
  if (!allDomains().some(({ name }) => name === domain)) return undefined;
  const { items } = await call("ItemService/ListItems", { domain, pageSize: ITEMS_READ });
  const { itemId } = items.find(({ position }) => position) ?? {};
  return (itemId && (await call("ItemService/GetItem", { domain, itemId })).timeZone) || undefined;
}

function planRequest(asked, zone) {
  const start = asked.get("plan_start");
  const instant = (local, field) =>
    LOCAL_TIME.test(local) && Date.parse(local) > 0
      ? instantOf(local, zone)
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
