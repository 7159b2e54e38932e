// What members have said of a domain's items, as the gateway last reported it.

import { callForAll } from "../gateway/api.js";

const LISTINGS = { ratings: "RatingService/ListRatings", verdicts: "RecommendationService/ListFeedback" };
const stored = new Map();
let reads = 0;

const keyOf = (kind, domain, userId) => JSON.stringify([kind, domain, userId]);

/** A member's entry for an item, where `kind` is "ratings" or "verdicts". */
export const storedOf = (kind, domain, userId, itemId) => stored.get(keyOf(kind, domain, userId))?.byItem.get(itemId);

export const forgetStored = () => stored.clear();

/** Read a member's entries afresh, by item id. A slow reply never replaces that of a later read. */
export async function readStored(kind, domain, userId) {
  const [key, turn] = [keyOf(kind, domain, userId), ++reads];
  const pages = await callForAll(LISTINGS[kind], { domain, userId });
  const byItem = new Map(pages.flatMap((page) => page[kind]).map((entry) => [entry.itemId, entry]));
  if (!(stored.get(key)?.turn > turn)) stored.set(key, { byItem, turn });
  return byItem;
}
