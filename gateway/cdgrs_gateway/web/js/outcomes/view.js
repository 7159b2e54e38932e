// How answers have fared: how often a group chose from one, how far down, and what its members said.

import { go, question } from "../address.js";
import { byId, fill, html, note, table } from "../dom.js";
import { loader } from "../errors.js";
import { number, percent } from "../format.js";
import { callForAll } from "../gateway/api.js";
import { form } from "../question/fields.js";

const select = byId("outcomes-by");
const load = loader(byId("outcomes-error"));

/** A model or a strategy by the name that the question's form gives it. */
const optionText = (name, value) =>
  [...form.elements[name].options].find((option) => option.value === value)?.text ?? "None";

const ROW_NAMES = {
  label: ({ label }) => label || "No label",
  model: ({ model }) => optionText("model", model),
  strategy: ({ strategy }) => optionText("strategy", strategy),
  day: ({ day }) => day,
};

const COLUMNS = {
  Answers: (row) => number(Number(row.answerCount)),
  "With a choice": (row) => measure(row.choiceShare, percent),
  "Rank chosen": (row) => measure(row.meanRank, (rank) => number(rank, 1)),
  Good: (row) => number(Number(row.goodCount)),
  Bad: (row) => number(Number(row.badCount)),
  "Share good": (row) => measure(row.goodShare, percent),
};

export function open() {
  const asked = question().get("outcomes_by");
  const by = (select.value = Object.hasOwn(ROW_NAMES, asked) ? asked : "label");
  const show = (pages) => {
    const rows = pages.flatMap((page) => page.outcomes);
    fill(
      byId("outcome-table"),
      rows.length ? comparison(by, by === "day" ? rows.toReversed() : rows) : note("No answer has been counted yet."),
    );
  };
  load(() => callForAll("OutcomeService/ListOutcomes", { groupBy: [by], pageSize: 1000 }), show);
}

function measure(measured, format) {
  if (!measured) return "–";
  const { value, low, high } = measured;
  return [
    format(value),
    " ",
    html("small", { class: "quiet" }, low === undefined ? "too few to tell" : `${format(low)} to ${format(high)}`),
  ];
}

function comparison(by, rows) {
  const line = (row) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, html("bdi", {}, ROW_NAMES[by](row))),
      html("td", {}, row.plans ? "Plans" : "Lists"),
      Object.values(COLUMNS).map((cell) => html("td", {}, cell(row))),
    );
  return table([select.selectedOptions[0].text, "Kind", ...Object.keys(COLUMNS)], rows.map(line));
}

select.addEventListener("change", () => go({ outcomes_by: select.value }));
