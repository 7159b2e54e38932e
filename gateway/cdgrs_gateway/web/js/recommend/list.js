// The list of cards, and its map. Drawing them again keeps the keyboard's place.

import { go } from "../address.js";
import { byId, refill } from "../dom.js";
import { createMap } from "../map/map.js";
import { middleOf } from "../map/projection.js";
import { positionText } from "../question/values.js";
import { card } from "./card.js";
import { showCredits } from "./credits.js";

const [list, more, useCentre] = ["list", "more", "use-centre"].map(byId);
const map = createMap(byId("map"), (index) => list.children[index].focus());
let positions = [];

export function showList(answer) {
  const entries = answer?.entries ?? [];
  const fromMore = document.activeElement === more;
  refill(
    list,
    entries.map((entry, index) => card(entry, index, answer)),
    () => byId("answer-title"),
  );
  more.hidden = !answer?.reply.nextPageToken;
  if (fromMore) (list.children[answer?.firstAdded] ?? (more.hidden ? byId("answer-title") : more)).focus();

  const { near, nearAll = [], withinKm } = answer?.request.constraints ?? {};
  map.show({ entries, starts: near ? [near, ...nearAll] : [], withinKm });
  showCredits(byId("credits"), entries);
  positions = entries.flatMap(({ item }) => item?.position ?? []);
  useCentre.hidden = !positions.length;
}

function point(index) {
  [...list.children].forEach((each, place) => each.classList.toggle("current", place === index));
  map.highlight(index);
}

for (const type of ["focusin", "pointerover"]) {
  list.addEventListener(type, (event) => point([...list.children].indexOf(event.target.closest(".card"))));
}
useCentre.addEventListener("click", () => go({ near: positionText(middleOf(positions)) }));
