// What really empties a list. The counts in `removed` depend on the filters' order, so this asks the question
// again with conditions loosened, and offers only what brings places back.

import { changed } from "../address.js";
import { listed } from "../format.js";
import { call } from "../gateway/api.js";
import { nameOf } from "../people/profiles.js";
import { needsIn, recommendRequest } from "./request.js";

export const MOST_COUNTED = 100;

// The name in the address, the condition in words, and the names that go with it.
const CONDITIONS = [
  ["open_minutes", (minutes) => `Staying open for ${minutes} minutes`],
  ["open_at", (time) => `Open at ${time}`, "open_minutes"],
  ["within_km", (km) => `Within ${km} km`],
  ["max_price", (price) => `A price of at most ${price}`],
  ["min_price", (price) => `A price of at least ${price}`],
  ["any_tags", (tags) => `Any of the tags ${tags}`],
  ["all_tags", (tags) => `All of the tags ${tags}`],
  ["no_tags", (tags) => `None of the tags ${tags}`],
];

/** Return ways out, each with its `steps`, the `asked` question that it leads to, and the `count` of places. */
export async function waysOut(asked) {
  const steps = [...ownSteps(asked), ...needSteps(asked)];
  const singles = (
    await tried(
      asked,
      steps.map((step) => [step]),
    )
  ).filter(({ count }) => count);
  if (singles.length || !steps.length) return singles;

  // No one step is enough. Take them all, then put back each that can be spared, people's needs first.
  let [way] = await tried(asked, [steps]);
  for (const step of way.count ? steps.toReversed() : []) {
    const [smaller] = await tried(asked, [way.steps.filter((other) => other !== step)]);
    if (smaller.count) way = smaller;
  }
  return way.count ? [way] : [];
}

function ownSteps(asked) {
  const step = (text, changes) => ({ text, take: (from) => changed(from, changes) });
  return [
    ...CONDITIONS.filter(([name]) => asked.has(name)).map(([name, describe, companion = name]) =>
      step(describe(asked.get(name)), { [name]: "", [companion]: "" }),
    ),
    !asked.has("keep_unknown") && step("Only places whose price, position or hours are known", { keep_unknown: "on" }),
    asked.get("visited") !== "VISITED_KEEP" && step("Only places where you have not been", { visited: "VISITED_KEEP" }),
  ].filter(Boolean);
}

/** A need that several members have binds until it is lifted for all of them. */
function needSteps(asked) {
  const binding = needsIn(asked).filter((need) => !need.lifted);
  return [...Map.groupBy(binding, (need) => need.text.toLowerCase()).values()].map((needs) => ({
    text: `${listed(needs.map(({ userId }) => nameOf(userId)))}${needs.length > 1 ? ": each" : ""} ${needs[0].text}`,
    personal: true,
    take: (from) => changed(from, { lift: [...from.getAll("lift"), ...needs.map(({ id }) => id)] }),
  }));
}

async function tried(asked, stepLists) {
  if (!stepLists.length) return [];
  const ways = stepLists.map((steps) => ({ steps, asked: steps.reduce((from, step) => step.take(from), asked) }));
  const requests = ways.map((way) => ({ ...recommendRequest(way.asked), brief: true, pageSize: MOST_COUNTED }));
  const { responses } = await call("RecommendationService/BatchRecommend", { requests });
  return ways.map((way, place) => ({ ...way, count: responses[place].recommendations.length }));
}
