// Which services answer, and how much each holds.

import { byId, fill, html, say, table } from "../dom.js";
import { listed, moment, number } from "../format.js";

const COUNTS = ["users", "items", "ratings", "visits"];
let lastHeard;

/** Without the gateway nothing is known, so nothing that was true before stays on the screen. */
export function showSilence() {
  say(
    byId("health"),
    `The state of the services is unknown.${lastHeard ? ` It was last read on ${moment(lastHeard)}.` : ""}`,
  );
  byId("system-state").hidden = true;
}

export function showHealth(status) {
  const { domains, unreachable } = status;
  [lastHeard, byId("system-state").hidden] = [Date.now(), false];
  const answering = unreachable.length ? `Not answering: ${listed(unreachable)}.` : "Every service is answering.";
  const restoring = status.unfinishedRestore ? " A restore is running or was interrupted, so these counts are partial." : "";
  const full = status.redisFull?.length ? ` Redis is full for ${listed(status.redisFull)}, so writes are refused.` : "";
  say(byId("health"), answering + restoring + full);

  const down = domains.filter(({ serving }) => !serving).map(({ name }) => name);
  const sum = (count) => [
    number(domains.reduce((total, domain) => total + domain[count], 0)),
    down.length > 0 && html("small", {}, ` without ${listed(down)}`),
  ];
  const totals = [
    ["Ratings", sum("ratings")],
    ["Items", sum("items")],
    ["Visits", sum("visits")],
    ["Profiles", number(status.profiles)],
    ["Saved groups", number(status.groups)],
    ...(status.pendingErasures ? [["Erasures waiting", number(status.pendingErasures)]] : []),
  ];
  const tile = ([name, total]) => html("div", { class: "panel" }, html("dt", {}, name), html("dd", {}, total));
  fill(byId("totals"), totals.map(tile));

  const others = ["aggregator", "redis"].map((name) => row(name, unreachable.includes(name) ? "down" : "up"));
  fill(byId("services"), table(["service", "state", ...COUNTS, "scale"], [domains.map(domainRow), others]));
}

function domainRow(domain) {
  if (!domain.serving) return row(domain.name, "down");
  const cells = [...COUNTS.map((count) => number(domain[count])), `${domain.minRating} to ${domain.maxRating}`];
  return row(domain.name, domain.stale ? "stale" : "up", cells);
}

function row(name, state, cells) {
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, name),
    html("td", {}, html("span", { class: state === "up" ? "badge good" : "badge bad" }, state)),
    cells?.map((cell) => html("td", {}, cell)) ?? html("td", { colspan: COUNTS.length + 1 }),
  );
}
