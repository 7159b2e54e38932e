// Calls to the gateway's JSON API.

import { askForKey, currentKey } from "./key.js";

/** A failure to show to the user. The message is `field: problem` when one field is to blame. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Call a method such as "AdminService/GetStatus". If it needs a better key, ask for one and call again. */
export async function call(method, request = {}) {
  for (;;) {
    const key = currentKey();
    const { ok, reply } = await post(method, request, key);
    if (ok) return reply;
    const problem = keyProblem(reply, key);
    if (!problem) throw new Refusal(reply.code, reply.message);
    if (key === currentKey() && !(await askForKey(problem))) throw new Refusal(reply.code, problem);
  }
}

/**
 * Return `run(work, show, fail)`, which passes on the outcome of `work()` unless `run` has been called
 * again meanwhile. Replies can arrive in any order, and an old one must not replace a newer one.
 */
export function newestOnly() {
  let newest = 0;
  return async (work, show, fail) => {
    const turn = ++newest;
    try {
      const result = await work();
      if (turn === newest) show(result);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (turn === newest) fail(error);
    }
  };
}

async function post(method, request, key) {
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  try {
    const response = await fetch(`cdgrs.v1.${method}`, { method: "POST", headers, body: JSON.stringify(request) });
    return { ok: response.ok, reply: await response.json() };
  } catch {
    throw new Refusal("unavailable", "The gateway does not answer. Is the cluster running?");
  }
}

function keyProblem({ code, message }, key) {
  if (code === "unauthenticated") return key ? "The gateway does not know that key." : "This gateway needs a key.";
  const scope = code === "permission_denied" && /\w+ scope/.exec(message);
  return scope && `That needs a key with ${scope[0]}.`;
}
