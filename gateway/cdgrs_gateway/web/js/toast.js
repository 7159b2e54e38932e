// The message at the foot of the window that says what an action did. It stays until it is replaced.

import { button, byId, fill, html } from "./dom.js";

const region = byId("toast");

/** Show a message, with an Undo button if `undo` is given. That is passed a slot for its errors. */
export function toast(text, undo) {
  const errors = html("div", {});
  let undoing = false;
  const undoOnce = async () => {
    if (undoing) return;
    undoing = true;
    undoing = await undo(errors);
  };
  clearToast();
  fill(
    region,
    html("div", {}, text, errors),
    undo && button("Undo", undoOnce),
    button("×", clearToast, { "aria-label": "Dismiss" }),
  );
}

export function clearToast() {
  if (region.contains(document.activeElement))
    document.querySelector(".view:not([hidden]) h2").focus({ preventScroll: true });
  fill(region);
}
