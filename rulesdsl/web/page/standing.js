// Standing answers: those that could be given to the question, and those that are in force.

import { button, h, labelled } from "./dom.js";
import { t } from "./words.js";

/** Each button says all that it would cover. */
export function standingOffers(offers, move) {
  if (!offers?.length) return false;
  const options = h("div.options");
  const offer = ({ word, forAny, text, limits }, limit) =>
    button(
      limits[limit]?.text ?? text,
      () => move({ do: "always", text: word, for_any: forAny, until: limits[limit]?.until }),
      { class: "offer" },
    );
  const show = (limit) => options.replaceChildren(...offers.map((each) => offer(each, limit)));
  const labels = [t("until cancelled"), ...offers[0].limits.map(({ label }) => label)];
  const lasting = h(
    "select",
    { onchange: ({ target }) => show(target.selectedIndex - 1) },
    labels.map((label) => h("option", {}, label)),
  );
  show(-1);
  const summary = h("summary", {}, t("Give the same answer from now on"));
  return h("details.small", {}, summary, labels.length > 1 && labelled(t("For how long"), lasting), options);
}

/** Those that were given at one step of the rules are cancelled together. */
export function inForce(standing, move) {
  const atStep = (step) =>
    h(
      "p.in-force",
      {},
      h(
        "span",
        {},
        standing.filter((each) => each.step === step).map(({ text }) => h("span", {}, text)),
      ),
      button(t("Cancel"), () => move({ do: "cancel", text: step })),
    );
  return [...new Set(standing.map(({ step }) => step))].map(atStep);
}
