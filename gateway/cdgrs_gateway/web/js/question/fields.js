// The form's named controls mirror the address: each writes to it, and shows what it holds.

import { go, question } from "../address.js";
import { byId } from "../dom.js";
import { refuse } from "../errors.js";

export const form = byId("question");
const lastShown = new WeakMap();

const named = () => [...form.elements].filter((control) => control.name);

/** A select's first option is its default, which the address leaves out. The domain has none. */
const defaultOf = (control) => (control.options && control.name !== "domain" ? control.options[0].value : "");

const valueOf = (control) =>
  control.type === "checkbox" ? control.checked && "on" : control.value !== defaultOf(control) && control.value.trim();

/** Text that is still being typed is left alone, unless its part of the address has changed. */
export function showFields() {
  const asked = question();
  for (const control of named()) {
    const value = asked.get(control.name) ?? defaultOf(control);
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value && (control.options || (lastShown.get(control) ?? "") !== value)) control.value = value;
    lastShown.set(control, value);
  }
}

/** Put controls' values in the address: by default, all text that has been typed. */
export function keep(controls = named().filter((control) => !control.options)) {
  go(Object.fromEntries(controls.map((control) => [control.name, valueOf(control)])));
}

/** The value of a select in a question, which may come from an old or mistyped link. */
export function choice(asked, name) {
  const control = form.elements[name];
  const value = asked.get(name) ?? defaultOf(control);
  return [...control.options].some((option) => option.value === value)
    ? value
    : refuse(name, `there is no “${value}”. Choose another`);
}

form.addEventListener("change", ({ target }) => target.name && !target.validity.badInput && keep([target]));
