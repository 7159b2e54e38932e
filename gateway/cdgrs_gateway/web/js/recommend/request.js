// A question as a RecommendRequest.

import { needsOf, withNeeds } from "../people/needs.js";
import { memberIds, peopleOf } from "../people/party.js";
import { choice } from "../question/fields.js";
import { amount, minutes, positions, tags } from "../question/values.js";

export const needsIn = (asked) => memberIds(asked).flatMap((userId) => needsOf(userId, asked));

export function recommendRequest(asked) {
  const read = (reader, name) => reader(asked.get(name), name);
  const [near, ...nearAll] = read(positions, "near");
  const request = {
    domain: asked.get("domain"),
    ...peopleOf(asked),
    search: asked.get("search") ?? undefined,
    model: choice(asked, "model"),
    strategy: choice(asked, "strategy"),
    variety: Number(choice(asked, "variety")),
    targetDomainOnly: asked.has("target_domain_only"),
    ignoreNeeds: asked.has("ignore_needs"),
    ignoreTurns: asked.has("ignore_turns"),
    label: "page",
    constraints: {
      near,
      nearAll,
      nearHomes: asked.has("near_homes"),
      withinKm: read(amount, "within_km"),
      minPrice: read(amount, "min_price"),
      maxPrice: read(amount, "max_price"),
      openAt: asked.get("open_at") ?? undefined,
      openMinutes: read(minutes, "open_minutes"),
      anyTags: read(tags, "any_tags"),
      allTags: read(tags, "all_tags"),
      noTags: read(tags, "no_tags"),
      visited: choice(asked, "visited"),
      keepUnknown: asked.has("keep_unknown"),
    },
  };
  return withNeeds(request, needsIn(asked));
}
