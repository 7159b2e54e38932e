// What an answer had to do without, and whose turn it is. Lists and plans share these fields.

import { fill, html } from "../dom.js";
import { listed } from "../format.js";
import { nameOf } from "../people/profiles.js";

/** A member may be "unknown" and still have a profile, or ratings in a domain that was down or left out. */
export function remarks({ members, unknownMemberIds: unknown, unreachable, stale, turns }, onlyDomain) {
  const where = onlyDomain ? ` in ${onlyDomain} alone` : unreachable.length ? " in the services that answered" : "";
  const effect = unknown.length < members.length ? "they have no say" : "this is not personal";
  return [
    unknown.length && `No ratings or tastes of ${listed(unknown.map(nameOf))} were there to go on${where}, so ${effect}.`,
    turns && `${listed(Object.keys(turns.gaveWay).map(nameOf))} gave way lately, which counts towards their say.`,
    turns?.memberId && `It is the turn of ${nameOf(turns.memberId)}, so a favourite of theirs comes first.`,
    unreachable.length && `This answer had to do without ${listed(unreachable)}, and may be less personal.`,
    stale && "Redis could not be reached: recent changes may be missing.",
  ];
}

export function showWarnings(region, warnings) {
  const texts = warnings.filter(Boolean);
  if (region.textContent !== texts.join(""))
    fill(
      region,
      texts.map((text) => html("p", { class: "notice" }, text)),
    );
}
