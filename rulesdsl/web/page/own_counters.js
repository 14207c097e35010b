// The counters that a player has entered, by name, as they last stood. Each is `{ kinds, parts }`.

import { select } from "./dom.js";
import { recall, remember } from "./memory.js";
import { t } from "./words.js";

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

/** The counters of the rulebook's scenarios, in the same form. They come with a set-up, and are wanted after it too. */
export function counterMix(book) {
  return recall(`mix ${book.key}`, {});
}

export function keepMix(book, mix) {
  remember(`mix ${book.key}`, Object.fromEntries(mix.map((counter) => [counter.name, counter])));
}

/** A menu that adds one of some counters to a field. */
export function mixMenu(counters, field) {
  const pick = (name) => {
    if (name && !namesIn(field.value).includes(name)) field.pick(name);
    menu.value = "";
  };
  const menu = select([["", t("From the counter mix…")], ...counters.map(([name]) => [name, name])], "", pick);
  menu.ariaLabel = t("From the counter mix…");
  menu.classList.add("mix");
  return menu;
}

/** A value without some counters. It is empty if it named no others. */
export function without(names, value) {
  const left = namesIn(value).filter((name) => !names.includes(name.trim()));
  if (left.length === namesIn(value).length) return value;
  return left.length ? `[${left.join(",")}]` : "";
}
