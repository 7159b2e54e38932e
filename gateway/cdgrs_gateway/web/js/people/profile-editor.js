// The dialog that edits a person's name, needs and tastes. It writes only the fields that were changed.

import { question } from "../address.js";
import { byId, say } from "../dom.js";
import { attempt, clearError } from "../errors.js";
import { change } from "../gateway/write.js";
import { askAgain } from "../question/again.js";
import { suggestTags } from "../question/suggestions.js";
import { amount, tags } from "../question/values.js";
import { toast } from "../toast.js";
import { loadProfiles, nameOf, profileOf } from "./profiles.js";

const [dialog, errors] = ["profile-dialog", "profile-error"].map(byId);
const controls = dialog.querySelector("form").elements;
let userId, domain;

// For each control: its field's name in JSON, how its text is read, and whether it holds in one domain only.
const FIELDS = {
  name: { json: "name", read: (text) => text.trim() },
  required_tags: { json: "requiredTags", read: tags },
  liked_tags: { json: "likedTags", read: tags },
  disliked_tags: { json: "dislikedTags", read: tags },
  required_here: { json: "requiredTags", read: tags, inDomain: "required_tags" },
  budget: { json: "budget", read: (text) => amount(text, "budget"), inDomain: "budget" },
};

export const editProfile = (chosen) =>
  attempt(byId("people-error"), async () => {
    await loadProfiles([chosen]);
    [userId, domain] = [chosen, question().get("domain")];
    const profile = profileOf(userId);
    for (const [name, { json, inDomain }] of Object.entries(FIELDS)) {
      const value = (inDomain ? profile?.domains[domain] : profile)?.[json];
      controls[name].value = controls[name].defaultValue = [value ?? []].flat().join(", ");
    }
    say(byId("profile-title"), `Profile of ${nameOf(userId)}`);
    say(byId("profile-domain"), `In ${domain} only`);
    clearError(errors);
    dialog.showModal();
  });

async function save(write) {
  const profile = { userId, domains: { [domain]: {} } };
  const updateFields = [];
  for (const [name, { json, read, inDomain }] of Object.entries(FIELDS)) {
    if (controls[name].value === controls[name].defaultValue) continue;
    (inDomain ? profile.domains[domain] : profile)[json] = read(controls[name].value);
    updateFields.push(inDomain ? `domains.${domain}.${inDomain}` : name);
  }
  if (!updateFields.length) return dialog.close();
  await write("ProfileService/PutProfiles", { profiles: [profile], updateFields });
  dialog.close();
  askAgain();
  toast("The profile is saved.");
}

for (const [name, { read }] of Object.entries(FIELDS)) if (read === tags) suggestTags(controls[name]);
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  change(errors, (write) => dialog.open && save(write));
});
