// A day out: up to three plans, of which the address's `plan_shown` has its timeline and route on the screen.

import { go, question } from "../address.js";
import { button, byId, fill, html, refill, say } from "../dom.js";
import { day, listed } from "../format.js";
import { createMap } from "../map/map.js";
import { memberIds } from "../people/party.js";
import { nameOf } from "../people/profiles.js";
import { asker } from "../question/asking.js";
import { choiceButton } from "../reactions/choice.js";
import { showCredits } from "../recommend/credits.js";
import { nobodyChosen } from "../recommend/empty.js";
import { remarks, showWarnings } from "../recommend/warnings.js";
import { tomorrowAt } from "./clock.js";
import { obstacle } from "./obstacle.js";
import { askForPlans } from "./request.js";
import { showStops, usualStops } from "./stops.js";
import { summary, timeline } from "./timeline.js";

const READS = /^(plan_(?!shown)|(domain|group|member|near|visited|keep_unknown|ignore_needs|ignore_turns)$)/;
const [steps, title] = ["timeline", "plan-title"].map(byId);
const map = createMap(byId("route"), (index) => steps.children[index].querySelector(".card").focus());
const answers = asker(byId("plan"), { reads: (name) => READS.test(name), ask, show });
let shown = {};

export function open() {
  answers.open();
  showStops();
  if (byId("plan").ariaBusy === "false") showPlan();
}

async function ask(asked) {
  showStops();
  if (asked.has("plan_stop") && asked.has("plan_start"))
    return memberIds(asked).length ? askForPlans(asked) : { provisional: true };
  const now = question();
  const defaults = {
    plan_stop: now.has("plan_stop") ? now.getAll("plan_stop") : usualStops(),
    plan_start: now.get("plan_start") ?? tomorrowAt("10:00"),
  };
  go(defaults, { replace: true });
  return { provisional: true };
}

function show(answer) {
  const { reply, zone } = (shown = answer);
  say(title, reply ? `A day for ${listed(reply.members.map(({ userId }) => nameOf(userId)))}` : "A day out");
  say(byId("plan-status"), reply ? `${day(answer.start)}. Times are those of ${zone.replaceAll("_", " ")}.` : "");
  showWarnings(byId("plan-warnings"), reply ? remarks(reply) : []);
  const noPlaces = [html("h3", {}, "There are no places yet")];
  fill(byId("no-plan"), reply ? reply.obstacle && obstacle(answer) : memberIds().length ? noPlaces : nobodyChosen());
  showPlan();
}

function showPlan() {
  const { reply, request, zone } = shown;
  const plans = reply?.plans ?? [];
  const index = Math.max(
    plans.findIndex((_, place) => String(place + 1) === question().get("plan_shown")),
    0,
  );
  const plan = plans[index];
  const tab = (_, place) =>
    button(`Plan ${place + 1}`, () => go({ plan_shown: place + 1 }, { replace: true }), {
      "aria-pressed": place === index,
      "data-control": place,
    });
  refill(byId("plans"), plans.length > 1 && plans.map(tab));
  say(byId("plan-summary"), plan ? summary(plan, zone) : "");
  fill(steps, plan && timeline(plan, shown));
  const chosen = { answerId: reply?.answerId, planNumber: index + 1 };
  fill(
    byId("plan-choice"),
    plan && reply.answerId && choiceButton("We took this plan", `by plan ${index + 1}`, reply.answerId, chosen),
  );
  map.show({ entries: plan?.stops ?? [], starts: request?.startPoints ?? [], route: true });
  showCredits(byId("plan-credits"), plan?.stops ?? []);
}
