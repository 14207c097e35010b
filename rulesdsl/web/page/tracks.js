// What stands beside the map: the sequence of play, hands, tracks and the order of battle.

import { button, citation, cites, h, spaced } from "./dom.js";
import { unitCard } from "./map.js";

const MOST_SPREAD = 8; // more cards than this are a pile, which opens

export function sequences(all) {
  const phase = (each) =>
    h(
      "li",
      { style: `--depth: ${each.depth}`, "aria-current": each.current && "step" },
      each.title,
      " ",
      cites(each.cites),
    );
  return all.map((phases) => h("ol.phases", {}, phases.map(phase)));
}

function cards(items) {
  const known = items.filter(Boolean);
  const hidden = items.length - known.length;
  const faces = known.map(({ word, note, cites: cited }) =>
    h("span.held", { title: [note, ...cited.map((cite) => `@${cite}`)].join(" ") }, citation(cited[0], spaced(word))),
  );
  return h(
    "div.cards",
    {},
    faces.length > MOST_SPREAD ? h("details", {}, h("summary", {}, faces.length), h("div.cards", {}, faces)) : faces,
    hidden > 0 && h("span.held.back", { title: `${hidden} unseen`, "aria-label": `${hidden} unseen` }, hidden),
    !items.length && h("span.soft", {}, "empty"),
  );
}

const owner = (name) => name && h("span.side", { "data-side": name }, name);

export function hands(state) {
  const hand = ({ name, title, values }) =>
    h(
      "div.hand",
      { title },
      h("h3", {}, name),
      values.map(({ of, items }) => h("div.holder", {}, owner(of), cards(items ?? []))),
    );
  return state.filter(({ isHand, values }) => isHand && values.some(({ items }) => items?.length)).map(hand);
}

/** What is not `none`, `no` or empty: single values first, then the numbers on records that can change, then lists. */
export function tracks({ state, units }) {
  const text = (value) => value.text ?? value.items.map((item) => item?.word ?? "?").join(", ");
  const told = (values) => values.filter((value) => !["", "none", "no"].includes(text(value)));
  const cells = (values) =>
    told(values).map((value) => h("div", {}, value.of && h("span.soft", {}, `${value.of} `), text(value)));
  const single = ({ name, title, values }) =>
    h("tr", { title }, h("th", { scope: "row" }, name), h("td", {}, cells(values)));
  const list = ({ name, title, values }) =>
    h("tr", { title }, h("td", { colspan: 2 }, h("div.soft", {}, name), cells(values)));
  const shown = state.filter(({ isHand, values }) => !isHand && told(values).length);
  const isList = ({ values }) => values.some(({ items }) => items);
  const record = ({ id, tallies }) =>
    single({ name: spaced(id), values: tallies.map(([of, text]) => ({ of: spaced(of), text })) });
  return h(
    "table.tracks",
    {},
    shown.filter((each) => !isList(each)).map(single),
    units.filter(({ tallies }) => tallies.length).map(record),
    shown.filter(isList).map(list),
  );
}

/** Each unit opens to its fields, and one on the map can be found there. */
export function forces(units, find) {
  const row = (unit) => {
    const open = ({ target }) =>
      target.children.length === 1 &&
      target.append(unitCard(unit, unit.counter && button("Find", () => find(unit.hex))));
    const news = unit.placed
      ? [unit.hex ?? "off the map", ...(unit.counter?.marks ?? [])]
      : unit.fields
          .filter(([name]) => unit.notable.includes(name))
          .slice(0, 2)
          .map((pair) => pair.join(" "));
    return h(
      "details",
      { ontoggle: open, class: unit.removed && "gone" },
      h("summary", {}, unit.id, h("span.soft", {}, ` ${unit.removed ? "removed" : news.join(", ")}`)),
    );
  };
  return [...new Set(units.map(({ side }) => side))].map((side) => [
    h("h3", {}, owner(side)),
    units.filter((unit) => unit.side === side).map(row),
  ]);
}
