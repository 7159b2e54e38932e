// The message at the foot of the window that says what an action did. It stays until it is replaced.

import { byId, fill, html } from "./dom.js";

const region = byId("toast");

/** Show a message, with an Undo button if `undo` is given. */
export function toast(text, { failed = false, undo } = {}) {
  clearToast();
  region.classList.toggle("failed", failed);
  fill(
    region,
    html("span", {}, text),
    undo && html("button", { type: "button", onclick: () => (clearToast(), undo()) }, "Undo"),
    html("button", { type: "button", "aria-label": "Dismiss", onclick: clearToast }, "×"),
  );
}

export function clearToast() {
  if (region.contains(document.activeElement)) byId("answer-title").focus({ preventScroll: true });
  fill(region);
}
