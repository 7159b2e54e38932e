// The people of the question, and the controls that choose them.

import { go, question } from "../address.js";
import { combobox } from "../combobox.js";
import { button, byId, html, offer, refill } from "../dom.js";
import { editGroup } from "./group-editor.js";
import { actorId, chooseGroup, chooseMembers, groupName, groupOf, memberIds, savedGroups } from "./party.js";
import { editProfile } from "./profile-editor.js";
import { nameOf } from "./profiles.js";
import { suggestPeople } from "./suggestions.js";

const CHIPS_SHOWN = 6;
const [select, chips, person] = ["group", "people", "person"].map(byId);
const actors = document.querySelectorAll(".actor select");
let unfolded = false;
let drawn;

export function showPeople() {
  const [asked, members] = [question(), memberIds()];
  const groups = savedGroups().filter((group) => group.memberIds.length);
  offer(select, [["", "None"], ...groups.map((group) => [group.groupId, groupName(group)])]);
  select.value = asked.get("group") ?? "";
  byId("group-field").hidden = !groups.length && !asked.has("group");
  byId("edit-group").hidden = !members.length;
  byId("edit-group").textContent = groupOf(asked.get("group")) ? "Rename or delete this group" : "Save as a group";

  // A large group shows its last members, so that someone who was just added is seen.
  const folds = members.length > CHIPS_SHOWN;
  const fold = button(unfolded ? "Show fewer" : `Show all ${members.length}`, toggle, {
    class: "link",
    "data-control": "fold",
  });
  const shown = folds && !unfolded ? members.slice(1 - CHIPS_SHOWN) : members;
  // A button that is drawn again between press and release loses the click, as when a field is left for it.
  const look = JSON.stringify([members, members.map(nameOf), unfolded]);
  if (look !== drawn) refill(chips, [shown.map(chip), folds && html("li", { class: "fold" }, fold)], () => person);
  drawn = look;

  for (const actor of actors) {
    offer(
      actor,
      members.map((userId) => [userId, nameOf(userId)]),
    );
    actor.value = actorId() ?? "";
  }
}

function toggle() {
  unfolded = !unfolded;
  showPeople();
}

const chip = (userId, place) =>
  html(
    "li",
    { title: userId },
    button(html("bdi", {}, nameOf(userId)), () => editProfile(userId), {
      "aria-label": `Edit ${nameOf(userId)}`,
      "data-control": `edit ${userId}`,
    }),
    button("×", () => chooseMembers(memberIds().filter((each) => each !== userId)), {
      class: "remove",
      "aria-label": `Remove ${nameOf(userId)}`,
      "data-control": `remove ${place}`,
    }),
  );

combobox(person, {
  strict: true,
  suggest: suggestPeople,
  pick: ({ userId }) => memberIds().includes(userId) || chooseMembers([...memberIds(), userId]),
});
select.addEventListener("change", () => (select.value ? chooseGroup(select.value) : chooseMembers(memberIds(), "")));
byId("edit-group").addEventListener("click", editGroup);
for (const actor of actors) actor.addEventListener("change", () => go({ as: actor.value }, { replace: true }));
