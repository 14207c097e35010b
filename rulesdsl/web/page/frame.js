// What the host's page and a seat's have alike: the title, the status line, and the choice of language and view.

import { fill, h } from "./dom.js";
import { reader, series, speak, t } from "./words.js";

const PARTS = ["main", "tabs", "title", "status", "errors", "reader", "language", "credits"];
export const [main, tabs, title, status, errors, toggle, language, credits] = PARTS.map((id) =>
  document.getElementById(id),
);
const menu = language.querySelector("select");
let statusTimer = 0;

export function announce(text, lasting = false) {
  clearTimeout(statusTimer);
  status.textContent = text;
  status.className = lasting ? "trouble" : "";
  if (!lasting) statusTimer = setTimeout(() => (status.textContent = ""), 2500);
}

/** The server has answered. Takes down all that says otherwise, and gives whether some request had been lost. */
export function reconnected() {
  const lost = document.querySelectorAll(".fault.unreachable");
  if (status.className) announce(t("Connected again"));
  for (const each of lost) each.remove();
  return lost.length > 0;
}

/** Gives whether any phrase has changed. */
export function takeUpWords(words) {
  const option = ([tag, name]) => h("option", { value: tag, lang: tag, selected: tag === words.chosen }, name);
  const isNew = speak(words);
  fill(menu, Object.entries(words.languages).map(option));
  fill(menu.previousSibling, words.languages[words.chosen]);
  fill(credits, words.credits.length > 0 && t("Translation: {credit}", { credit: series(words.credits) }));
  return isNew;
}

export function showReader() {
  toggle.ariaPressed = reader.author;
  toggle.ariaLabel = t("Author's view");
  toggle.title = t("Show the names in the rules, in place of the game's words");
  fill(toggle.lastChild, t("Author's view"));
  menu.ariaLabel = t("Language");
  tabs.ariaLabel = t("Tools");
}

/** `switchReader` is given what the reader asks to have changed. */
export function onReaderSwitch(switchReader) {
  toggle.addEventListener("click", () => switchReader({ author: !reader.author }));
  menu.addEventListener("change", () => switchReader({ language: menu.value }));
}
