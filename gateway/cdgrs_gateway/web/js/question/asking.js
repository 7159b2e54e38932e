// How a view answers the address's question: when it asks, and what it shows meanwhile and after an error.

import { changed, question } from "../address.js";
import { loader } from "../errors.js";
import { onAskAgain } from "./again.js";
import { prepare } from "./form.js";

/**
 * `open()` calls `ask(asked)` and then `show(answer)`, unless the same question is already answered. So a visit to
 * another view leaves an answer as it is, and so does an error, which only marks it as outdated. An answer that is
 * `provisional` is asked for anew each time. `reads(name)` says which names of the address make up the question.
 * `extend(work)` shows a longer version of the present answer.
 */
export function asker(view, { reads, ask, show }) {
  const load = loader(view.querySelector(".errors"));
  let [answered, newest] = [null, null];

  function run(work, key, isNew) {
    [answered, view.ariaBusy] = [key, "true"];
    const settle = (lasting, outdated) => {
      [answered, view.ariaBusy] = [lasting ? key : null, "false"];
      view.classList.toggle("outdated", outdated);
    };
    const succeed = (answer) => {
      if (!answer) return settle(false, view.classList.contains("outdated"));
      settle(!answer.provisional, false);
      show(answer);
    };
    load(work, succeed, () => settle(!isNew, isNew));
  }

  function open() {
    const asked = changed(question(), {});
    const key = String(new URLSearchParams([...asked].filter(([name]) => reads(name))));
    if (key === answered) return;
    newest = asked;
    // Answers are saved and counted, so a question that has been replaced or left meanwhile is not sent.
    run(() => prepare(asked).then(() => asked === newest && !view.hidden && ask(asked)), key, true);
  }

  onAskAgain(() => {
    answered = null;
    if (!view.hidden) open();
  });
  return { open, extend: (work) => view.ariaBusy === "false" && run(work, answered, false) };
}
