// What the last refresh learnt. Each panel loads on its own, so a service that is down empties only its own.

import { go } from "../address.js";
import { bar, byId, fill, html, note } from "../dom.js";
import { loader } from "../errors.js";
import { percent } from "../format.js";
import { call } from "../gateway/api.js";
import { loadProfiles, nameOf } from "../people/profiles.js";
import { heatMap } from "./heatmap.js";

async function correlations() {
  const reply = await call("InfluenceService/ListCorrelations");
  return reply.correlations.length ? heatMap(reply.correlations) : note("Correlations appear after the first refresh.");
}

async function influence() {
  const { users } = await call("InfluenceService/ListInfluentialUsers", { domain: byId("influence-domain").value });
  if (!users.length) return note("Nobody is ranked yet. That takes ratings and a refresh.");
  await loadProfiles(users.map(({ userId }) => userId));
  const row = ({ userId, rank, reputation }) =>
    html(
      "li",
      {},
      html("span", { class: "quiet" }, rank),
      html(
        "span",
        {},
        html("bdi", {}, nameOf(userId)),
        nameOf(userId) !== userId && html("small", { class: "quiet" }, ` ${userId}`),
      ),
      bar(reputation / users[0].reputation || 0),
      html("span", { title: "Reputation" }, reputation.toPrecision(3)),
    );
  return html("ol", { "aria-label": "Users by reputation" }, users.map(row));
}

async function topics() {
  const reply = await call("TopicService/ListTopics", { domain: byId("topics-domain").value });
  if (!reply.topics.length) return note("There are no topics. They take items with descriptions, and a refresh.");
  const tile = ({ words, weight }) =>
    html(
      "li",
      {},
      html(
        "p",
        { class: "spread" },
        html("bdi", {}, words.slice(0, 3).join(", ")),
        html("span", { class: "quiet" }, percent(weight)),
      ),
      bar(weight / reply.topics[0].weight),
      note(words.slice(3).join(", ")),
    );
  return html("ul", { "aria-label": "Topics by their share of the catalogue" }, reply.topics.map(tile));
}

const loaders = Object.entries({ correlations, influence, topics }).map(([id, content]) => {
  const [panel, newest] = [byId(id), loader(byId(id))];
  const dropContent = () => fill(panel, panel.querySelector(".error"));
  const load = () => newest(content, (element) => fill(panel, element), dropContent);
  byId(`${id}-domain`)?.addEventListener("change", ({ target }) => go({ [`system_${id}`]: target.value }));
  return load;
});

export const loadModels = () => loaders.forEach((load) => load());
