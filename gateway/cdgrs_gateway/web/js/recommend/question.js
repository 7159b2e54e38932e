// The form's domain, conditions and ranking. Its controls are named as the API names its fields.

import { Refusal } from "../api.js";
import { byId } from "../dom.js";
import { middleOfMap } from "./map.js";

export const form = byId("question");
const fields = form.elements;
const POSITION = /^\(?\s*([-+]?\d+(?:\.\d+)?)\s*[,;\s]\s*([-+]?\d+(?:\.\d+)?)\s*\)?$/;

/** Return a RecommendRequest that lacks only its people. */
export function readQuestion() {
  const conditions = {
    near: position(fields.near),
    withinKm: amount(fields.within_km),
    minPrice: amount(fields.min_price),
    maxPrice: amount(fields.max_price),
    openAt: fields.open_at.value.trim() || undefined,
    anyTags: tags(fields.any_tags),
    allTags: tags(fields.all_tags),
    noTags: tags(fields.no_tags),
  };
  const count = Object.values(conditions).filter((value) => value !== undefined).length;
  Object.assign(byId("condition-count"), { hidden: !count, textContent: `${count} set` });
  return {
    domain: fields.domain.value,
    model: fields.model.value,
    strategy: fields.strategy.value,
    targetDomainOnly: fields.target_domain_only.checked,
    ignoreNeeds: fields.ignore_needs.checked,
    constraints: { ...conditions, visited: fields.visited.value, keepUnknown: fields.keep_unknown.checked },
  };
}

/** Mark the control that a refusal names, and no other. Return its message in the form's own words. */
export function blame(refusal) {
  for (const control of fields) control.ariaInvalid = null;
  if (!refusal) return "";
  const [, name, problem] = /^(?:constraints\.)?([a-z_]+)\S*: (.*)/s.exec(refusal.message) ?? [];
  const control = name && fields.namedItem(name);
  if (!control) return refusal.message;
  control.ariaInvalid = "true";
  control.closest("details")?.setAttribute("open", "");
  return `${labelOf(control)}: ${problem.replace(/\b[a-z]+_[a-z_]+\b/g, quoteLabel)}`;
}

export function onQuestionChange(listener) {
  form.addEventListener("change", (event) => event.target.name && listener());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    listener();
  });
}

const labelOf = (control) => control.labels[0].firstChild.textContent.trim();

const quoteLabel = (name) => (fields.namedItem(name) ? `“${labelOf(fields[name])}”` : name);

function position(input) {
  if (!input.value.trim()) return undefined;
  const [, latitude, longitude] =
    POSITION.exec(input.value.trim()) ?? refuse(input, "must be a latitude and a longitude, such as 48.857, 2.352");
  return { latitude: Number(latitude), longitude: Number(longitude) };
}

function amount(input) {
  if (input.validity.badInput) refuse(input, "must be a number");
  return input.value ? input.valueAsNumber : undefined;
}

function tags(input) {
  const typed = input.value.split(",").map((tag) => tag.trim()).filter(Boolean);
  return typed.length ? typed : undefined;
}

function refuse(input, problem) {
  throw new Refusal("invalid_argument", `${input.name}: ${problem}`);
}

byId("use-centre").addEventListener("click", () => {
  const { latitude, longitude } = middleOfMap();
  fields.near.value = `${latitude.toFixed(4)}, ${longitude.toFixed(4)}`;
  form.requestSubmit();
});

// Where the form stands above the list, it starts short.
if (matchMedia("(width < 760px)").matches) {
  for (const section of form.querySelectorAll("details")) section.open = false;
}
