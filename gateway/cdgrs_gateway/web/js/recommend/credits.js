// The credit that the places' sources ask for wherever their data is shown.

import { fill, html } from "../dom.js";
import { dataAttribution } from "../gateway/key.js";

const OPENSTREETMAP_ID = /^(node|way|relation)\/\d+$/;

export function showCredits(region, entries) {
  const openStreetMap = html(
    "a",
    { href: "https://www.openstreetmap.org/copyright", rel: "noreferrer" },
    "OpenStreetMap contributors",
  );
  fill(
    region,
    entries.some(({ itemId }) => OPENSTREETMAP_ID.test(itemId)) &&
      html("p", {}, "Places © ", openStreetMap, ", under the ODbL"),
    entries.length > 0 && dataAttribution() && html("p", {}, dataAttribution()),
  );
}
