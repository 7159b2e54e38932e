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

export function memberTiles({ reply, request, asked }) {
  const shares = sharesOf(reply.members, request.strategy);
  return reply.members.map(({ userId, bases }, place) =>
    html(
      "li",
      { class: "panel" },
      html(
        "p",
        { class: "spread" },
        html("bdi", { title: userId }, nameOf(userId)),
        html("span", { class: "quiet" }, `${percent(shares[place])} of the say`),
      ),
      bar(shares[place]),
      bases.length > 0 &&
        note(
          `From ${listed(
            bases.map((basis) => BASES[basis]),
            Infinity,
          )}`,
        ),
      needsOf(userId, asked).map((need) => needBadge(need, asked)),
    ),
  );
}

/** Under "Most influential member" the weights only pick the member, the first among equals, whose list it is. */
function sharesOf(members, strategy) {
  const weights = members.map(({ weight }) => weight);
  const leader = weights.indexOf(Math.max(...weights));
  return strategy === "STRATEGY_MOST_INFLUENTIAL" ? weights.map((_, place) => Number(place === leader)) : weights;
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
