// The list of cards. Drawing it again keeps the keyboard's place in it.

import { byId, fill } from "../dom.js";
import { card } from "./card.js";
import { highlight, onPinClick } from "./map.js";

const list = byId("list");
const more = byId("more");

export function showList(answer) {
  const focused = document.activeElement;
  const from = list.contains(focused) ? focused.closest(".card") : null;
  const place = [...list.children].indexOf(from);

  fill(list, answer?.entries.map((entry, index) => card(entry, index, answer)));
  more.hidden = !answer?.reply.nextPageToken;

  const cards = [...list.children];
  if (from) {
    // If the item is gone, the focus goes to its successor's card, where another Enter rates nothing.
    const same = cards.find((each) => each.dataset.item === from.dataset.item);
    const control = same?.querySelector(`[data-control="${focused.dataset.control}"]`);
    (control ?? same ?? cards[place] ?? cards.at(-1) ?? byId("answer-title")).focus();
  } else if (focused === more) {
    (cards[answer?.firstAdded] ?? (more.hidden ? byId("answer-title") : more)).focus();
  }
}

function point(index) {
  [...list.children].forEach((each, place) => each.classList.toggle("current", place === index));
  highlight(index);
}

for (const type of ["focusin", "pointerover"]) {
  list.addEventListener(type, (event) => point([...list.children].indexOf(event.target.closest(".card"))));
}
onPinClick((index) => list.children[index].focus());
