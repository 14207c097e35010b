// The home page: the rulebooks, sorted by what can be done with them, and the search through them all.

import { link } from "./api.js";
import { fill, h, textInput } from "./dom.js";
import { folded, t } from "./words.js";

/** For each, its heading and what a player must know of it. */
const SHELVES = {
  ready: () => [t("Ready to play"), ""],
  series: () => [
    t("Series rules"),
    t("For a game that you own. You bring the map, the counters and the charts, and are asked what they say."),
  ],
  option: () => [t("Optional rules"), t("Each changes a part of a series’ rules, and is no game by itself.")],
  procedures: () => [t("Procedures"), ""],
};

/** `keyOf(key, title)` gives what tells a rulebook from others of its title. Without `canPlay`, there is only Step. */
export function homePage(books, findings, keyOf, canPlay) {
  const card = ({ key, title, shelf }) => {
    const name = [h("strong", {}, title || key), title && keyOf(key, title)];
    if (shelf === "procedures" || !canPlay) return h("a.book", { href: link("step", key) }, name);
    const step = h("a.button", { href: link("step", key) }, t("Step through a procedure"));
    const play = (label, look) => h("a.button", { href: link("play", key), class: look }, label);
    const links = shelf === "ready" ? [play(t("Play"), "primary"), step] : [step, play(t("Play with your own game"))];
    return h("div.book", {}, name, h("div.actions", {}, links));
  };
  const section = ([heading, note], held) =>
    held.length > 0 &&
    h("section.shelf", {}, h("h2", {}, heading), note && h("p.soft", {}, note), h("div.books", {}, held.map(card)));
  const on = (shelf, some) => some.filter((each) => each.shelf === shelf);
  const inOrder = (some) => Object.keys(SHELVES).flatMap((shelf) => on(shelf, some));
  const own = (some) => some.filter((each) => !each.bundled);
  const bundled = (some) => some.filter((each) => each.bundled);
  const sections = (some) => [
    section([t("Yours")], inOrder(own(some))),
    Object.entries(SHELVES).map(([shelf, words]) => section(words(), on(shelf, bundled(some)))),
  ];
  const shelves = h("div", {}, sections(books));
  const search = (text) => {
    const words = folded(text).split(" ");
    const titled = books.filter(({ key, title }) => words.every((word) => folded(`${title} ${key}`).includes(word)));
    fill(shelves, sections(titled));
    const shown = titled.map(({ key }) => `rulebook ${key}`);
    findings.search([...own(books), ...bundled(books)], text, shown);
  };
  return h(
    "div.sheet",
    {},
    h("h1", {}, t("Pick a rulebook")),
    h(
      "p.soft",
      {},
      t("Walk a flowchart with your own dice, play a game, work out the odds, or see what errata change."),
    ),
    textInput("", search, {
      type: "search",
      placeholder: t("Search games, rules and tables"),
      "aria-label": t("Search"),
    }),
    shelves,
    fill(findings.element),
  );
}
