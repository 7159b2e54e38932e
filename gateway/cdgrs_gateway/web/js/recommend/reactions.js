// Rating an item, and saying whether it was a good recommendation, as the chosen member.

import { call } from "../api.js";
import { byId, html } from "../dom.js";
import { counted } from "../format.js";
import { nameOf } from "../profiles.js";
import { toast } from "../toast.js";

const MOST_BUTTONS = 11;
const actor = byId("actor");
const verdicts = new Map();
let reacted;
let queue = Promise.resolve();

export const onReaction = (listener) => (reacted = listener);

export const titleOf = (entry) => entry.item?.name || entry.itemId;

export function reactionControls(entry, domain) {
  const give = (rating) => act((userId) => rate(userId, entry, domain.name, rating));
  const values = ratingValues(domain);
  const verdict = (word) => {
    const control = button(word, word, () => act((userId) => judge(userId, entry, domain.name, word)));
    control.dataset.subject = subject(domain.name, entry);
    return control;
  };
  const group = (label, name, controls) =>
    html("div", { role: "group", "aria-label": name }, html("span", { class: "quiet" }, label), controls);
  return html(
    "footer",
    {},
    group(
      "Rate",
      `Rate ${titleOf(entry)}`,
      values ? values.map((value) => button(value, value, () => give(value))) : ratingForm(domain, give),
    ),
    entry.answerId && group("Feedback", `Feedback on ${titleOf(entry)}`, ["Good", "Bad"].map(verdict)),
  );
}

/** Press the buttons of the verdicts that the chosen member has given on this page. */
export function showVerdicts() {
  for (const control of document.querySelectorAll("[data-subject]")) {
    const given = verdicts.get(control.dataset.subject + actor.value);
    control.ariaPressed = String(given === control.textContent);
  }
}

const subject = (domain, entry) => JSON.stringify([domain, entry.itemId]);

/** The second click of a double click would land on whichever item has moved under the pointer. */
const button = (name, text, action) =>
  html("button", { type: "button", "data-control": name, onclick: (event) => event.detail > 1 || action() }, text);

/** Whole or half steps from one end of the scale to the other, or null if they do not fit a row. */
function ratingValues({ minRating, maxRating }) {
  const step = [1, 0.5].find((each) => minRating % each === 0 && maxRating % each === 0);
  const length = (maxRating - minRating) / step + 1;
  return length <= MOST_BUTTONS ? Array.from({ length }, (_, place) => minRating + place * step) : null;
}

function ratingForm({ minRating: min, maxRating: max }, give) {
  const range = `${min} to ${max}`;
  const input = html("input", {
    type: "number", min, max, step: "any", required: "", placeholder: range,
    "aria-label": `Rating from ${range}`, "data-control": "rating",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    give(input.valueAsNumber);
  };
  return html("form", { onsubmit }, input, html("button", { "data-control": "save" }, "Save"));
}

/** Writes go one at a time, so that the last one pressed is the one that stays. */
function act(write) {
  const userId = actor.value;
  queue = queue
    .then(() => write(userId))
    .then(reacted, (error) => toast(`Not saved. ${error.message}`, { failed: true }));
}

async function rate(userId, entry, domain, rating) {
  const { itemId } = entry;
  const put = (value) => call("RatingService/PutRatings", { domain, ratings: [{ userId, itemId, rating: value }] });
  const { ratings } = await call("RatingService/ListRatings", { domain, userId });
  const before = ratings.find((each) => each.itemId === itemId);
  if ((await put(rating)).counts.outdated) throw new Error("A rating with a later timestamp is already stored.");
  const undo = async () => {
    await (before ? put(before.rating) : call("RatingService/DeleteRating", { domain, userId, itemId }));
    toast("The rating is undone.");
  };
  toast(`${nameOf(userId)} gave ${titleOf(entry)} a rating of ${rating}.`, { undo: () => act(undo) });
}

async function judge(userId, entry, domain, word) {
  const { answerId, itemId } = entry;
  const key = subject(domain, entry) + userId;
  const request = { answerId, itemId, userId, verdict: `VERDICT_${word.toUpperCase()}` };
  const { neighborCount } = await call("RecommendationService/SendFeedback", request);
  verdicts.set(key, word);
  const undo = async () => {
    await call("RecommendationService/WithdrawFeedback", { domain, itemId, memberIds: [userId] });
    verdicts.delete(key);
    toast("The verdict is withdrawn.");
  };
  const effect = neighborCount
    ? `Their trust in ${counted(neighborCount, "like-minded user")} has moved.`
    : "No like-minded user was behind it, so no trust has moved.";
  toast(`${nameOf(userId)} found ${titleOf(entry)} a ${word.toLowerCase()} pick. ${effect}`, { undo: () => act(undo) });
}

actor.addEventListener("change", showVerdicts);
