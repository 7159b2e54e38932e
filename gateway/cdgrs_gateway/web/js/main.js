// Shows the view that the address names.

import { byId } from "./dom.js";
import { onKeyChange } from "./key.js";
import * as recommend from "./recommend/view.js";
import * as system from "./system/view.js";
import { clearToast } from "./toast.js";

function route() {
  const name = location.hash === "#system" ? "system" : "recommend";
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.hash === `#${name}`;
    link.ariaCurrent = current ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = !current;
    if (current) document.title = `${link.textContent} · CDGRS`;
  }
  clearToast();
  ({ recommend, system })[name].open();
}

addEventListener("hashchange", route);
onKeyChange(route);
route();
