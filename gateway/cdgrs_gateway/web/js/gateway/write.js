// The one way to make a write: one at a time, under a request id, and again if no clear answer comes.

import { attempt, Refusal } from "../errors.js";
import { call } from "./api.js";

const PAUSES_MILLISECONDS = [300, 1000, 3000];
const TRY_SECONDS = 10;
const IN_DOUBT = ["unavailable", "deadline_exceeded", "cancelled", "internal", "unknown"];
// These take no request id, since sending one again changes nothing.
const WITHOUT_ID = ["RecommendationService/SendFeedback", "RecommendationService/WithdrawFeedback"];
let queue = Promise.resolve();

/** Run `work(write)` after all earlier changes, so that the last press is the one that stays. Resolves as `attempt`. */
export function change(slot, work) {
  const outcome = queue.then(() => attempt(slot, () => work(write)));
  queue = outcome.catch(reportError);
  return outcome;
}

/** Browsers offer `randomUUID` only to pages that come by HTTPS or from this machine. */
export const randomId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

async function write(method, request) {
  const sent = WITHOUT_ID.includes(method) ? request : { ...request, requestId: randomId() };
  for (let tries = 0; ; tries++) {
    try {
      return await call(method, sent, TRY_SECONDS);
    } catch (refusal) {
      const inDoubt = IN_DOUBT.includes(refusal.code);
      if (!inDoubt && !tries) throw refusal;
      if (!inDoubt || tries === PAUSES_MILLISECONDS.length) {
        throw new Refusal(
          "in_doubt",
          `This may or may not be saved, and is safe to do again. Last answer: ${refusal.message}`,
        );
      }
      await new Promise((resume) => setTimeout(resume, PAUSES_MILLISECONDS[tries]));
    }
  }
}
