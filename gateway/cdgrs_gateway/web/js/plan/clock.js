// Times on the clock of the places, which need not be the browser's.

const DAY_MILLISECONDS = 86_400_000;

export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** What a zone's clocks show at an instant, as "2027-01-08T10:00". Swedish writes dates as ISO 8601 does. */
export const onClock = (instant, timeZone) =>
  new Date(instant).toLocaleString("sv-SE", { timeZone }).slice(0, 16).replace(" ", "T");

/** The instant when a zone's clocks show `local`. The second round settles a day on which they change. */
export function instantOf(local, zone) {
  const asUtc = (text) => Date.parse(`${text}Z`);
  let instant = asUtc(local);
  for (let round = 0; round < 2; round++) instant += asUtc(local) - asUtc(onClock(instant, zone));
  return new Date(instant).toISOString();
}

export const tomorrowAt = (time) => `${onClock(Date.now() + DAY_MILLISECONDS).slice(0, 10)}T${time}`;
