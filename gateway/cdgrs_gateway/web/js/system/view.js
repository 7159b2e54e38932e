// The cluster's state. It reads the status every few seconds, and the models again after each refresh.

import { question } from "../address.js";
import { byId, offer } from "../dom.js";
import { clearError, loader } from "../errors.js";
import { call } from "../gateway/api.js";
import { describeGateway } from "../gateway/key.js";
import { showHealth, showSilence } from "./health.js";
import { showHelp } from "./help.js";
import { loadModels } from "./models.js";
import { onRefreshed, showRefresh } from "./refresh.js";

const POLL_MILLISECONDS = 5000;
const STATUS_SECONDS = 12; // The gateway itself waits 5 seconds for a service.
const load = loader(byId("system-error"));
let timer;
let modelsShown;

export function open() {
  modelsShown = null;
  poll();
}

function poll() {
  clearTimeout(timer);
  if (byId("system").hidden || document.hidden) return;
  load(() => call("AdminService/GetStatus", {}, STATUS_SECONDS), show, fail);
}

function show(status) {
  timer = setTimeout(poll, POLL_MILLISECONDS);
  describeGateway().catch(() => {}); // The next poll asks again.
  showHealth(status);
  showHelp(status);
  showRefresh(status.refresh);

  const domains = status.domains.toSorted((a, b) => b.items - a.items).map(({ name }) => [name, name]);
  offer(byId("influence-domain"), [["", "all domains"], ...domains]);
  offer(byId("topics-domain"), domains);
  for (const panel of ["influence", "topics"]) {
    const select = byId(`${panel}-domain`);
    select.value = question().get(`system_${panel}`) ?? select.options[0].value;
  }
  const models = JSON.stringify([
    status.refresh?.generation,
    status.domains.map((each) => each.generation),
    status.unreachable,
  ]);
  if (models !== modelsShown) loadModels();
  if (models !== modelsShown && !status.unreachable.length) clearError(byId("refresh-error"));
  modelsShown = models;
}

function fail() {
  modelsShown = null;
  showSilence();
}

onRefreshed(poll);
document.addEventListener("visibilitychange", poll);
