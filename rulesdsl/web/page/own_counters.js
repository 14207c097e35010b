// The counters that a player has entered, by name, as they last stood. Each is `{ kinds, parts }`.

import { recall, remember } from "./memory.js";

const keyOf = (book) => `counters ${book.key}`;

export const namesIn = (value) =>
  (value ?? "")
    .replace(/^\[|\]$/g, "")
    .split(",")
    .filter((name) => name && name !== "none");

export function ownCounters(book) {
  return recall(keyOf(book), {});
}

/** A counter that is null has been removed, or is to be forgotten. */
export function keepCounters(book, changes) {
  const counters = Object.entries({ ...ownCounters(book), ...changes }).filter(([, counter]) => counter);
  remember(keyOf(book), Object.fromEntries(counters));
}
