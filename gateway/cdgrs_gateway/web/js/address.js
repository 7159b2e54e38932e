// The page's one state: the view and the question, as `#recommend?member=asha&domain=hotels`.
// It stands after the `#`, which no browser sends, so that ids reach no proxy's log.

const listeners = [];

export const currentView = () => location.hash.slice(1).split("?")[0];

/** A copy of the question, as URLSearchParams. A name without a value counts as left out. */
export const question = () =>
  new URLSearchParams([...new URLSearchParams(location.hash.replace(/^[^?]*/, ""))].filter(([, value]) => value));

export const addressOf = (view, asked) => `#${view}${asked.size ? "?" : ""}${asked}`;

/** Return a copy of a question with some names set to a value or a list. An empty one removes the name. */
export function changed(asked, changes) {
  const copy = new URLSearchParams(asked);
  for (const [name, values] of Object.entries(changes)) {
    copy.delete(name);
    for (const value of [values].flat().filter(Boolean)) copy.append(name, value);
  }
  copy.sort();
  return copy;
}

/** Show another question. With `replace`, Back passes over the present one. */
export function goTo(asked, { replace = false } = {}) {
  if (String(asked) === String(changed(question(), {}))) return;
  history[replace ? "replaceState" : "pushState"](null, "", addressOf(currentView(), asked));
  announce();
}

export const go = (changes, options) => goTo(changed(question(), changes), options);

export const onAddressChange = (listener) => listeners.push(listener);

const announce = () => listeners.forEach((listener) => listener());

addEventListener("hashchange", announce);
