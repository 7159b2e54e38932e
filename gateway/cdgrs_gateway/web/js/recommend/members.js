// Each member's say in the list, what their scores rest on, and the needs that their profile adds.

import { go, question } from "../address.js";
import { bar, button, html, note } from "../dom.js";
import { listed, percent } from "../format.js";
import { needsOf } from "../people/needs.js";
import { nameOf } from "../people/profiles.js";

const BASES = {
  BASIS_OWN_RATINGS: "own ratings",
  BASIS_OTHER_DOMAINS: "other domains",
  BASIS_ITEM_TEXT: "descriptions",
  BASIS_POPULARITY: "popularity",
  BASIS_PROFILE: "profile",
  BASIS_FRIENDS: "friends",
  BASIS_OUTSIDE_RATINGS: "outside ratings",
};

export function memberTiles({ reply, asked }) {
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
      note(`From ${listed(bases.map((basis) => BASES[basis]), Infinity) || "the catalogue alone"}`),
      needsOf(userId, asked).map((need) => needBadge(need, asked)),
    ),
  );
}

function needBadge({ id, text, lifted }, asked) {
  if (!lifted) return html("span", { class: "badge" }, text);
  const restore = () =>
    go({
      lift: question()
        .getAll("lift")
        .filter((other) => other !== id),
    });
  return [
    html("span", { class: "badge bad" }, `${text}: lifted`),
    !asked.has("ignore_needs") && button("Restore", restore, { class: "link" }),
  ];
}
