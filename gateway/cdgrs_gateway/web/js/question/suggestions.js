// Suggestions from the catalogue: the tags in use, and places by name.

import { question } from "../address.js";
import { combobox } from "../combobox.js";
import { counted } from "../format.js";
import { call } from "../gateway/api.js";
import { allDomains } from "./domains.js";
import { positionText } from "./values.js";

const SUGGESTIONS = 8;

/** Suggest for the last of the terms that `separator` parts, and put the chosen option's `value` in its place. */
function completeLast(input, separator, suggest) {
  const terms = () => input.value.split(separator).map((term) => term.trim());
  combobox(input, {
    suggest: () => suggest(terms().at(-1)),
    pick({ value }) {
      input.value = terms().with(-1, value).join(`${separator} `);
      input.dispatchEvent(new Event("change", { bubbles: true }));
    },
  });
}

export const suggestTags = (input) =>
  completeLast(input, ",", async (prefix) => {
    const { tags } = await call("ItemService/ListTags", { domain: question().get("domain"), prefix, pageSize: SUGGESTIONS });
    return tags.map(({ tag, count }) => ({ value: tag, label: tag, note: counted(count, "place") }));
  });

/** A point may be any domain's place, such as the group's hotel. A domain that is down offers none. */
export const suggestPoints = (input) =>
  completeLast(input, ";", async (search) => {
    if (!/\p{L}/u.test(search)) return [];
    const pageSize = Math.ceil(SUGGESTIONS / allDomains().length);
    const inDomain = async ({ name: domain }) => {
      const { items } = await call("ItemService/SearchItems", { domain, search, pageSize });
      return items
        .filter(({ item }) => item.position)
        .map(({ item }) => ({ value: positionText(item.position), label: item.name, note: domain }));
    };
    return (await Promise.allSettled(allDomains().map(inDomain))).flatMap(({ value = [] }) => value);
  });
