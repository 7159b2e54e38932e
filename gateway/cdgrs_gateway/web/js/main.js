// Shows the view that the address names.

import { addressOf, currentView, onAddressChange, question } from "./address.js";
import { byId } from "./dom.js";
import { clearErrors } from "./errors.js";
import { onKeyChange } from "./gateway/key.js";
import * as outcomes from "./outcomes/view.js";
import * as plan from "./plan/view.js";
import { showQuestion } from "./question/form.js";
import * as ratings from "./reactions/view.js";
import * as recommend from "./recommend/view.js";
import * as system from "./system/view.js";
import { clearToast } from "./toast.js";

const VIEWS = { recommend, plan, ratings, outcomes, system };
let shown;

function route() {
  const name = Object.hasOwn(VIEWS, currentView()) ? currentView() : "recommend";
  if (name !== shown) {
    clearToast();
    clearErrors();
  }
  shown = name;
  for (const part of document.querySelectorAll("[data-views]")) part.hidden = !part.dataset.views.split(" ").includes(name);
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressOf(link.dataset.view, question());
    link.ariaCurrent = link.dataset.view === name ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · CDGRS`;
  }
  showQuestion();
  VIEWS[name].open();
}

onAddressChange(route);
onKeyChange(() => {
  clearErrors();
  route();
});
for (const close of document.querySelectorAll("dialog .cancel")) {
  close.addEventListener("click", () => close.closest("dialog").close());
}
byId("loading").remove();
route();
