// The page's own words, and who reads them. Each text is a whole phrase with named holes, so that it can be translated.

import { recall, remember } from "./memory.js";

const HOLE = /\{(\w+)\}/;

/** It goes with every request. A player gets the game's words, and an author the names in the rules. */
export const reader = { author: false, language: "" };

// What the reader has asked for, and how the server had been started at the time. A rulebook may lack the language.
const wishes = recall("reader", { author: false, language: "", start: {} });
let spoken = { phrases: {}, plurals: {} };

/** A flag that the server has newly been given outranks what is remembered. */
export function startAs(start) {
  const flags = Object.entries(start).filter(([name, value]) => value && value !== wishes.start[name]);
  Object.assign(wishes, Object.fromEntries(flags), { start });
  reader.author = wishes.author;
}

export function wish(changes) {
  remember("reader", Object.assign(wishes, changes));
  reader.author = wishes.author;
}

/** The best first. */
export function preferredLanguages() {
  return [wishes.language, ...navigator.languages].filter(Boolean);
}

/** From now on these are the phrases. Gives whether any of them has changed. */
export function speak({ language, phrases, plurals }) {
  const isNew = JSON.stringify([language, phrases]) !== JSON.stringify([reader.language, spoken.phrases]);
  spoken = { phrases, plurals };
  document.documentElement.lang = reader.language = language;
  return isNew;
}

function filled(text, holes) {
  const parts = text.split(HOLE).map((part, place) => (place % 2 ? holes[part] : part));
  return parts.some((part) => part instanceof Object) ? parts : parts.join("");
}

/** Fills the holes of a text. If any is filled with an element, it gives a list of children in place of a string. */
export function t(text, holes = {}) {
  return filled(spoken.phrases[text] ?? text, holes);
}

/** As `t`, by the number in the hole `count`. The server gives the form for each count below 200. */
export function tn(one, several, holes) {
  const [forms, { count }] = [spoken.plurals[one], holes];
  const english = count === 1 ? one : several;
  return filled(forms?.texts[forms.byCount[count < 100 ? count : 100 + (count % 100)]] ?? english, holes);
}

/** As in "a, b, c". Empty items are left out. */
export function series(items) {
  const [first = "", ...rest] = items.filter(Boolean);
  return rest.reduce((list, next) => t("{list}, {next}", { list, next }), first);
}

/** A time, from seconds since 1970. */
export function when(time) {
  const locale = navigator.language.startsWith(reader.language) ? undefined : reader.language;
  return new Date(time * 1000).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** For a search, in which neither case nor the width of a letter or a figure counts. */
export function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** How many narrow letters wide it is. */
export function columns(text) {
  return [...text].length + (text.match(/[\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0);
}
