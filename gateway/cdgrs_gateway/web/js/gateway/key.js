// The gateway's key: asked for in a dialog, checked, and only then kept for as long as the tab is open.

import { byId, say } from "../dom.js";
import { attempt, clearError, refuse } from "../errors.js";
import { exchange } from "./http.js";

const STORED_AS = "cdgrs-key";
const [dialog, button, input, errors] = ["key-dialog", "change-key", "key", "key-error"].map(byId);
let asking = null;
let cancels = 0;
let described = null;
let keyChanged;

export const currentKey = () => sessionStorage.getItem(STORED_AS) ?? "";

/** How often the dialog has been closed without a key. */
export const cancelCount = () => cancels;

export const onKeyChange = (listener) => (keyChanged = listener);

export const tileServer = () => described?.tiles;

export const dataAttribution = () => described?.dataAttribution;

/** Learn, once, whether the gateway needs a key, the scope of this tab's, and the map's tile server. */
export async function describeGateway() {
  if (described) return;
  const key = currentKey();
  const description = await exchange("page.json", key);
  if (key === currentKey()) show(description);
}

/** Resolve to whether a key was entered. Calls that are refused together share one dialog. */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    say(byId("key-reason"), reason);
    byId("key-forget").hidden = !currentKey();
    dialog.returnValue = "";
    dialog.onclose = () => {
      [asking, input.value] = [null, ""];
      clearError(errors);
      resolve(dialog.returnValue === "entered");
      if (dialog.returnValue === "entered") keyChanged();
      else cancels++;
    };
    dialog.showModal();
  });
  return asking;
}

function show(description) {
  described = description;
  button.hidden = !description.needsKey;
  say(button, description.scope ? `Key: ${description.scope} scope` : "Enter a key");
}

async function enter() {
  const key = input.value.trim();
  const description = await exchange("page.json", key);
  if (!dialog.open) return;
  if (!description.scope) refuse("key", "the gateway does not know that key");
  sessionStorage.setItem(STORED_AS, key);
  show(description);
  dialog.close("entered");
}

button.addEventListener("click", () => askForKey(currentKey() ? "It replaces the key that this tab uses." : ""));
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(errors, enter);
});
byId("key-forget").addEventListener("click", () => {
  sessionStorage.removeItem(STORED_AS);
  location.reload(); // What the key has read leaves the screen with it.
});
