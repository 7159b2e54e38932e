// Members' hard needs in a domain. A question may lift single ones, which it lists under `lift`.

import { number } from "../format.js";
import { profileOf } from "./profiles.js";

/** Each need has a `tag` or a `budget`, its `text`, and the `id` under which a question lifts it. */
export function needsOf(userId, asked) {
  const profile = profileOf(userId);
  const domain = asked.get("domain");
  const { budget, requiredTags = [] } = profile?.domains[domain] ?? {};
  const tags = [...new Set([...(profile?.requiredTags ?? []), ...requiredTags])];
  return [
    ...tags.map((tag) => ({ tag, text: `needs ${tag}`, id: `${userId}/${tag}` })),
    ...(budget === undefined ? [] : [{ budget, text: `pays up to ${number(budget)}`, id: `${userId}/${domain}/budget` }]),
  ].map((need) => ({ ...need, userId, lifted: asked.has("ignore_needs") || asked.getAll("lift").includes(need.id) }));
}

/** The gateway lifts all needs or none. To lift some, a request states the others as its own conditions. */
export function withNeeds(request, needs) {
  if (!needs.some((need) => need.lifted)) return request;
  const kept = needs.filter((need) => !need.lifted);
  const { allTags = [], minPrice, maxPrice } = request.constraints;
  const budgets = [maxPrice, ...kept.map((need) => need.budget)].filter((budget) => budget !== undefined);
  if (budgets.some((budget) => budget < minPrice)) return request; // It would be refused, and finds nothing either way.
  const constraints = {
    ...request.constraints,
    allTags: [...new Set([...allTags, ...kept.flatMap((need) => need.tag ?? [])])],
    maxPrice: budgets.length ? Math.min(...budgets) : undefined,
  };
  return { ...request, ignoreNeeds: true, constraints };
}
