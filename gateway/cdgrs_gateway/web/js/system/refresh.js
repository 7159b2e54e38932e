// The state of the offline phase, and the button that runs it.

import { call } from "../api.js";
import { byId, say } from "../dom.js";
import { moment, number } from "../format.js";

const RUNNING = "A refresh is running…";
const button = byId("refresh");
let waiting = false;
let refusal = "";
let refreshed;

export const onRefreshed = (listener) => (refreshed = listener);

export function showRefresh(refresh) {
  say(byId("refresh-state"), waiting || refresh?.running ? RUNNING : describe(refresh));
  say(byId("refresh-error"), refresh?.error ? `Last error: ${refresh.error}` : refusal);
}

function describe(refresh) {
  if (!refresh) return "The aggregator does not answer.";
  if (refresh.generation === "0") return "There has been no refresh yet.";
  return `Refresh ${refresh.generation} ended on ${moment(refresh.finishTime)}, and took ${number(refresh.seconds, 1)} s.`;
}

// The button is only marked as disabled, since one that is disabled loses the focus.
button.addEventListener("click", async () => {
  if (waiting) return;
  [waiting, refusal, button.ariaDisabled] = [true, "", "true"];
  showRefresh();
  await call("AdminService/Refresh").catch((error) => (refusal = error.message));
  [waiting, button.ariaDisabled] = [false, null];
  refreshed();
});
