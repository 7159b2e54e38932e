// One recommendation: the place, each member's stars, the reasons, and the controls to react to it.

import { html } from "../dom.js";
import { distance, listed, number, percent, titleOf } from "../format.js";
import { nameOf } from "../people/profiles.js";
import { choiceButton } from "../reactions/choice.js";
import { reactionControls } from "../reactions/controls.js";

const MEMBERS_SHOWN = 4;

export function card(entry, index, { domain, reply, request, earlier, entries }) {
  const { description, tags = [] } = entry.item ?? {};
  const { answerId, itemId } = entry;
  const memberIds = reply.members.map(({ userId }) => userId);
  const title = `card-${index}`;
  return html(
    "li",
    { class: "card panel", tabindex: -1, "data-item": entry.itemId, "aria-labelledby": title },
    html(
      "header",
      {},
      html("span", { class: "rank" }, index + 1),
      html("h3", { id: title, dir: "auto", title: entry.itemId }, titleOf(entry)),
      earlier &&
        movement(
          earlier.findIndex((each) => each.itemId === itemId),
          index,
        ),
      reply.matchCount !== undefined && !entry.matchedWords.length && html("span", { class: "badge" }, "not a match"),
      facts(entry, request.constraints),
    ),
    vetoes(entry),
    description && html("p", { class: "description quiet", dir: "auto" }, description),
    details(entry.item),
    tags.length > 0 &&
      html(
        "ul",
        { class: "tags", "aria-label": "Tags" },
        tags.map((tag) => html("li", {}, tag)),
      ),
    predictions(entry, memberIds, domain),
    reasons(entry),
    reactionControls(
      entry,
      domain,
      answerId && choiceButton("We went here", `to ${titleOf(entry)}`, entries[0].answerId, { answerId, itemId }),
    ),
  );
}

function movement(before, now) {
  if (before === now) return null;
  const [kind, text] =
    before < 0 ? ["", "new"] : before > now ? ["good", `up ${before - now}`] : ["bad", `down ${now - before}`];
  return html("span", { class: `badge movement ${kind}` }, text);
}

function vetoes({ vetoedByMemberIds = [] }) {
  if (!vetoedByMemberIds.length) return null;
  return html(
    "p",
    { class: "vetoes notice bad" },
    "Marked as a bad pick by ",
    html("bdi", {}, listed(vetoedByMemberIds.map(nameOf))),
  );
}

export const priceOf = (item) =>
  item?.price !== undefined && html("span", {}, html("span", { class: "quiet" }, "Price "), number(item.price));

function facts({ item, distanceKm, open }, { openAt }) {
  const hours = open === undefined ? "Hours unknown" : open ? "Open" : "Closed";
  return html(
    "p",
    { class: "facts" },
    priceOf(item),
    distanceKm !== undefined && html("span", {}, distance(distanceKm)),
    openAt && html("span", { class: open ? "badge good" : "badge" }, hours),
  );
}

/** An outside rating counts as unknown without votes, and so does a 0, which is how catalogues write "not rated". */
export function details({ brand, name, hours, rating, ratingCount, ratingScale } = {}) {
  const outOf = ratingScale ? ` of ${number(ratingScale.high)}` : "";
  const parts = [
    brand !== name && brand,
    rating > 0 &&
      ratingCount !== 0 &&
      `Rated ${number(rating, 1)}${outOf} elsewhere${ratingCount ? `, by ${number(ratingCount)}` : ""}`,
    hours && `Hours: ${hours}`,
  ].filter(Boolean);
  return parts.length > 0 && html("p", { class: "details quiet" }, parts.join(" · "));
}

/** A large group shows its first members and the least keen one, and folds the others away. A mere default is left out. */
function predictions({ predictedRatings, leastKeenMemberId, unfoundedMemberIds }, memberIds, domain) {
  const isLowest = predictedRatings[leastKeenMemberId] <= Math.min(...Object.values(predictedRatings));
  const leastKeen = isLowest ? " least keen" : " least keen, by their own standard";
  const row = (userId) =>
    html(
      "li",
      { class: userId === leastKeenMemberId ? "least-keen" : "" },
      html(
        "span",
        { class: "who" },
        html("bdi", {}, nameOf(userId)),
        userId === leastKeenMemberId && html("em", {}, leastKeen),
      ),
      stars(predictedRatings[userId], domain),
    );
  const rows = (userIds) => html("ul", { class: "predictions", "aria-label": "Predicted ratings" }, userIds.map(row));
  const rated = memberIds.filter((userId) => Object.hasOwn(predictedRatings, userId) && !unfoundedMemberIds.includes(userId));
  if (!rated.length) return null;
  const folded = rated.slice(MEMBERS_SHOWN).filter((userId) => userId !== leastKeenMemberId);
  return [
    rows(rated.filter((userId) => !folded.includes(userId))),
    folded.length > 0 && html("details", {}, html("summary", {}, `${folded.length} more`), rows(folded)),
  ];
}

/** Five stars span the scale. They count from 0 unless it starts lower, so that 3 of 1 to 5 fills three. */
function stars(rating, { minRating, maxRating }) {
  const empty = Math.min(minRating, 0);
  return html(
    "span",
    { class: "rating", role: "img", "aria-label": `${rating.toFixed(1)} out of ${maxRating}` },
    html("span", { class: "stars", "--share": (rating - empty) / (maxRating - empty) }),
    rating.toFixed(1),
  );
}

export const reasons = (entry) =>
  entry.reasons.length > 0 && html("ul", { class: "reasons", "aria-label": "Reasons" }, entry.reasons.map(reason));

/** A plain fact that stands in for a reason explains no share of the score. */
const reason = ({ kind, text, share }) =>
  html("li", {}, html("b", {}, kind === "REASON_KIND_UNEXPLAINED" ? "" : percent(share)), " ", html("span", {}, text));
