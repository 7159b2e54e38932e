// Who is going: the question's saved `group`, or its `member`s. `edited` names the group that those began as.

import { go, question } from "../address.js";
import { callForAll } from "../gateway/api.js";

let groups = new Map();

export const savedGroups = () => [...groups.values()];

export const groupOf = (groupId) => groups.get(groupId);

export const groupName = ({ name, groupId }) => name || groupId;

export async function loadGroups() {
  const pages = await callForAll("GroupService/ListGroups", { pageSize: 1000 });
  groups = new Map(pages.flatMap((page) => page.groups).map((group) => [group.groupId, group]));
}

export const memberIds = (asked = question()) =>
  asked.has("group") ? (groupOf(asked.get("group"))?.memberIds ?? []) : [...new Set(asked.getAll("member"))];

/** The people's part of a request. */
export const peopleOf = (asked) => (asked.has("group") ? { groupId: asked.get("group") } : { memberIds: memberIds(asked) });

/** The member who rates and gives feedback. */
export const actorId = (asked = question()) =>
  memberIds(asked).find((each) => each === asked.get("as")) ?? memberIds(asked)[0];

export const chooseGroup = (groupId) => go({ group: groupId, member: [], edited: "", lift: [] });

export function chooseMembers(userIds, edited = question().get("group") ?? question().get("edited")) {
  go({ group: "", member: userIds, edited: userIds.length ? edited : "" });
}
