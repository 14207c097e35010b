// A table of chances as bars. An outcome has one colour wherever it is drawn.

import { h } from "./dom.js";
import { columns, t } from "./words.js";

const COLOURS = 8;
const MOST_TOLD = 3;
const exactly = ({ exact, between }) => between || exact;
const greatest = (numbers) => numbers.reduce((most, each) => Math.max(most, each), 0);
const chancesOf = (table) => table.cases.flatMap(({ chances }) => chances);

/** Gives a chance's colour. None is used twice: with too many outcomes, all but the likeliest are grey. */
function palette(table) {
  if (table.outcomes.length <= COLOURS) return ({ outcome }) => `hue${outcome}`;
  const ranked = chancesOf(table).toSorted((one, other) => other.p - one.p);
  const coloured = [...new Set(ranked.map(({ outcome }) => outcome))].slice(0, COLOURS - 1);
  return ({ outcome }) => `hue${coloured.includes(outcome) ? coloured.indexOf(outcome) : COLOURS - 1}`;
}

/** To the nearest whole percent. Only a certainty is 100%, and what is rounded or estimated is marked. */
function roughly({ p, percent }) {
  const whole = `${Math.round(p * 100)}%`;
  if (whole === percent) return whole;
  return whole === "100%" && p < 1 ? ">99%" : `≈${whole}`;
}

function stack(table, { chances }, hue, labelled) {
  const part = (chance) => {
    const tip = `${table.outcomes[chance.outcome]}: ${chance.percent} ${exactly(chance)}`;
    return h(
      "span",
      { class: hue(chance), style: `flex-grow: ${chance.p * 1000}`, title: tip },
      labelled && chance.p >= 0.08 && h("span", {}, roughly(chance)),
    );
  };
  return h("span.stack", {}, chances.map(part));
}

/** One case in little room: a bar, and its likeliest outcomes. */
export function brief(table, found) {
  const likeliest = found.chances.toSorted((one, other) => other.p - one.p);
  const hue = palette(table);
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
    stack(table, found, hue),
    likeliest.slice(0, MOST_TOLD).map(told),
    rest > 0 && h("span.told", {}, t("and {count} more", { count: rest })),
    found.mean && h("span.told", {}, t("mean {mean}", { mean: found.meanInFull })),
  ];
}

/** One case in full. All the cases of the tables that it stands `among` share a scale. */
export function bars(table, found, among = [table]) {
  const longest = greatest(among.flatMap(chancesOf).map(({ p }) => p));
  const hue = table.names.length && table.outcomes.length <= COLOURS ? palette(table) : () => "plain";
  const row = (chance) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, table.outcomes[chance.outcome]),
      h(
        "td.track",
        {},
        h("span", {
          class: hue(chance),
          style: `width: ${(100 * chance.p) / longest}%`,
        }),
      ),
      h("td.number", {}, chance.percent),
      h("td.number.soft", {}, exactly(chance)),
    );
  return [
    h("table.bars", {}, h("tbody", {}, found.chances.map(row))),
    found.mean && h("p.mean", {}, t("Mean: {mean}", { mean: found.meanInFull })),
  ];
}

/** A bar stacked from `bands` for each case of a sweep, with a key; each opens to its figures. */
export function sweep(table, bands) {
  const hue = palette(bands);
  const row = (found, at) => {
    const label = found.swept.map((value, place) => h("span", {}, h("i", {}, table.names[place]), ` ${value}`));
    const open = ({ target }) => target.children.length === 1 && target.append(h("div", {}, bars(table, found)));
    return h(
      "details.case",
      { ontoggle: open },
      h(
        "summary",
        {},
        h("span.swept", {}, label),
        stack(bands, bands.cases[at], hue, true),
        found.mean && h("span.number.soft", {}, t("mean {mean}", found)),
      ),
    );
  };
  // Every row has the same columns, whatever it holds, so that its bar is as long as the others.
  const widest = (textOf) => `${greatest(table.cases.map((found) => columns(textOf(found))))}ch`;
  const swept = widest((found) => found.swept.map((value, place) => `${table.names[place]} ${value}  `).join(""));
  const mean = widest((found) => found.mean && t("mean {mean}", found));
  const key = bands.outcomes.map((outcome, place) =>
    h("span.told", {}, h("i", { class: hue({ outcome: place }) }), outcome),
  );
  const remarks = [...table.omissions];
  if (bands !== table) remarks.push(t("Outcomes are grouped. Open a row to see each one."));
  return [
    h("div.cases", { style: `--swept: ${swept}; --mean: ${mean}` }, table.cases.map(row)),
    h("div.legend", {}, key),
    remarks.length > 0 && h("p.soft", {}, remarks.join(" ")),
  ];
}
