// The buttons with which the chosen member rates an item and gives a verdict. They show what is stored.

import { question } from "../address.js";
import { button, byId, html, say } from "../dom.js";
import { loader } from "../errors.js";
import { number, titleOf } from "../format.js";
import { change } from "../gateway/write.js";
import { actorId, memberIds } from "../people/party.js";
import { nameOf } from "../people/profiles.js";
import { toast } from "../toast.js";
import { ratingChoices, ratingForm } from "./scale.js";
import { readStored, storedOf } from "./stored.js";
import { putRating, putVerdict } from "./writes.js";

const VERDICTS = { VERDICT_GOOD: "Good", VERDICT_BAD: "Bad" };
const KINDS = {
  ratings: { noun: "rating", field: "rating", put: putRating, words: (rating) => `a rating of ${number(rating)}` },
  verdicts: {
    noun: "verdict",
    field: "verdict",
    put: putVerdict,
    words: (verdict) => `a ${VERDICTS[verdict].toLowerCase()} pick`,
  },
};
const painters = new WeakMap();
const loaders = Object.keys(KINDS).map((kind) => [kind, loader(byId(`${kind}-error`))]);
let reacted;

export const onReaction = (listener) => (reacted = listener);

/** Show what is known of the chosen member's ratings and verdicts at once, and then what is stored. */
export function showStored(domain = question().get("domain")) {
  const userId = actorId();
  paintAll();
  for (const [kind, load] of loaders) load(() => readStored(kind, domain, userId), paintAll);
}

/** `extra` is one more control for the same row. */
export function reactionControls(entry, domain, extra) {
  const { itemId, answerId } = entry;
  const errors = html("div", {});
  const said = html("p", { class: "said quiet" });
  const valueOf = (kind, userId) => storedOf(kind, domain.name, userId, itemId)?.[KINDS[kind].field];
  const give = (kind, value) => {
    const subject = { domain: domain.name, userId: actorId(), itemId };
    react(errors, kind, subject, titleOf(entry), { [KINDS[kind].field]: value, answerId });
  };

  function row(kind, label, choices) {
    const control = (name) => ({ "data-control": `${itemId} ${kind} ${name}` });
    const buttons = choices?.map(([value, text]) => button(text, () => give(kind, value), control(value)));
    const remove = button("×", () => give(kind), {
      class: "remove",
      "aria-label": `Take back the ${KINDS[kind].noun}`,
      ...control(""),
    });
    const element = html(
      "div",
      { role: "group", "aria-label": `${label} ${titleOf(entry)}` },
      html("span", { class: "quiet" }, label),
      buttons ?? ratingForm(domain, (rating) => give(kind, rating)),
      remove,
    );
    const paint = () => {
      const given = valueOf(kind, actorId());
      buttons?.forEach((each, place) => (each.ariaPressed = String(choices[place][0] === given)));
      if (given === undefined && document.activeElement === remove) element.querySelector("button").focus();
      remove.classList.toggle("unneeded", given === undefined);
    };
    return { element, paint };
  }

  const rows = [row("ratings", "Rate", ratingChoices(domain)), row("verdicts", "Feedback", Object.entries(VERDICTS))];
  const footer = html(
    "footer",
    { class: "reactions" },
    rows.map(({ element }) => element),
    extra,
    said,
    errors,
  );
  painters.set(footer, () => {
    for (const { paint } of rows) paint();
    const saidBy = (userId) =>
      Object.entries(KINDS).flatMap(([kind, { words }]) =>
        valueOf(kind, userId) === undefined ? [] : words(valueOf(kind, userId)),
      );
    const speakers = memberIds().filter((userId) => saidBy(userId).length);
    say(said, speakers.map((userId) => `${nameOf(userId)}: ${saidBy(userId).join(", ")}`).join(" · "));
  });
  return footer;
}

const paintAll = () => document.querySelectorAll(".reactions").forEach((footer) => painters.get(footer)());

/** Pressing what is already stored writes nothing, so a double press leaves the first one's Undo as it is. */
function react(slot, kind, subject, title, wanted) {
  const { noun, field, put, words } = KINDS[kind];
  const read = async () => (await readStored(kind, subject.domain, subject.userId)).get(subject.itemId);
  const store = async (write, value) => {
    try {
      await put(write, subject, value);
    } finally {
      await read().catch(() => showStored(subject.domain)); // That says so, and tries again.
      paintAll();
      reacted();
    }
  };
  change(slot, async (write) => {
    const before = await read();
    if (before?.[field] === wanted[field]) return paintAll();
    await store(write, { ...wanted, answerId: wanted.answerId ?? before?.answerId });
    const undo = (undoSlot) => change(undoSlot, (again) => store(again, before).then(() => toast(`The ${noun} is undone.`)));
    const outcome = wanted[field] === undefined ? `the ${noun} is taken back` : words(wanted[field]);
    toast(`${nameOf(subject.userId)} on ${title}: ${outcome}.`, undo);
  });
}
