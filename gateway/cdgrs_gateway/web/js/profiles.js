// The profiles that the page has seen, so that people are shown by name.

import { call } from "./api.js";

const profiles = new Map();

export const profileOf = (userId) => profiles.get(userId);

export const nameOf = (userId) => profileOf(userId)?.name || userId;

export async function searchProfiles(search, pageSize) {
  const reply = await call("ProfileService/ListProfiles", { search, pageSize });
  for (const profile of reply.profiles) profiles.set(profile.userId, profile);
  return reply.profiles;
}

/**
 * Look up these users, once each. It never fails: someone whose profile is not found is shown by id.
 * Most users have no profile, and a browser would log each GetProfile for them as an error.
 */
export async function loadProfiles(userIds) {
  const load = async (userId) => {
    await searchProfiles(userId, 50);
    if (!profiles.has(userId)) profiles.set(userId, undefined);
  };
  await Promise.allSettled(userIds.filter((userId) => !profiles.has(userId)).map(load));
}
