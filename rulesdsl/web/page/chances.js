// A table of chances as bars. An outcome has one colour wherever it is drawn.

import { h } from "./dom.js";

const COLOURS = 8;
const MOST_TOLD = 3;
const hue = (chance) => `hue${chance.outcome % COLOURS}`;
const exactly = ({ exact, interval }) =>
  interval ? interval.map((end) => `${(100 * end).toFixed(1)}%`).join(" to ") : exact;

/** To the nearest whole percent. Only a certainty is 100%, and an estimate is marked. */
function roughly({ p, interval }) {
  const whole = Math.round(p * 100);
  return whole === 100 && p < 1 ? ">99%" : `${interval ? "≈" : ""}${whole}%`;
}

function stack(table, { chances }, labelled) {
  const part = (chance) => {
    const tip = `${table.outcomes[chance.outcome]}: ${chance.percent} ${exactly(chance)}`;
    return h(
      "span",
      { class: hue(chance), style: `flex-grow: ${chance.p * 1000}`, title: tip },
      labelled && chance.p >= 0.08 && roughly(chance),
    );
  };
  return h("span.stack", {}, chances.map(part));
}

/** One case in little room: a bar, and its likeliest outcomes. */
export function brief(table, found) {
  const likeliest = found.chances.toSorted((one, other) => other.p - one.p);
  const rest = likeliest.length - MOST_TOLD;
  const told = (chance) =>
    h(
      "span.told",
      { title: `${table.outcomes[chance.outcome]}: ${exactly(chance)}` },
      h("i", { class: hue(chance) }),
      h("b", {}, chance.percent),
      ` ${table.outcomes[chance.outcome]}`,
    );
  return [
    stack(table, found),
    likeliest.slice(0, MOST_TOLD).map(told),
    rest > 0 && h("span.told", {}, `and ${rest} more`),
    found.mean && h("span.told", {}, `mean ${found.mean}`),
  ];
}

export function bars(table, found) {
  const longest = found.chances.reduce((most, { p }) => Math.max(most, p), 0);
  const row = (chance) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, table.outcomes[chance.outcome]),
      h(
        "td.track",
        {},
        h("span", {
          class: hue(table.names.length ? chance : { outcome: 0 }),
          style: `width: ${(100 * chance.p) / longest}%`,
        }),
      ),
      h("td.number", {}, chance.percent),
      h("td.number.soft", {}, exactly(chance)),
    );
  return [
    h("table.bars", {}, h("tbody", {}, found.chances.map(row))),
    found.mean && h("p.mean", {}, `Mean: ${found.mean}`),
  ];
}

/** A stacked bar for each case of a sweep, with a key; each opens to its figures. */
export function sweep(table) {
  const row = (found) => {
    const label = found.swept.map((value, place) => h("span", {}, h("i", {}, table.names[place]), ` ${value}`));
    const open = ({ target }) => target.children.length === 1 && target.append(h("div", {}, bars(table, found)));
    return h(
      "details.case",
      { ontoggle: open },
      h(
        "summary",
        {},
        h("span.swept", {}, label),
        stack(table, found, true),
        found.mean && h("span.number.soft", {}, found.mean),
      ),
    );
  };
  const key = table.outcomes.map((outcome, place) =>
    h("span.told", {}, h("i", { class: hue({ outcome: place }) }), outcome),
  );
  return [h("div.cases", {}, table.cases.map(row)), h("div.legend", {}, key)];
}
