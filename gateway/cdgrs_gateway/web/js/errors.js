// The one way to show an error: under the field that it names, or else in a slot beside the work that failed.
// It is brought into view, and goes when that work next succeeds.

import { html } from "./dom.js";
import { sentence } from "./format.js";

const PASSING = ["unavailable", "deadline_exceeded", "resource_exhausted"];
const RETRY_MILLISECONDS = 5000;
const shown = new Map();

/** A failure to show to the user. The message is `field: problem` when one field is to blame. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
    this.passing = PASSING.includes(code);
  }
}

export function refuse(field, problem) {
  throw new Refusal("invalid_argument", `${field}: ${problem}`);
}

/** Run `work`, and resolve to whether it succeeded. A slot's fields are those of the form that it is in or names. */
export async function attempt(slot, work) {
  try {
    await work();
    clearError(slot);
    return true;
  } catch (error) {
    showError(slot, error);
    return false;
  }
}

/**
 * Return `load(work, show, fail)`, which passes on the outcome of `work()` unless `load` has been called again
 * meanwhile, since replies can arrive in any order. After an outage it tries again by itself.
 */
export function loader(slot) {
  let newest = 0;
  return async function load(work, show, fail, unasked = false) {
    const turn = ++newest;
    try {
      const result = await work();
      if (turn !== newest) return;
      clearError(slot);
      show(result);
    } catch (error) {
      if (turn !== newest) return;
      showError(slot, error, unasked);
      fail?.(error);
      if (error.passing) setTimeout(() => turn === newest && load(work, show, fail, true), RETRY_MILLISECONDS);
    }
  };
}

export function clearError(slot) {
  const { notice, control } = shown.get(slot) ?? {};
  notice?.remove();
  control?.removeAttribute("aria-invalid");
  control?.removeAttribute("aria-describedby");
  shown.delete(slot);
}

export const clearErrors = () => [...shown.keys()].forEach(clearError);

function showError(slot, error, unasked) {
  if (!(error instanceof Refusal)) throw error;
  const controls = [...(slot.closest("form") ?? document.forms[slot.dataset.form] ?? [])];
  const [, path = "", problem = error.message] = /^([a-z_]+(?:[.[]\S*)?): (.*)/s.exec(error.message) ?? [];
  const control = controlAt(path, controls);
  const inOwnWords = problem.replace(/\b[a-z]+_[a-z_]+\b/g, (name) => {
    const named = controlAt(name, controls);
    return named ? `“${labelOf(named)}”` : name;
  });
  const text = sentence(control ? `${labelOf(control)}: ${inOwnWords}` : error.message);
  if (unasked && shown.get(slot)?.notice.textContent === text) return;

  clearError(slot);
  const notice = html("p", { class: "error notice bad", role: "alert" }, text);
  shown.set(slot, { notice, control });
  if (control) {
    notice.id = `${slot.id}-text`;
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", notice.id);
    for (const section of document.querySelectorAll("details")) section.open ||= section.contains(control);
    (control.closest(".pair, .search") ?? control.closest("label")).after(notice);
  } else {
    slot.append(notice);
  }
  if (!unasked) notice.scrollIntoView({ block: "nearest" });
}

/** The control for a path such as `constraints.near.latitude`. It is named so, or lists paths in `data-field`. */
function controlAt(path, controls) {
  const names = (control) => (control.dataset.field ?? control.name).split(" ");
  const inPath = (name) => name && [".", "["].some((next) => `.${path}.`.includes(`.${name}${next}`));
  return controls.findLast(
    (control) => control.labels?.length && !control.closest("[hidden]") && names(control).some(inPath),
  );
}

const labelOf = (control) => [...control.labels[0].childNodes].find((node) => node.nodeValue?.trim()).nodeValue.trim();
