// All that one member has said in a domain, newest first, to change or take back. Rows stay until it is opened again.

import { combobox } from "../combobox.js";
import { button, byId, fill, html, note, say } from "../dom.js";
import { Refusal } from "../errors.js";
import { counted, day, listed, titleOf } from "../format.js";
import { call } from "../gateway/api.js";
import { change } from "../gateway/write.js";
import { actorId } from "../people/party.js";
import { nameOf } from "../people/profiles.js";
import { asker } from "../question/asking.js";
import { domainOf } from "../question/domains.js";
import { toast } from "../toast.js";
import { putChoice } from "./choice.js";
import { reactionControls, showStored } from "./controls.js";
import { readStored } from "./stored.js";

const PAGE_SIZE = 10;
const ANSWERS_SEARCHED = 1000;
const [view, list, more] = ["ratings", "rated", "more-rated"].map(byId);
let shown;

const answers = asker(view, { reads: (name) => ["domain", "group", "member", "as"].includes(name), ask, show });

export const { open } = answers;

async function ask(asked) {
  const [domain, userId] = [domainOf(asked), actorId(asked)];
  if (!userId) return { waiting: [], added: [], provisional: true };
  const [ratings, verdicts, { answers }] = await Promise.all([
    readStored("ratings", domain.name, userId),
    readStored("verdicts", domain.name, userId).catch(() => []), // `showStored` reports it.
    call("RecommendationService/ListAnswers", { userId, pageSize: ANSWERS_SEARCHED }),
  ]);
  const outings = answers.flatMap((answer) =>
    (answer.choice?.items ?? [])
      .filter((each) => each.domain === domain.name)
      .map(({ itemId }) => ({ itemId, answer, createTime: answer.choice.createTime })),
  );
  const events = [...ratings.values(), ...verdicts.values(), ...outings].map((each) => ({
    ...each,
    time: each.timestamp ?? each.createTime,
  }));
  events.sort((a, b) => new Date(b.time ?? 0) - new Date(a.time ?? 0));
  const waiting = [...Map.groupBy(events, ({ itemId }) => itemId)].map(([itemId, its]) => ({ itemId, events: its }));
  return { ...(await nextRows({ domain, waiting })), userId, count: waiting.length };
}

async function nextRows({ domain, waiting }) {
  const withItem = async (entry) => {
    const { item } = await call("ItemService/GetItem", { domain: domain.name, itemId: entry.itemId }).catch(() => ({}));
    return { ...entry, item };
  };
  return {
    domain,
    waiting: waiting.slice(PAGE_SIZE),
    added: await Promise.all(waiting.slice(0, PAGE_SIZE).map(withItem)),
    provisional: true,
  };
}

function show(answer) {
  const { domain, userId, count, added, waiting, continued } = (shown = answer);
  if (!continued) {
    say(byId("ratings-title"), userId ? `What ${nameOf(userId)} has said of ${domain.name}` : "Ratings");
    say(byId("ratings-status"), userId ? counted(count, "place") : "Add a person to see their ratings.");
    view.querySelector(".actor").hidden = byId("place-field").hidden = !userId;
    fill(list);
  }
  const rows = added.map(row);
  list.append(...rows);
  if (continued) rows[0].focus();
  more.hidden = !waiting.length;
  if (domain) showStored();
}

function row(entry) {
  const { itemId, events = [] } = entry;
  return html(
    "li",
    { class: "card panel", tabindex: -1, "data-item": itemId },
    html("header", {}, html("h3", { dir: "auto" }, titleOf(entry)), events[0]?.time && note(day(events[0].time))),
    events.filter(({ answer }) => answer).map(outing),
    reactionControls(entry, shown.domain),
  );
}

function outing({ answer, time }) {
  const text = `Went here on ${day(time)}${answer.plans.length ? ", as part of a plan" : ""}: ${listed(answer.memberIds.map(nameOf))}. `;
  const errors = html("div", {});
  const takeBack = async (write) => {
    await putChoice(write, answer.firstAnswerId || answer.answerId);
    line.closest(".card")?.focus();
    line.remove();
    toast("The visit is taken back.");
  };
  const line = html(
    "div",
    {},
    text,
    button("Take back the visit", () => change(errors, takeBack), { class: "link" }),
    errors,
  );
  return line;
}

combobox(byId("place"), {
  strict: true,
  async suggest(search) {
    if (!search.trim()) return [];
    const { items } = await call("ItemService/SearchItems", { domain: shown.domain.name, search, pageSize: 8 });
    if (!items.length) throw new Refusal("not_found", `No place in ${shown.domain.name} has such a name.`);
    return items.map(({ item }, place) => ({
      item,
      label: item.name || item.itemId,
      note: item.tags[0],
      preferred: !place,
    }));
  },
  pick({ item }) {
    const found = [...list.children].find((each) => each.dataset.item === item.itemId) ?? row({ itemId: item.itemId, item });
    shown.waiting = shown.waiting.filter(({ itemId }) => itemId !== item.itemId);
    more.hidden = !shown.waiting.length;
    list.prepend(found);
    found.focus();
    showStored();
  },
});
more.addEventListener("click", () => answers.extend(async () => ({ ...(await nextRows(shown)), continued: true })));
