// Setting or removing one member's rating or verdict. `subject` has the domain, userId and itemId.

import { Refusal } from "../errors.js";
import { call } from "../gateway/api.js";

/** `rating` may be an earlier entry, which returns with its own date. */
export async function putRating(write, { domain, userId, itemId }, { rating, timestamp } = {}) {
  // The newest date wins, so a rating with an old one needs the newer out of its way.
  if (rating === undefined || timestamp) await write("RatingService/DeleteRating", { domain, userId, itemId });
  if (rating === undefined) return;
  const { counts } = await write("RatingService/PutRatings", { domain, ratings: [{ userId, itemId, rating, timestamp }] });
  if (counts.outdated) throw new Refusal("aborted", "Not saved: a rating with a later date is stored.");
}

/** A verdict names an answer with its item. If that is no longer saved, a list of this one item takes its place. */
export async function putVerdict(write, { domain, userId, itemId }, { verdict, answerId } = {}) {
  if (!verdict) return write("RecommendationService/WithdrawFeedback", { domain, itemId, memberIds: [userId] });
  const send = (answer) => write("RecommendationService/SendFeedback", { answerId: answer, itemId, userId, verdict });
  try {
    if (answerId) return await send(answerId);
  } catch (refusal) {
    if (!["not_found", "invalid_argument"].includes(refusal.code)) throw refusal;
  }
  const constraints = { shortlistItemIds: [itemId], visited: "VISITED_KEEP" };
  const fresh = await call("RecommendationService/Recommend", {
    domain,
    memberIds: [userId],
    constraints,
    ignoreNeeds: true,
    label: "page-verdict",
  });
  if (!fresh.answerId) throw new Refusal("not_found", "This place cannot be recommended now, so it takes no new verdict.");
  return send(fresh.answerId);
}
