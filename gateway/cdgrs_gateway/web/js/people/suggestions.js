// Whom some typed text may mean. Enter takes the best match, but never one of two namesakes, nor an unknown id.

import { listed } from "../format.js";
import { call } from "../gateway/api.js";

const MATCHES = 8;
const { compare } = new Intl.Collator("en", { sensitivity: "base" });

export async function suggestPeople(typed) {
  const search = typed.trim();
  if (!search) return [];
  const { users, unreachable } = await call("UserService/SearchUsers", { search, pageSize: MATCHES });
  const options = users.map(({ userId, name, domains }, place) => ({
    userId,
    label: name || userId,
    note: name ? userId : listed(domains),
    preferred:
      place === 0 &&
      !users.slice(1).some((other) => other.name && [name, search].some((same) => !compare(same, other.name))),
  }));
  if (users.some(({ userId }) => userId === search)) return options;
  const note = unreachable.length ? `not looked for in ${listed(unreachable)}` : "no user has this id";
  return [...options, { userId: search, label: `Add “${search}” as a new person`, note }];
}
