// "We went here": the one item, or plan, that a group took from an answer.

import { button, html } from "../dom.js";
import { listed } from "../format.js";
import { change } from "../gateway/write.js";
import { nameOf } from "../people/profiles.js";
import { toast } from "../toast.js";

// By the id of an answer's first page: the request that stored its choice.
const choices = new Map();
const painters = new WeakMap();

/** `chosen` is a PutChoiceRequest. Choosing again from the same answer replaces the choice. */
export function choiceButton(text, title, firstAnswerId, chosen) {
  const errors = html("div", {});
  const isChosen = () => JSON.stringify(choices.get(firstAnswerId)) === JSON.stringify(chosen);
  const press = () =>
    change(errors, async (write) => {
      if (isChosen()) return;
      const before = choices.get(firstAnswerId);
      const { gaveWayMemberIds: gaveWay } = await putChoice(write, firstAnswerId, chosen);
      const turn = gaveWay.length ? ` ${listed(gaveWay.map(nameOf))} gave way, and will have more say next time.` : "";
      const undo = (slot) =>
        change(slot, (again) => putChoice(again, firstAnswerId, before).then(() => toast("The choice is undone.")));
      toast(`Noted: you went ${title}.${turn}`, undo);
    });
  const control = button(text, press, { class: "choice", "aria-pressed": isChosen() });
  painters.set(control, () => (control.ariaPressed = String(isChosen())));
  return [control, errors];
}

/** Store an answer's choice, or with none take it back. */
export async function putChoice(write, firstAnswerId, chosen) {
  const reply = await (chosen
    ? write("ChoiceService/PutChoice", chosen)
    : write("ChoiceService/DeleteChoice", { answerId: firstAnswerId }));
  choices.set(firstAnswerId, chosen);
  for (const control of document.querySelectorAll(".choice")) painters.get(control)();
  return reply;
}
