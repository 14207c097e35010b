// What the dock shows of a move or an attack before it is made.

import { button, cites, fill, h } from "./dom.js";
import { series, t } from "./words.js";

const MOST_EFFECTS = 4; // that are shown without unfolding

const costs = (list) => list.length > 0 && h("span.cost", {}, list.join(" · "));

const forgone = (text) => text && h("span.forgoes", {}, text);

/** What is answered on the player's behalf. */
const given = (answers) =>
  answers.map(({ question, answer }) => h("small.given", {}, question, " → ", h("b", {}, answer)));

export function oddsList({ effects, notes }) {
  const effect = ({ text, p, percent }) => h("li", { style: `--p: ${p}` }, h("b", {}, percent), h("span", {}, text));
  const rest = effects.slice(MOST_EFFECTS);
  return [
    h("ul.effects", {}, effects.slice(0, MOST_EFFECTS).map(effect)),
    rest.length + notes.length > 0 &&
      h(
        "details.small",
        {},
        h("summary", {}, rest.length ? t("More results") : t("What is assumed")),
        h("ul.effects", {}, rest.map(effect)),
        h("p.soft", {}, notes.join(" ")),
      ),
  ];
}

/** `go(stops)` makes the move, and `point()` draws its path. */
export function routeCard(route, title, { go, point, isFirst }) {
  const { destination, answers, warnings, mayStayOpen } = route;
  const said = [h("b", {}, title), forgone(route.forgoes), costs(destination.costs)];
  return h(
    "div.order",
    { onpointerenter: point, onfocusin: point },
    h(
      "div.launch",
      {},
      button(said, () => go(true), { class: isFirst ? "go primary" : "go" }),
    ),
    destination.path.length > 1 && h("small", {}, destination.path.join(" → ")),
    given(answers),
    warnings.map((warning) => h("small.warning", {}, warning)),
    mayStayOpen && button(t("Move there, but do not end the move"), () => go(false), { class: "open-ended" }),
  );
}

/** Its odds come later, by `showOdds`. */
export function attackCard(attack, { launch, point }) {
  const odds = h("div.forecast", {}, h("small", {}, t("Working out the odds…")));
  const said = [h("b", {}, attack.title), forgone(attack.forgoes), costs(attack.costs)];
  const element = h(
    "div.order",
    { onpointerenter: point, onfocusin: point },
    h("div.launch", {}, button(said, launch, { class: "go attack" }), cites(attack.cites.slice(0, 1))),
    given(attack.answers),
    odds,
  );
  return { element, showOdds: (found) => fill(odds, oddsList(found)) };
}

/** If it `isOpen`, each unit's most telling reason is not folded away. */
export function reasons(whyNot, isOpen) {
  const item = (reason) => h("li", {}, reason.text, " ", cites(reason.cites));
  const shown = whyNot.filter(({ isMinor }) => isOpen && !isMinor);
  const folded = whyNot.filter((reason) => !shown.includes(reason));
  const summary = h("summary", {}, t("Not allowed ({count})", { count: folded.length }));
  return [
    shown.length > 0 && h("ul", {}, shown.map(item)),
    folded.length > 0 && h("details.refused", {}, summary, h("ul", {}, folded.map(item))),
  ];
}

export const moveTitle = (names, hex) => t("Move {units} to {hex}", { units: series(names), hex });

/** What the marks in a unit's reach mean. */
export function reachKey({ destinations }) {
  const all = Object.values(destinations);
  const first = series([...new Set(all.map(({ preparation }) => preparation))]);
  return h(
    "p.soft.reach-key",
    {},
    all.some(({ hazards }) => hazards.length) && h("span", {}, t("!: it may be interrupted on the way")),
    first && h("span", {}, t("Dashed: only after “{action}”", { action: first })),
  );
}
