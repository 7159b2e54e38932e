// A text box with suggestions (an ARIA combobox).

import { fill, html } from "./dom.js";
import { clearError, loader } from "./errors.js";

/**
 * `suggest(text)` resolves to options with a `label` and a `note`, and `pick(option)` takes one. Enter takes the
 * option that is marked, at first the one that is `preferred`. With none marked it submits the form, unless the
 * box is `strict`: such a box waits for the suggestions, and holds no text of its own.
 */
export function combobox(input, { suggest, pick, strict = false }) {
  const listbox = html("ul", { id: `${input.id}-options`, role: "listbox", "aria-label": "Suggestions", hidden: "" });
  const errors = html("div", { id: `${input.id}-error` });
  const label = input.closest("label");
  const box = html("div", { class: "search" });
  label.replaceWith(box);
  box.append(label, listbox, errors);
  const aria = { role: "combobox", "aria-autocomplete": "list", "aria-expanded": false, "aria-controls": listbox.id };
  for (const [name, value] of Object.entries(aria)) input.setAttribute(name, value);

  const load = loader(errors);
  let [options, active] = [[], -1];

  function show(found) {
    options = found;
    const row = (option, place) =>
      html(
        "li",
        { id: `${listbox.id}-${place}`, role: "option", onclick: () => take(option) },
        html("bdi", {}, option.label),
        " ",
        html("bdi", { class: "quiet" }, option.note),
      );
    fill(listbox, options.map(row));
    listbox.hidden = !options.length;
    input.ariaExpanded = String(options.length > 0);
    mark(options.findIndex((option) => option.preferred));
  }

  function mark(place) {
    active = place;
    [...listbox.children].forEach((option, each) => (option.ariaSelected = String(each === place)));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${listbox.id}-${place}`);
  }

  /** This takes a turn, so that a search in flight does not open the list again. */
  function close() {
    clearError(errors);
    load(() => [], show);
  }

  function take(option) {
    if (strict) input.value = "";
    mark(-1);
    close();
    pick(option);
  }

  function search(then) {
    mark(-1);
    load(
      () => suggest(input.value),
      (found) => (show(found), then?.()),
      () => show([]),
    );
  }

  function enter(event) {
    if (active >= 0 || strict) event.preventDefault();
    if (active >= 0) take(options[active]);
    else if (strict) search(() => active >= 0 && take(options[active]));
    else close();
  }

  const KEYS = {
    ArrowDown: () => (options.length ? mark((active + 1) % options.length) : search()),
    ArrowUp: () => mark((active > 0 ? active : options.length) - 1),
    Escape: close,
  };

  input.addEventListener("input", () => search());
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") return enter(event);
    if (!KEYS[event.key] || (event.key === "Escape" && !options.length)) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  listbox.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays in the box.
}
