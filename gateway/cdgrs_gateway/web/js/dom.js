// Building elements. A string always becomes a text node, so users' text is never read as markup.

export const byId = (id) => document.getElementById(id);

/** An HTML element. `on...` attributes are listeners, and `--...` are CSS variables. */
export const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children. Lists are flattened; false, null, undefined and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

/** Set the text of a live region, which would be read out again if it were set to the same. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Give a select its [value, label] pairs. It keeps its choice if that is still among them. */
export function offer(select, choices, otherwise = choices[0]?.[0]) {
  const present = [...select.options].map((option) => [option.value, option.textContent]);
  if (JSON.stringify(present) === JSON.stringify(choices)) return;
  const kept = present.length && choices.some(([value]) => value === select.value);
  const chosen = kept ? select.value : otherwise;
  fill(
    select,
    choices.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );
}

export const button = (text, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, text);

export const note = (...text) => html("p", { class: "quiet" }, text);

/** Fill an element again. The focus returns to the control with the same `data-control`, or else to `otherwise()`. */
export function refill(element, children, otherwise) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, children);
  if (!focused) return;
  const same = [...element.querySelectorAll("[data-control]")].find(
    (each) => each.dataset.control === focused.dataset.control,
  );
  (same ?? otherwise?.())?.focus({ preventScroll: true });
}

/** A bar that is filled from 0 to 1. The number that it shows must stand beside it as text. */
export const bar = (share) => html("span", { class: "bar", "--share": share });

/** A table with a heading for each column. */
export function table(headings, rows) {
  const columns = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("table", { class: "rows" }, html("thead", {}, html("tr", {}, columns)), html("tbody", {}, rows));
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}
