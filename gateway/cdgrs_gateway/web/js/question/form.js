// The question's form as a whole, and what has to be read before any question is asked.

import { go, question } from "../address.js";
import { byId, offer, say } from "../dom.js";
import { attempt, refuse } from "../errors.js";
import { call } from "../gateway/api.js";
import { describeGateway } from "../gateway/key.js";
import { showPeople } from "../people/chips.js";
import { groupOf, loadGroups, memberIds, savedGroups } from "../people/party.js";
import { loadProfiles } from "../people/profiles.js";
import { askAgain } from "./again.js";
import { allDomains, loadDomains } from "./domains.js";
import { choice, form, keep, showFields } from "./fields.js";
import { suggestPoints, suggestTags } from "./suggestions.js";
import { positionText } from "./values.js";

export function showQuestion() {
  offer(
    form.elements.domain,
    allDomains().map(({ name }) => [name, name]),
  );
  showFields();
  showPeople();
  for (const section of form.querySelectorAll("details:has(.badge)")) {
    const count = [...section.querySelectorAll("[name]")].filter(
      (each) => question().has(each.name) && !each.closest("[hidden]"),
    ).length;
    say(section.querySelector("summary .badge"), count ? `${count} set` : "");
  }
}

/** Read groups and profiles afresh, so that what stands beside an answer is what it was made from. */
export async function prepare(asked) {
  await Promise.all([describeGateway(), loadDomains(asked), loadGroups()]);
  if (!asked.has("domain")) return fillInDefaults();
  await loadProfiles(memberIds(asked));
  showQuestion();
  choice(asked, "domain");
  if (asked.has("group") && !groupOf(asked.get("group")))
    refuse("group_id", "has been deleted. Choose another, or add people");
}

/** Begin with the largest domain, and the first saved group or else the most influential users. */
async function fillInDefaults() {
  const group = savedGroups().find((each) => each.memberIds.length)?.groupId;
  const { users = [] } = group ? {} : await call("InfluenceService/ListInfluentialUsers", { pageSize: 3 }).catch(() => ({}));
  const asked = question();
  if (asked.has("domain")) return;
  const domain = allDomains().reduce((a, b) => (b.items > a.items ? b : a)).name;
  const people = asked.has("member") || asked.has("group") ? {} : { group, member: users.map(({ userId }) => userId) };
  go({ domain, ...people }, { replace: true });
}

async function locate() {
  const found = await new Promise((resolve) => navigator.geolocation.getCurrentPosition(resolve, () => resolve(null)));
  if (!found) refuse("near", "the browser did not give your position. Type a place's name, or press on the map");
  go({ near: positionText(found.coords) });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  keep();
  if (!document.querySelector(".view[aria-busy=true]:not([hidden])")) askAgain();
});
byId("locate").hidden = !isSecureContext;
byId("locate").addEventListener("click", () => attempt(byId("locate-error"), locate));
suggestPoints(form.elements.near);
for (const name of ["any_tags", "all_tags", "no_tags"]) suggestTags(form.elements[name]);

// Where the form stands above the answer, it starts short, and a link opens on its answer.
if (matchMedia("(width < 760px)").matches) {
  for (const section of form.querySelectorAll("details")) section.open = false;
  byId("question-section").open = !question().size;
}
