// Which domains help which in the default model, in words.

import { byId, fill, html } from "../dom.js";
import { listed, percent } from "../format.js";

export function showHelp({ domains }) {
  const line = (domain) => html("li", {}, html("b", {}, domain.name), " ", helpOf(domain, domains));
  fill(byId("help"), domains.map(line));
}

function helpOf({ name, serving, generation, sourceGains }, domains) {
  if (!serving) return "does not answer.";
  if (domains.length === 1) return "is the only domain.";
  if (generation === "0") return "has not been measured. That takes a refresh.";
  const helpers = sourceGains.filter(({ gain }) => gain).toSorted((a, b) => b.gain - a.gain);
  const idle = sourceGains.filter(({ gain }) => !gain).map(({ source }) => source);
  const unmeasured = domains
    .map((other) => other.name)
    .filter((other) => other !== name && !sourceGains.some(({ source }) => source === other));
  const all = (words) => listed(words, Infinity);
  const clauses = [
    helpers.length && `is helped by ${all(helpers.map(({ source, gain }) => `${source} (${percent(gain)})`))}`,
    idle.length && `gains nothing beyond chance from ${all(idle)}`,
    unmeasured.length && `shares too few users with ${all(unmeasured)} to tell`,
  ];
  return `${clauses.filter(Boolean).join("; it ")}.`;
}
