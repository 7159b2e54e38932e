// Numbers and lists in words.

const LOCALE = "en-GB";

export const number = (value, decimals = 2) => value.toLocaleString(LOCALE, { maximumFractionDigits: decimals });

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const distance = (km) => (km < 0.9995 ? `${number(km * 1000, 0)} m` : `${number(km, 1)} km`);

export const moment = (time) => new Date(time).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "medium" });

/** "a, b and c", or "a, b, c and 7 others". */
export function listed(words, most = 5) {
  const shown = words.length > most ? [...words.slice(0, 3), `${words.length - 3} others`] : words;
  return new Intl.ListFormat(LOCALE).format(shown);
}

export const day = (time) => new Date(time).toLocaleDateString(LOCALE, { dateStyle: "medium" });

export const duration = (minutes) =>
  [minutes >= 60 && `${Math.floor(minutes / 60)} h`, (minutes % 60 || !minutes) && `${minutes % 60} min`]
    .filter(Boolean)
    .join(" ");

/** With a capital and a full stop. */
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

export const titleOf = ({ item, itemId }) => item?.name || itemId;
