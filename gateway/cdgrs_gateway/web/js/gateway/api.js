// Reading from the gateway's JSON API. Writes go through write.js.

import { Refusal } from "../errors.js";
import { exchange } from "./http.js";
import { askForKey, cancelCount, currentKey } from "./key.js";

/** Call a method such as "AdminService/GetStatus". If it needs a better key, ask for one and call again. */
export async function call(method, request = {}, seconds = undefined) {
  for (;;) {
    const [key, cancels] = [currentKey(), cancelCount()];
    try {
      return await exchange(`cdgrs.v1.${method}`, key, request, seconds);
    } catch (refusal) {
      const problem = keyProblem(refusal, key);
      if (!problem) throw refusal;
      if (key !== currentKey()) continue;
      // One Cancel also answers for the calls that were under way.
      if (cancels !== cancelCount() || !(await askForKey(problem))) throw new Refusal(refusal.code, problem);
    }
  }
}

/** Return every page of a listing. */
export async function callForAll(method, request) {
  const pages = [await call(method, request)];
  while (pages.at(-1).nextPageToken) pages.push(await call(method, { ...request, pageToken: pages.at(-1).nextPageToken }));
  return pages;
}

function keyProblem({ code, message }, key) {
  if (code === "unauthenticated") return key ? "The gateway no longer knows this tab's key." : "This gateway needs a key.";
  const scope = code === "permission_denied" && /\w+ scope/.exec(message);
  return scope && `That needs a key with ${scope[0]}.`;
}
