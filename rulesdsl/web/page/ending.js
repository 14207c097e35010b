// How a walk came out.

import { cites, h } from "./dom.js";
import { t } from "./words.js";

export const items = (texts) => texts.map((text) => h("li", {}, text));

/** An ending, for an author. */
export function netChanges({ refused, result, changes }) {
  const outcome = result !== null ? t("Result: {result}", { result }) : t("Done");
  return [
    h("h2", { "aria-live": "polite" }, refused !== null ? t("Refused: {refused}", { refused }) : outcome),
    changes.length ? h("ul", {}, items(changes)) : h("p.soft", {}, t("Nothing changed.")),
  ];
}

/** An ending, for a player: what happened, and what to do to the counters. */
export function onTheTable({ happened: [first, ...rest], onTheTable: tasks, cites: cited }) {
  return [
    h("h2", { "aria-live": "polite" }, first, " ", cites(cited)),
    rest.map((sentence) => h("p", {}, sentence)),
    tasks.length > 0 && h("div.tasks", {}, h("h3", {}, t("On the table")), h("ul", {}, items(tasks))),
  ];
}
