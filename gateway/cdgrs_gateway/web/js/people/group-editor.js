// The dialog that saves, renames and deletes a group.

import { question } from "../address.js";
import { byId, say } from "../dom.js";
import { clearError, refuse } from "../errors.js";
import { listed } from "../format.js";
import { call } from "../gateway/api.js";
import { change, randomId } from "../gateway/write.js";
import { askAgain } from "../question/again.js";
import { toast } from "../toast.js";
import { chooseGroup, chooseMembers, groupName, groupOf, loadGroups, memberIds, savedGroups } from "./party.js";
import { nameOf } from "./profiles.js";

const [dialog, name, errors, replace] = ["group-dialog", "group-name", "group-error", "group-replace"].map(byId);
let saved, edited, newId;

export function editGroup() {
  [saved, edited] = ["group", "edited"].map((part) => groupOf(question().get(part)));
  newId = `group-${randomId()}`; // One id for all tries, so that a second press saves no second group.
  name.value = saved?.name ?? "";
  say(byId("group-title"), saved ? "Rename or delete this group" : "Save as a group");
  say(byId("group-members"), listed(memberIds().map(nameOf)));
  say(replace, edited ? `Save as “${groupName(edited)}”` : "");
  [replace.hidden, byId("group-delete").hidden] = [!edited, !saved];
  clearError(errors);
  dialog.showModal();
}

/** A group is written whole, so it is read first: another tab may have changed it. */
const stored = async ({ groupId }) => (await call("GroupService/GetGroup", { groupId })).group;

async function save(write) {
  const [groupId, typed] = [saved?.groupId ?? newId, name.value.trim()];
  if (!typed) refuse("name", "is needed, to tell the group from others");
  if (savedGroups().some((other) => other.groupId !== groupId && groupName(other) === typed))
    refuse("name", "is that of another group");
  await put(write, { ...(saved ? await stored(saved) : { groupId, memberIds: memberIds() }), name: typed });
}

async function put(write, group) {
  await write("GroupService/PutGroup", { group });
  await loadGroups();
  dialog.close();
  chooseGroup(group.groupId);
  askAgain();
  toast(`“${groupName(group)}” is saved.`);
}

async function remove(write) {
  const group = await stored(saved).catch((refusal) => (refusal.code === "not_found" ? saved : Promise.reject(refusal)));
  await write("GroupService/DeleteGroup", { groupId: group.groupId });
  dialog.close();
  chooseMembers(group.memberIds, "");
  toast(`“${groupName(group)}” is deleted.`, (slot) => change(slot, (again) => put(again, group)));
}

const whileOpen = (work) => change(errors, (write) => dialog.open && work(write));

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  whileOpen(save);
});
replace.addEventListener("click", () =>
  whileOpen(async (write) => put(write, { ...(await stored(edited)), memberIds: memberIds() })),
);
byId("group-delete").addEventListener("click", () => whileOpen(remove));
