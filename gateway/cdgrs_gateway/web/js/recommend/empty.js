// What to say when there is no list.

import { changed, goTo, question } from "../address.js";
import { button, byId, html, note } from "../dom.js";
import { counted } from "../format.js";
import { MOST_COUNTED } from "./loosening.js";

export const nobodyChosen = () => [
  html("h3", {}, "Who is going?"),
  html("p", {}, "Add one or more people by name or user id, or choose a saved group."),
];

export const emptyDomain = (name) => [
  html("h3", {}, `There is nothing in ${name} yet`),
  html("p", {}, "Import a city's places, or your own catalogue and ratings. Then update the list."),
  html(
    "pre",
    {},
    `cdgrs import places city.osm.pbf\ncdgrs import items items.csv --domain ${name}\ncdgrs import ratings ratings.csv --domain ${name}`,
  ),
  html("p", {}, "To look around a generated city instead, run ", html("code", {}, "cdgrs demo"), "."),
];

export function nothingLeft(ways) {
  if (!ways.length)
    return [html("h3", {}, "Nothing is left to recommend"), html("p", {}, "Every place here is hidden or deleted.")];
  return [
    html("h3", {}, "No place meets every condition"),
    html(
      "p",
      {},
      ways[0].steps.length > 1
        ? "No one condition is the cause. These rule out every place together:"
        : "Lifting one of these is enough:",
    ),
    html("ul", { class: "ways" }, ways.map(wayOut)),
    ways.some(({ steps }) => steps.some((step) => step.personal)) &&
      note("A person's need is lifted for this question only. Their profile stays as it is."),
  ];
}

function wayOut({ steps, asked, count }, place) {
  const take = () => {
    byId("answer-title").focus();
    goTo(changed(asked, { as: question().get("as") }));
  };
  const found = count < MOST_COUNTED ? counted(count, "place") : `${count} or more places`;
  return html(
    "li",
    {},
    html(
      "div",
      { id: `way-${place}` },
      steps.map(({ text }) => html("p", {}, html("bdi", {}, text))),
    ),
    button(`Lift ${steps.length > 1 ? "these" : "this"}: ${found}`, take, { "aria-describedby": `way-${place}` }),
  );
}
