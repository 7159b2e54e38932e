// The first view: asks the question again whenever it changes, and shows the newest answer.

import { call, newestOnly } from "../api.js";
import { byId, offer } from "../dom.js";
import { loadProfiles } from "../profiles.js";
import { clearToast } from "../toast.js";
import { showAnswer, showFailure, showWelcome } from "./answer.js";
import { chosenPeople, loadGroups, onPeopleChange } from "./people.js";
import { blame, form, onQuestionChange, readQuestion } from "./question.js";
import { onReaction } from "./reactions.js";

const PAGE_SIZE = 10;
const LARGEST_PAGE = 1000;
const newest = newestOnly();
let domains = new Map();
let shown = null;

export function open() {
  domains.clear();
  load(() => ask(shown));
}

/** Ask the form's question. To follow an `earlier` answer, ask for as many items as it has. */
async function ask(earlier) {
  if (!isSettled(currentDomain())) await Promise.all([loadDomains(), loadGroups()]);
  const [domain, people] = [currentDomain(), chosenPeople()];
  if (!people || (domain.serving && !domain.items)) return { domain };
  const request = { ...readQuestion(), ...people };
  const pageSize = Math.min(Math.max(earlier?.entries.length ?? 0, PAGE_SIZE), LARGEST_PAGE);
  return { domain, request, earlier: earlier?.entries, ...(await page({ ...request, pageSize })) };
}

async function nextPage({ domain, request, reply, entries }) {
  const next = await page({ ...request, pageSize: PAGE_SIZE, pageToken: reply.nextPageToken });
  return { domain, request, reply: next.reply, entries: [...entries, ...next.entries], firstAdded: entries.length };
}

/** Each page is a saved answer of its own, which feedback on its entries has to name. */
async function page(request) {
  const reply = await call("RecommendationService/Recommend", request);
  await loadProfiles(reply.members.map((member) => member.userId));
  return { reply, entries: reply.recommendations.map((entry) => ({ ...entry, answerId: reply.answerId })) };
}

async function loadDomains() {
  const status = await call("AdminService/GetStatus");
  domains = new Map(status.domains.map((domain) => [domain.name, domain]));
  const largest = status.domains.reduce((a, b) => (b.items > a.items ? b : a));
  offer(form.elements.domain, status.domains.map(({ name }) => [name, name]), largest.name);
}

const currentDomain = () => domains.get(form.elements.domain.value);

/** A domain that was down, empty or not yet refreshed is looked at again before each question. */
const isSettled = (domain) => domain?.items > 0 && domain.generation !== "0";

function load(work) {
  byId("answer").ariaBusy = "true";
  newest(work, (answer) => settle(answer), (refusal) => settle(null, refusal));
}

function settle(answer, refusal) {
  byId("answer").ariaBusy = "false";
  shown = answer?.reply ? answer : null;
  const problem = blame(refusal);
  if (refusal) showFailure(problem);
  else if (shown) showAnswer(shown);
  else showWelcome(answer.domain);
}

/** The list on the screen no longer answers the form, so nothing may build on it. */
function askAfresh() {
  shown = null;
  clearToast();
  load(ask);
}

onPeopleChange(askAfresh);
onQuestionChange(askAfresh);
onReaction(() => load(() => ask(shown)));
byId("more").addEventListener("click", () => {
  if (byId("answer").ariaBusy === "false") load(() => nextPage(shown));
});
