// The second view. It reads the status every few seconds, and the models again after each refresh.

import { call, newestOnly } from "../api.js";
import { byId, offer, say } from "../dom.js";
import { showHealth } from "./health.js";
import { loadModels } from "./models.js";
import { onRefreshed, showRefresh } from "./refresh.js";

const POLL_MILLISECONDS = 5000;
const newest = newestOnly();
let timer;
let modelsShown;

export function open() {
  modelsShown = null;
  poll();
}

function poll() {
  clearTimeout(timer);
  if (byId("system-view").hidden || document.hidden) return;
  newest(() => call("AdminService/GetStatus"), show, fail);
}

function show(status) {
  timer = setTimeout(poll, POLL_MILLISECONDS);
  say(byId("system-error"), "");
  byId("system-view").classList.remove("outdated");
  showHealth(status);
  showRefresh(status.refresh);

  const domains = status.domains.toSorted((a, b) => b.items - a.items).map(({ name }) => [name, name]);
  offer(byId("influence-domain"), [["", "all domains"], ...domains]);
  offer(byId("topics-domain"), domains);
  const models = JSON.stringify([status.refresh?.generation, status.domains.map((each) => each.generation), status.unreachable]);
  if (models !== modelsShown) loadModels();
  modelsShown = models;
}

function fail(refusal) {
  // Someone who has closed the key dialog is not asked again every few seconds.
  if (refusal.code !== "unauthenticated") timer = setTimeout(poll, POLL_MILLISECONDS);
  modelsShown = null;
  say(byId("health"), "The state of the services is unknown.");
  say(byId("system-error"), refusal.message);
  byId("system-view").classList.add("outdated");
}

onRefreshed(poll);
document.addEventListener("visibilitychange", poll);
