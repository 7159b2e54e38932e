// The gateway's key: asked for in a dialog, and kept for as long as the tab is open.

import { byId } from "./dom.js";

const STORED_AS = "cdgrs-key";
const dialog = byId("key-dialog");
const change = byId("change-key");
let asking = null;

export const currentKey = () => sessionStorage.getItem(STORED_AS) ?? "";

/** Resolve to whether a key was entered. Calls that are refused together share one dialog. */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    change.hidden = false;
    byId("key-reason").textContent = reason;
    dialog.returnValue = "";
    dialog.onclose = () => {
      asking = null;
      byId("key").value = "";
      resolve(dialog.returnValue === "entered");
    };
    dialog.showModal();
  });
  return asking;
}

export function onKeyChange(listener) {
  change.addEventListener("click", async () => {
    if (await askForKey("It replaces the key that this tab uses.")) listener();
  });
}

change.hidden = !currentKey();
byId("key-cancel").addEventListener("click", () => dialog.close());
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(STORED_AS, byId("key").value.trim());
  dialog.close("entered");
});
