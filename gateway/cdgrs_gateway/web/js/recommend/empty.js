// What to say when there is no list.

import { html } from "../dom.js";
import { number } from "../format.js";

const FILTERS = new Map([
  ["hidden", "hidden or deleted"],
  ["visited", "already rated or visited"],
  ["tags", "with the wrong tags"],
  ["price", "outside the price range"],
  ["distance", "too far away"],
  ["hours", "not open at that time"],
]);

export const removedInAll = (reply) => Object.values(reply.removed).reduce((sum, count) => sum + count, 0);

export const nobodyChosen = () => [
  html("h3", {}, "Who is going?"),
  html("p", {}, "Add one or more people by name or user id, or choose a saved group."),
];

export const emptyDomain = (name) => [
  html("h3", {}, `There is nothing in ${name} yet`),
  html("p", {}, "Import some ratings and, if you have one, a catalogue. Then update the list."),
  html("pre", {}, `cdgrs import ratings ratings.csv --domain ${name}\ncdgrs import items items.csv --domain ${name}`),
  html("p", {}, "To look around a generated city instead, run ", html("code", {}, "cdgrs demo"), "."),
];

export function nothingLeft(reply, request) {
  const removed = Object.entries(reply.removed).filter(([, count]) => count).sort((a, b) => b[1] - a[1]);
  const line = ([filter, count]) => html("li", {}, html("b", {}, number(count)), ` ${FILTERS.get(filter) ?? filter}`);
  const needsMayBind = !request.ignoreNeeds && (reply.removed.tags > 0 || reply.removed.price > 0);
  return [
    html("h3", {}, "Nothing is left to recommend"),
    removed.length > 0 && [
      html("p", {}, "Loosen a condition. These items were removed:"),
      html("ul", { "aria-label": "Removed by filters" }, removed.map(line)),
    ],
    needsMayBind && html("p", { class: "quiet" }, "Budgets and required tags in members' profiles count too."),
  ];
}
