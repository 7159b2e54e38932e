// The state of the offline phase, and the button that runs it.

import { byId, say } from "../dom.js";
import { attempt, clearError } from "../errors.js";
import { moment, number } from "../format.js";
import { call } from "../gateway/api.js";

const RUNNING = "A refresh is running…";
const [button, errors] = ["refresh", "refresh-error"].map(byId);
let waiting = false;
let refreshed;

export const onRefreshed = (listener) => (refreshed = listener);

export function showRefresh(refresh) {
  say(byId("refresh-state"), waiting || refresh?.running ? RUNNING : describe(refresh));
  say(byId("refresh-failure"), refresh?.error ? `The latest refresh failed: ${refresh.error}` : "");
}

function describe(refresh) {
  if (!refresh) return "The aggregator does not answer.";
  if (refresh.generation === "0") return "There has been no refresh yet.";
  return `Refresh ${refresh.generation} ended on ${moment(refresh.finishTime)}, and took ${number(refresh.seconds, 1)} s.`;
}

// The button is only marked as disabled, since one that is disabled loses the focus.
button.addEventListener("click", async () => {
  if (waiting) return;
  [waiting, button.ariaDisabled] = [true, "true"];
  clearError(errors);
  showRefresh();
  await attempt(errors, () => call("AdminService/Refresh", {}, Infinity));
  [waiting, button.ariaDisabled] = [false, null];
  refreshed();
});
