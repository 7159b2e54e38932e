// One recommendation: the place, each member's stars, the reasons, and the controls to react to it.

import { html } from "../dom.js";
import { distance, listed, number, percent } from "../format.js";
import { nameOf } from "../profiles.js";
import { reactionControls, titleOf } from "./reactions.js";

const MEMBERS_SHOWN = 8;

export function card(entry, index, { domain, reply, request, earlier }) {
  const { description, tags = [] } = entry.item ?? {};
  const title = `card-${index}`;
  return html(
    "li",
    { class: "card panel", tabindex: -1, "data-item": entry.itemId, "aria-labelledby": title },
    html(
      "header",
      {},
      html("span", { class: "rank" }, index + 1),
      html("h3", { id: title, dir: "auto", title: entry.itemId }, titleOf(entry)),
      earlier && movement(earlier.findIndex(({ itemId }) => itemId === entry.itemId), index),
      facts(entry, request.constraints),
    ),
    vetoes(entry),
    description && html("p", { class: "description quiet", dir: "auto" }, description),
    tags.length > 0 && html("ul", { class: "tags", "aria-label": "Tags" }, tags.map((tag) => html("li", {}, tag))),
    predictions(entry, reply.members.map(({ userId }) => userId), domain),
    entry.reasons.length > 0 && html("ul", { class: "reasons", "aria-label": "Reasons" }, entry.reasons.map(reason)),
    reactionControls(entry, domain),
  );
}

function movement(before, now) {
  if (before === now) return null;
  const [kind, text] = before < 0 ? ["", "new"] : before > now ? ["good", `up ${before - now}`] : ["bad", `down ${now - before}`];
  return html("span", { class: `badge movement ${kind}` }, text);
}

function vetoes({ vetoedByMemberIds = [] }) {
  if (!vetoedByMemberIds.length) return null;
  return html("p", { class: "vetoes notice bad" }, "Marked as a bad pick by ", html("bdi", {}, listed(vetoedByMemberIds.map(nameOf))));
}

function facts({ item, distanceKm, open }, { openAt }) {
  const hours = open === undefined ? "Hours unknown" : open ? "Open" : "Closed";
  return html(
    "p",
    { class: "facts" },
    item?.price !== undefined && html("span", {}, html("span", { class: "quiet" }, "Price "), number(item.price)),
    distanceKm !== undefined && html("span", {}, distance(distanceKm)),
    openAt && html("span", { class: open ? "badge good" : "badge", title: item?.hours ?? "" }, hours),
  );
}

/** A large group shows its first members and the least keen one, and folds the others away. */
function predictions({ predictedRatings, leastKeenMemberId }, memberIds, domain) {
  const row = (userId) =>
    html(
      "li",
      { class: userId === leastKeenMemberId ? "least-keen" : "" },
      html("span", { class: "who" }, html("bdi", {}, nameOf(userId)), userId === leastKeenMemberId && html("em", {}, " least keen")),
      stars(predictedRatings[userId], domain),
    );
  const rows = (userIds) => html("ul", { class: "predictions", "aria-label": "Predicted ratings" }, userIds.map(row));
  const rated = memberIds.filter((userId) => Object.hasOwn(predictedRatings, userId));
  const folded = rated.slice(MEMBERS_SHOWN).filter((userId) => userId !== leastKeenMemberId);
  return [
    rows(rated.filter((userId) => !folded.includes(userId))),
    folded.length > 0 && html("details", {}, html("summary", { "data-control": "others" }, `${folded.length} more`), rows(folded)),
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

/** A plain fact that stands in for a reason explains no share of the score. */
const reason = ({ kind, text, share }) =>
  html("li", {}, html("b", {}, kind === "REASON_KIND_UNEXPLAINED" ? "" : percent(share)), " ", html("span", {}, text));
