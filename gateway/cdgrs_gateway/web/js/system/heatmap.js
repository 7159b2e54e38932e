// The correlations as a table: a row for each target domain, and a column for each source domain.

import { html } from "../dom.js";
import { counted } from "../format.js";

export function heatMap(correlations) {
  const domains = [...new Set(correlations.flatMap(({ target, source }) => [target, source]))];
  const find = (target, source) => correlations.find((each) => each.target === target && each.source === source);
  const largest = Math.max(...correlations.map((each) => each.correlation));
  const row = (target) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, target),
      domains.map((source) => cell(find(target, source), largest)),
    );
  return html(
    "table",
    { class: "heat" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        html("td", {}),
        domains.map((name) => html("th", { scope: "col" }, name)),
      ),
    ),
    html("tbody", {}, domains.map(row)),
  );
}

function cell(pair, largest) {
  if (!pair) return html("td", {});
  return html(
    "td",
    { "--share": pair.correlation / largest || 0, title: `${counted(pair.commonUsers, "user")} with ratings in both` },
    html("b", {}, pair.correlation.toPrecision(2)),
    " ",
    html("small", { class: "weight" }, pair.weight.toFixed(2)),
  );
}
