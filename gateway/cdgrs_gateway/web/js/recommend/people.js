// Who is going: a saved group, or people picked one by one.

import { call } from "../api.js";
import { byId, fill, html, offer } from "../dom.js";
import { loadProfiles, nameOf } from "../profiles.js";
import { onPersonPicked } from "./search.js";

const select = byId("group");
let groups = new Map();
let memberIds = [];
let touched = false;
let changed;

export const onPeopleChange = (listener) => (changed = listener);

/** Return the people's part of a RecommendRequest, or null if there is nobody. */
export function chosenPeople() {
  if (select.value) return { groupId: select.value };
  return memberIds.length ? { memberIds } : null;
}

/** Offer the saved groups. Until the user chooses, take the first, or else the most influential users. */
export async function loadGroups() {
  const reply = await call("GroupService/ListGroups", { pageSize: 1000 });
  const saved = reply.groups.filter((group) => group.memberIds.length);
  groups = new Map(saved.map((group) => [group.groupId, group]));
  offer(select, [["", "None"], ...saved.map(({ groupId, name }) => [groupId, name || groupId])]);
  byId("group-field").hidden = !saved.length;
  if (!touched && !memberIds.length) {
    const suggested = saved.length ? [] : await mostInfluential();
    if (!touched) [select.value, memberIds] = [saved[0]?.groupId ?? "", suggested];
  }
  memberIds = groups.get(select.value)?.memberIds ?? memberIds;
  await showNames();
}

async function mostInfluential() {
  const reply = await call("InfluenceService/ListInfluentialUsers", { pageSize: 3 }).catch(() => ({ users: [] }));
  return reply.users.map((user) => user.userId);
}

function choose(userIds, groupId = "") {
  [touched, memberIds, select.value] = [true, [...new Set(userIds)], groupId];
  showChips();
  changed();
}

function remove(userId) {
  const place = memberIds.indexOf(userId);
  choose(memberIds.toSpliced(place, 1));
  const buttons = removeButtons();
  (buttons[place] ?? buttons[place - 1] ?? byId("person")).focus();
}

async function showNames() {
  await loadProfiles(memberIds);
  const focused = removeButtons().indexOf(document.activeElement);
  showChips();
  removeButtons()[focused]?.focus();
}

const removeButtons = () => [...byId("people").querySelectorAll("button")];

function showChips() {
  const chip = (userId) =>
    html(
      "li",
      { title: userId },
      html("bdi", {}, nameOf(userId)),
      html("button", { type: "button", "aria-label": `Remove ${nameOf(userId)}`, onclick: () => remove(userId) }, "×"),
    );
  fill(byId("people"), memberIds.map(chip));
}

onPersonPicked((userId) => memberIds.includes(userId) || choose([...memberIds, userId]));
select.addEventListener("change", () => {
  choose(groups.get(select.value)?.memberIds ?? memberIds, select.value);
  showNames();
});
