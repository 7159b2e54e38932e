// People's profiles as they were last read, so that they are shown by name.

import { callForAll } from "../gateway/api.js";

const profiles = new Map();

export const profileOf = (userId) => profiles.get(userId);

/** Where two people share a name, each is shown with their id. */
export function nameOf(userId) {
  const name = profileOf(userId)?.name;
  const shared = name && [...profiles.values()].some((other) => other.name === name && other.userId !== userId);
  return shared ? `${name} (${userId})` : name || userId;
}

/** Read these users' profiles afresh. */
export async function loadProfiles(userIds) {
  if (!userIds.length) return;
  const pages = await callForAll("ProfileService/ListProfiles", { userIds });
  for (const userId of userIds) profiles.delete(userId);
  for (const profile of pages.flatMap((page) => page.profiles)) profiles.set(profile.userId, profile);
}
