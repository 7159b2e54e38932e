// Each member's say in the list, what their scores rest on, and the needs that their profile adds.

import { bar, html } from "../dom.js";
import { listed, number, percent } from "../format.js";
import { nameOf, profileOf } from "../profiles.js";

const BASES = {
  BASIS_OWN_RATINGS: "own ratings",
  BASIS_OTHER_DOMAINS: "other domains",
  BASIS_ITEM_TEXT: "descriptions",
  BASIS_POPULARITY: "popularity",
  BASIS_PROFILE: "profile",
  BASIS_FRIENDS: "friends",
};

export function memberTiles({ reply, request }) {
  return reply.members.map(({ userId, weight, bases }) =>
    html(
      "li",
      { class: "panel" },
      html(
        "p",
        { class: "spread" },
        html("bdi", { title: userId }, nameOf(userId)),
        html("span", { class: "quiet" }, `${percent(weight)} of the say`),
      ),
      bar(weight),
      html("p", { class: "quiet" }, bases.length ? `From ${listed(bases.map((basis) => BASES[basis]))}` : "Unknown"),
      !request.ignoreNeeds && needs(profileOf(userId), reply.domain).map((need) => html("span", { class: "badge" }, need)),
    ),
  );
}

function needs(profile, domain) {
  const { budget, requiredTags = [] } = profile?.domains[domain] ?? {};
  const tags = [...new Set([...(profile?.requiredTags ?? []), ...requiredTags])].map((tag) => `needs ${tag}`);
  return budget === undefined ? tags : [...tags, `pays up to ${number(budget)}`];
}
