// The first view: the list that answers the address's question. Rating a place leaves it as it is.

import { byId } from "../dom.js";
import { call } from "../gateway/api.js";
import { actorId, memberIds } from "../people/party.js";
import { askAgain } from "../question/again.js";
import { asker } from "../question/asking.js";
import { domainOf } from "../question/domains.js";
import { prepare } from "../question/form.js";
import { onReaction, showStored } from "../reactions/controls.js";
import { forgetStored } from "../reactions/stored.js";
import { showAnswer } from "./answer.js";
import { waysOut } from "./loosening.js";
import { needsIn, recommendRequest } from "./request.js";

const PAGE_SIZE = 10;
const update = byId("update");
const answers = asker(byId("answer"), { reads: (name) => !/^(as$|edited$|plan_|outcomes_|system_)/.test(name), ask, show });
let shown = null;

export function open() {
  answers.open();
  if (shown?.reply && isOvertaken() && byId("answer").ariaBusy === "false") askAgain();
  if (shown?.entries?.length && actorId()) showStored(shown.domain.name);
}

const partyOf = (asked) => JSON.stringify([memberIds(asked), needsIn(asked)]);

/** Whether the members or their needs have changed since the list was made. */
const isOvertaken = () => shown.party !== partyOf(shown.asked);

async function more() {
  await prepare(shown.asked);
  return isOvertaken() ? ask(shown.asked) : { ...(await withNextPage(shown)), firstAdded: shown.entries.length };
}

/** Asked again, a question gets as many pages as before. One long page would reorder a fair list. */
async function ask(asked) {
  const domain = domainOf(asked);
  if (!memberIds(asked).length || (domain.serving && !domain.items)) return { domain, provisional: true };
  const request = { ...recommendRequest(asked), pageSize: PAGE_SIZE };
  const earlier =
    JSON.stringify(request) === JSON.stringify(shown?.request) && shown.entries.length ? shown.entries : undefined;
  let answer = await withNextPage({ domain, asked, request, party: partyOf(asked), entries: [] });
  while (answer.reply.nextPageToken && answer.entries.length < earlier?.length) answer = await withNextPage(answer);
  return { ...answer, earlier, ways: answer.entries.length ? [] : await waysOut(asked) };
}

/** Each page is a saved answer of its own, which feedback on its entries has to name. */
async function withNextPage({ domain, asked, request, party, reply: last, entries }) {
  const reply = await call("RecommendationService/Recommend", { ...request, pageToken: last?.nextPageToken });
  const added = reply.recommendations.map((entry) => ({ ...entry, answerId: reply.answerId }));
  return { domain, asked, request, party, reply: last ? joined(last, reply) : reply, entries: [...entries, ...added] };
}

/** What was said of the first page still holds, and so does whatever any page had to do without. */
const joined = (earlier, { nextPageToken, unreachable, stale }) => ({
  ...earlier,
  nextPageToken,
  unreachable: [...new Set([...earlier.unreachable, ...unreachable])],
  stale: earlier.stale || stale,
});

function show(answer) {
  shown = answer;
  showAnswer(answer);
  if (!answer.firstAdded) {
    if (document.activeElement === update) byId("answer-title").focus();
    update.hidden = true;
    forgetStored();
  }
  if (answer.entries?.length) showStored(answer.domain.name);
}

onReaction(() => (update.hidden = !shown?.reply));
update.addEventListener("click", askAgain);
byId("more").addEventListener("click", () => answers.extend(more));
