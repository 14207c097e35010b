// Standing answers: those that could be given to the question, and those that are in force.

import { button, h } from "./dom.js";
import { t } from "./words.js";

/** Each button says all that it would cover. */
export function standingOffers(offers, move) {
  const offer = ({ word, forAny, text }) =>
    button(text, () => move({ do: "always", text: word, for_any: forAny }), { class: "option" });
  const summary = h("summary", {}, t("Give the same answer from now on"));
  return offers?.length > 0 && h("details.small", {}, summary, h("div.options", {}, offers.map(offer)));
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
