// One exchange with the gateway. Paths are relative, so the page works under any prefix.

import { Refusal } from "../errors.js";

const PATIENCE_SECONDS = 30;

const silence = () => new Refusal("unavailable", "The gateway does not answer.");

/** POST `request`, or GET without one. A proxy's own error, which has no code of ours, counts as no answer. */
export async function exchange(path, key, request, seconds = PATIENCE_SECONDS) {
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const giveUp = new AbortController();
  const timer = seconds < Infinity && setTimeout(() => giveUp.abort(), seconds * 1000);
  let response, reply;
  try {
    const method = request ? "POST" : "GET";
    response = await fetch(path, { method, headers, body: JSON.stringify(request), signal: giveUp.signal });
    reply = await response.json();
  } catch {
    throw silence();
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw typeof reply?.code === "string" ? new Refusal(reply.code, reply.message) : silence();
  return reply;
}
