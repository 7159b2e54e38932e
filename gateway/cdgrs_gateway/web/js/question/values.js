// Reading what people type. Empty text gives undefined, and bad text a refusal that names the field.

import { refuse } from "../errors.js";

const POSITION = /^\s*\(?\s*([-+]?\d+(?:\.\d+)?)\s*[,;\s]\s*([-+]?\d+(?:\.\d+)?)\s*\)?\s*$/;
// Many phones offer only a decimal comma. Before three digits it might mean thousands, and is refused.
const AMOUNT = /^\s*(\d*\.?\d+|\d+,(?!\d{3}\b)\d+)\s*$/;

export function amount(text, field) {
  if (!text?.trim()) return undefined;
  return AMOUNT.test(text) ? Number(text.replace(",", ".")) : refuse(field, "must be a number such as 2.5 or 1200");
}

export function minutes(text, field) {
  if (!text?.trim()) return undefined;
  return /^\s*\d{1,6}\s*$/.test(text) ? Number(text) : refuse(field, "must be a whole number such as 90");
}

export function tags(text) {
  const typed = (text ?? "")
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
  return typed.length ? typed : undefined;
}

/** One position, or several with semicolons between them. */
export function positions(text, field) {
  const parts = POSITION.test(text) ? [text] : (text ?? "").split(";").filter((part) => part.trim());
  return parts.map((part) => {
    const [latitude, longitude] = POSITION.exec(part)?.slice(1).map(Number) ?? [];
    if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return { latitude, longitude };
    refuse(field, "must be one of the suggested places, or a latitude and a longitude such as 48.857, 2.352");
  });
}

export const positionText = ({ latitude, longitude }) => `${latitude.toFixed(4)}, ${longitude.toFixed(4)}`;
