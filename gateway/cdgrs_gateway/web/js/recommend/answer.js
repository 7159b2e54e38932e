// Lays out an answer, or what stands in its place.

import { byId, fill, html, offer, say } from "../dom.js";
import { counted, listed } from "../format.js";
import { nameOf } from "../profiles.js";
import { emptyDomain, nobodyChosen, nothingLeft, removedInAll } from "./empty.js";
import { showList } from "./list.js";
import { showMap } from "./map.js";
import { memberTiles } from "./members.js";
import { showVerdicts } from "./reactions.js";

export function showAnswer(answer) {
  const { reply, request, entries } = answer;
  const names = reply.members.map(({ userId }) => nameOf(userId));
  offer(byId("actor"), reply.members.map(({ userId }, place) => [userId, names[place]]));
  layOut({
    title: `${reply.domain} for ${listed(names)}`,
    status: status(answer),
    warnings: warnings(answer),
    members: memberTiles(answer),
    empty: !entries.length && nothingLeft(reply, request),
    answer,
  });
  showVerdicts();
}

export const showWelcome = (domain) =>
  layOut({ empty: domain.serving && !domain.items ? emptyDomain(domain.name) : nobodyChosen() });

export const showFailure = (error) => layOut({ error });

function layOut({ title = "Recommendations", status = "", error = "", warnings = [], members, empty, answer }) {
  say(byId("answer-title"), title);
  say(byId("answer-status"), status);
  say(byId("answer-error"), error);
  if (byId("warnings").textContent !== warnings.join("")) {
    fill(byId("warnings"), warnings.map((text) => html("p", { class: "notice" }, text)));
  }
  fill(byId("members"), members);
  fill(byId("empty"), empty);
  byId("actor-field").hidden = !answer?.entries.length;
  showMap(answer?.entries ?? [], answer?.request.constraints);
  showList(answer);
}

function status({ reply, entries, earlier }) {
  const removed = removedInAll(reply);
  const moved = earlier && entries.filter(({ itemId }, place) => itemId !== earlier[place]?.itemId).length;
  return [
    counted(entries.length, "recommendation"),
    removed && `${counted(removed, "item")} filtered out`,
    earlier && (moved ? `${moved} moved` : "same order as before"),
  ].filter(Boolean).join(" · ");
}

function warnings({ reply, domain }) {
  const unknown = reply.unknownMemberIds;
  const effect = unknown.length < reply.members.length ? "they have no say" : "this list is not personal";
  return [
    unknown.length && `Nothing is known of ${listed(unknown.map(nameOf))}, so ${effect} until they rate something.`,
    reply.unreachable.length && `This answer had to do without ${listed(reply.unreachable)}, and may be less personal.`,
    reply.stale && "Redis cannot be reached: recent changes may be missing, and nothing can be saved.",
    domain.generation === "0" && "The models have not been learnt yet. Lists improve after a refresh, under System.",
  ].filter(Boolean);
}
