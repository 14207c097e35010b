// What stands beside the map: the sequence of play, hands, tracks and the order of battle.

import { button, citation, cites, h, sideBadge, spaced } from "./dom.js";
import { unitCard, whereIs } from "./map.js";
import { series, t } from "./words.js";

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
  const unseen = t("{count} unseen", { count: hidden });
  const faces = known.map(({ label, note, cites: cited }) =>
    h("span.held", { title: [note, ...cited.map((cite) => `@${cite}`)].join(" ") }, citation(cited[0], spaced(label))),
  );
  return h(
    "div.cards",
    {},
    faces.length > MOST_SPREAD ? h("details", {}, h("summary", {}, faces.length), h("div.cards", {}, faces)) : faces,
    hidden > 0 && h("span.held.back", { title: unseen, "aria-label": unseen }, hidden),
    !items.length && h("span.soft", {}, t("empty")),
  );
}

export function hands(state) {
  const hand = ({ name, title, values }) =>
    h(
      "div.hand",
      { title },
      h("h3", {}, name),
      values.map(({ of, whose, items }) => h("div.holder", {}, sideBadge(of, whose), cards(items ?? []))),
    );
  return state.filter(({ isHand, values }) => isHand && values.some(({ items }) => items?.length)).map(hand);
}

/** What is not `none`, `no` or empty: single values first, then the numbers on records that can change, then lists. */
export function tracks({ state, units }) {
  const text = (value) => value.text ?? series(value.items.map((item) => item?.label ?? "?"));
  const told = (values) => values.filter(({ isBlank }) => !isBlank);
  const cells = (values) =>
    told(values).map((value) => h("div", {}, value.whose && h("span.soft", {}, `${value.whose} `), text(value)));
  const single = ({ name, title, values }) =>
    h("tr", { title }, h("th", { scope: "row" }, name), h("td", {}, cells(values)));
  const list = ({ name, title, values }) =>
    h("tr", { title }, h("td", { colspan: 2 }, h("div.soft", {}, name), cells(values)));
  const shown = state.filter(({ isHand, values }) => !isHand && told(values).length);
  const isList = ({ values }) => values.some(({ items }) => items);
  const record = ({ name, tallies }) =>
    single({ name: spaced(name), values: tallies.map(([whose, text]) => ({ whose, text })) });
  return h(
    "table.tracks",
    {},
    shown.filter((each) => !isList(each)).map(single),
    units.filter(({ tallies }) => tallies.length).map(record),
    shown.filter(isList).map(list),
  );
}

/** Each unit opens to its fields, and one on the map can be found there. */
export function forces({ units, names }, find) {
  const row = (unit) => {
    const open = ({ target }) =>
      target.children.length === 1 &&
      target.append(unitCard(unit, names, unit.counter && button(t("Find"), () => find(unit.hex))));
    const notable = unit.details.filter((each) => each.notable).map(({ label, value }) => `${label} ${value}`.trim());
    const news = [whereIs(unit, names), ...(unit.placed ? (unit.counter?.marks ?? []) : notable.slice(0, 2))];
    return h(
      "details",
      { ontoggle: open, class: unit.removed && "gone" },
      h("summary", {}, unit.name, h("span.soft", {}, ` ${series(news)}`)),
    );
  };
  const rank = ({ placed, removed }) => (placed ? Number(Boolean(removed)) : 2); // counters in play come first
  return [...new Set(units.map(({ side }) => side))].map((side) => [
    h("h3", {}, sideBadge(side, names.sides[side])),
    units
      .filter((unit) => unit.side === side)
      .sort((one, other) => rank(one) - rank(other))
      .map(row),
  ]);
}
