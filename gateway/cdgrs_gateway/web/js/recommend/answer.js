// Lays out an answer, or what stands in its place.

import { byId, fill, refill, say } from "../dom.js";
import { counted, listed, number } from "../format.js";
import { nameOf } from "../people/profiles.js";
import { emptyDomain, nobodyChosen, nothingLeft } from "./empty.js";
import { showList } from "./list.js";
import { memberTiles } from "./members.js";
import { needsIn } from "./request.js";
import { remarks, showWarnings } from "./warnings.js";

const TILES_SHOWN = matchMedia("(width < 760px)").matches ? 0 : 4;
let membersFolded;

export function showAnswer(answer) {
  const { domain, reply, entries = [] } = answer;
  const members = reply?.members ?? [];
  say(
    byId("answer-title"),
    reply ? `${reply.domain} for ${listed(members.map(({ userId }) => nameOf(userId)))}` : "Recommendations",
  );
  say(byId("answer-status"), reply ? status(answer) : "");
  showWarnings(byId("warnings"), reply ? warnings(answer) : []);
  refill(byId("members"), reply && memberTiles(answer), () => byId("answer-title"));
  foldMembers(members.length);
  if (reply) fill(byId("empty"), !entries.length && nothingLeft(answer.ways));
  else fill(byId("empty"), domain.serving && !domain.items ? emptyDomain(domain.name) : nobodyChosen());
  byId("answer-actor").hidden = !entries.length;
  showList(reply && answer);
}

/** Many members start folded away, so that the list stays in sight. The user's own choice lasts. */
function foldMembers(count) {
  const section = byId("members-section");
  section.hidden = !count;
  if (membersFolded !== count > TILES_SHOWN) section.open = !(membersFolded = count > TILES_SHOWN);
}

function status({ reply, entries, earlier }) {
  const removed = Object.values(reply.removed).reduce((sum, count) => sum + count, 0);
  const moved = earlier && entries.filter(({ itemId }, place) => itemId !== earlier[place]?.itemId).length;
  return [
    counted(entries.length, "recommendation"),
    reply.matchCount > 0 && `${number(reply.matchCount)} matching the search`,
    removed && `${counted(removed, "item")} filtered out`,
    earlier && (moved ? `${moved} moved` : "same order as before"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function warnings({ reply, request, entries, domain, asked }) {
  const lifted = needsIn(asked).filter((need) => need.lifted);
  const unmatched = entries.length > 0 && reply.unmatchedWords.map((word) => `“${word}”`);
  return [
    ...remarks(reply, request.targetDomainOnly && reply.domain),
    lifted.length && `Lifted for this list: ${listed(lifted.map(({ userId, text }) => `${nameOf(userId)} ${text}`))}.`,
    unmatched.length && `No place that meets the conditions has ${listed(unmatched)}.`,
    domain.generation === "0" &&
      "This list was made before the models were learnt. Lists improve after a refresh, under System.",
  ];
}
