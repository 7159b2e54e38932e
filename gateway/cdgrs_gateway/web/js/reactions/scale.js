// The ways to give a rating on a domain's scale.

import { html } from "../dom.js";

const MOST_BUTTONS = 11;

/** Whole or half steps from one end of the scale to the other, or null if they do not fit a row. */
export function ratingChoices({ minRating, maxRating }) {
  const step = [1, 0.5].find((each) => minRating % each === 0 && maxRating % each === 0);
  const length = (maxRating - minRating) / step + 1;
  return length <= MOST_BUTTONS ? Array.from({ length }, (_, place) => Array(2).fill(minRating + place * step)) : null;
}

export function ratingForm({ minRating: min, maxRating: max }, give) {
  const range = `${min} to ${max}`;
  const input = html("input", {
    type: "number",
    min,
    max,
    step: "any",
    required: "",
    placeholder: range,
    "aria-label": `Rating from ${range}`,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    give(input.valueAsNumber);
  };
  return html("form", { onsubmit }, input, html("button", {}, "Save"));
}
