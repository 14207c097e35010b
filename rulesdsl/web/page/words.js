// The page's own words, and who reads them. Each text is a whole phrase with named holes, so that it can be translated.

import { recall, remember } from "./memory.js";

const HOLE = /\{(\w+)\}/;

/** It goes with every request. A player gets the game's words, and an author the names in the rules. */
export const reader = recall("reader", { author: false });

export function setAuthor(author) {
  remember("reader", Object.assign(reader, { author }));
}

/** Fills the holes of a text. If any is filled with an element, it gives a list of children in place of a string. */
export function t(text, holes = {}) {
  const parts = text.split(HOLE).map((part, place) => (place % 2 ? holes[part] : part));
  return parts.some((part) => part instanceof Object) ? parts : parts.join("");
}

/** As `t`, by the number in the hole `count`. */
export function tn(one, several, holes) {
  return t(holes.count === 1 ? one : several, holes);
}

/** As in "a, b, c". Empty items are left out. */
export function series(items) {
  const [first = "", ...rest] = items.filter(Boolean);
  return rest.reduce((list, next) => t("{list}, {next}", { list, next }), first);
}
