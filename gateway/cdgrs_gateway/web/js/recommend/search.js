// The box that finds a profile by name or id, or takes any id as it is typed (an ARIA combobox).

import { newestOnly } from "../api.js";
import { byId, fill, html } from "../dom.js";
import { searchProfiles } from "../profiles.js";

const MATCHES = 8;
const input = byId("person");
const listbox = byId("matches");
const newest = newestOnly();
let options = [];
let active = -1;
let picked;

export const onPersonPicked = (listener) => (picked = listener);

function suggest() {
  const typed = input.value;
  const show = (profiles) => {
    const found = profiles.map(({ userId, name }) => ({ userId, label: name || userId }));
    const exact = found.some(({ userId }) => userId === typed);
    showOptions(exact ? found : [...found, { userId: typed, label: "Use this id" }]);
  };
  activate(-1);
  if (typed.trim()) newest(() => searchProfiles(typed.trim(), MATCHES), show, () => show([]));
  else close();
}

/** Enter on plain text means the profile with that id, else the only one with that name, else that id. */
async function meant(text) {
  const profiles = await searchProfiles(text, 100).catch(() => []);
  const named = profiles.filter(({ name }) => name.toLowerCase() === text.toLowerCase());
  return named.length === 1 && !profiles.some(({ userId }) => userId === text) ? named[0].userId : text;
}

async function pick(userId) {
  const text = input.value.trim();
  input.value = "";
  close();
  if (userId || text) picked(userId ?? (await meant(text)));
}

/** This takes a turn, so that a search in flight does not open the list again. */
const close = () => newest(() => [], showOptions);

function showOptions(found) {
  options = found;
  const option = ({ userId, label }, place) =>
    html(
      "li",
      { id: `match-${place}`, role: "option", onclick: () => pick(userId) },
      html("bdi", {}, label),
      " ",
      html("bdi", { class: "quiet" }, userId),
    );
  fill(listbox, options.map(option));
  listbox.hidden = !options.length;
  input.ariaExpanded = String(options.length > 0);
  activate(-1);
}

function activate(place) {
  active = place;
  [...listbox.children].forEach((option, each) => (option.ariaSelected = String(each === place)));
  if (place < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", `match-${place}`);
}

const KEYS = {
  ArrowDown: () => (options.length ? activate((active + 1) % options.length) : suggest()),
  ArrowUp: () => activate((active > 0 ? active : options.length) - 1),
  Enter: () => pick(options[active]?.userId),
  Escape: close,
};

input.addEventListener("input", suggest);
input.addEventListener("blur", close);
input.addEventListener("keydown", (event) => {
  if (event.isComposing || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
listbox.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays in the box.
