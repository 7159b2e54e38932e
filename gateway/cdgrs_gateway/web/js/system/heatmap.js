// The correlations as a table: a row for each target domain, and a column for each domain that advises it.

import { html } from "../dom.js";
import { counted } from "../format.js";

export function heatMap(correlations) {
  const domains = [...new Set(correlations.flatMap(({ target, source }) => [target, source]))];
  const find = (target, source) => correlations.find((each) => each.target === target && each.source === source);
  const row = (target) =>
    html("tr", {}, html("th", { scope: "row" }, target), domains.map((source) => cell(find(target, source))));
  return html(
    "table",
    { class: "heat" },
    html("thead", {}, html("tr", {}, html("td", {}), domains.map((name) => html("th", { scope: "col" }, name)))),
    html("tbody", {}, domains.map(row)),
  );
}

function cell(pair) {
  if (!pair) return html("td", {});
  return html(
    "td",
    { "--share": pair.weight, title: `${counted(pair.commonUsers, "user")} with ratings in both` },
    html("b", {}, pair.weight.toFixed(2)),
    " ",
    html("small", {}, pair.correlation.toPrecision(2)),
  );
}
