// The stops of a day. Each stands in the address as `plan_stop=domain,minutes,earliest time,search`.

import { go, question } from "../address.js";
import { button, byId, html, offer, refill } from "../dom.js";
import { allDomains } from "../question/domains.js";

const MOST_STOPS = 8;
const USUAL_DAY = { attractions: "90,", restaurants: "60,12:00", shopping: "45," };
const [list, add] = ["stops", "add-stop"].map(byId);

export const stopsOf = (asked) =>
  asked.getAll("plan_stop").map((text) => {
    const [domain, minutes = "", earliest = "", ...search] = text.split(",");
    return { domain, minutes, earliest, search: search.join(",") };
  });

/** A sight, lunch and a shop, or else an hour in each of the first domains that have places. */
export function usualStops() {
  const names = allDomains()
    .filter(({ items }) => items)
    .map(({ name }) => name);
  const usual = Object.keys(USUAL_DAY).filter((name) => names.includes(name));
  return (usual.length > 1 ? usual : names.slice(0, 3)).map((name) => `${name},${USUAL_DAY[name] ?? "60,"},`);
}

export const removeStop = (place) => go({ plan_stop: question().getAll("plan_stop").toSpliced(place, 1) });

/** Rows are drawn again only if they differ from the address, so that typing and tabbing are not disturbed. */
export function showStops() {
  const stops = question().getAll("plan_stop");
  add.hidden = stops.length >= MOST_STOPS;
  if (JSON.stringify(stops) !== JSON.stringify(typedStops())) refill(list, stopsOf(question()).map(row), () => add);
}

const typedStops = () =>
  [...list.children].map((each) => {
    const [domain, minutes, earliest, search] = [...each.querySelectorAll("select, input")].map(({ value }) => value);
    return [domain, minutes.replaceAll(",", "."), earliest, search].join(",");
  });

function row({ domain, minutes, earliest, search }, place, stops) {
  const at = (field) => ({ "data-field": `stops[${place}].${field}`, "data-control": `${place} ${field}` });
  const select = html("select", at("domain"));
  offer(
    select,
    allDomains().map(({ name }) => [name, name]),
    domain,
  );
  const input = (label, field, value, more) => html("label", {}, label, html("input", { value, ...more, ...at(field) }));
  const what = [
    html("label", {}, `Stop ${place + 1}`, select),
    input("Minutes", "minutes", minutes, { inputmode: "numeric" }),
  ];
  const wishes = [input("Not before", "earliest_time", earliest, { type: "time" }), input("Feel like", "search", search)];
  return html(
    "li",
    { class: "stop" },
    html("div", { class: "pair wide-first" }, what),
    html("div", { class: "pair" }, wishes),
    stops.length > 1 && button(`Remove stop ${place + 1}`, () => removeStop(place), { class: "link" }),
  );
}

list.addEventListener("change", () => go({ plan_stop: typedStops() }));
add.addEventListener("click", () => {
  go({ plan_stop: [...typedStops(), `${question().get("domain")},60,,`] });
  list.lastElementChild?.querySelector("select").focus();
});
