// What one search finds: procedures, rules, tables and terrain, in one rulebook or in all of them.

import { Patient, rulebookOf } from "./api.js";
import { button, cites, fill, h } from "./dom.js";
import { grid } from "./log.js";
import { openPassage } from "./passages.js";
import { t } from "./words.js";

const TYPING = 250; // milliseconds without a key, after which it searches

export class Findings {
  element = h("div.findings", { "aria-live": "polite" });
  #request = new Patient();
  #timer = 0;

  /** `open` is given a procedure and its rulebook. With `isInBook`, a rule opens in place. */
  constructor(open, isInBook) {
    Object.assign(this, { open, isInBook });
  }

  close() {
    clearTimeout(this.#timer);
    this.#request.cancel();
  }

  /** `books` have a key and a title. `shown` has the sort and name of whatever is on the screen already. */
  search(books, words, shown = []) {
    this.close();
    if (!words.trim()) return void fill(this.element);
    this.#timer = setTimeout(() => {
      fill(this.element);
      this.#searchOn(books, words, new Set(shown));
    }, TYPING);
  }

  /** One rulebook at a time, each shown as it comes. What a layer has from its base is shown once. */
  #searchOn([book, ...rest], words, seen) {
    if (!book) return void (seen.size || fill(this.element, h("p.soft", {}, t("Nothing matches."))));
    const waiting = h("p.soft.late", {}, t("Searching…"));
    const keyOf = ({ sort, name, title }) =>
      `${sort === "helper" ? "procedure" : sort} ${name}${this.isInBook ? "" : ` ${title}`}`;
    const arrived = ({ hits }) => {
      const fresh = hits.filter((hit) => !seen.has(keyOf(hit)));
      const heading = !this.isInBook && h("h3", {}, book.title || book.key);
      for (const hit of fresh) seen.add(keyOf(hit));
      waiting.remove();
      if (fresh.length)
        this.element.append(
          h(
            "section",
            {},
            heading,
            fresh.map((hit) => this.#hit(hit, book)),
          ),
        );
      this.#searchOn(rest, words, seen);
    };
    this.element.append(waiting);
    this.#request.ask("search", { book: book.key, words }, arrived, () => arrived({ hits: [] }));
  }

  #hit(hit, book) {
    const { sort, name, title, text, table } = hit;
    const kinds = {
      procedure: t("Procedure"),
      helper: t("Part of a procedure"),
      passage: `@${name}`,
      table: t("Table"),
    };
    const words = [h("span", {}, h("b", {}, title), " ", h("small.soft", {}, kinds[sort])), h("span.soft", {}, text)];
    const attributes = { class: "hit", "data-hit": `${sort} ${name}` };
    if (sort === "procedure" || sort === "helper") return button(words, () => this.open(name, book.key), attributes);
    if (sort === "passage" && this.isInBook) return button(words, () => openPassage(name), attributes);
    if (sort === "passage") return h("a", { ...attributes, href: rulebookOf(book.key, name), target: "_blank" }, words);
    if (table) return h("details", attributes, h("summary", {}, words), grid(table, []), cites(hit.cites));
    return h("div", attributes, words, cites(hit.cites));
  }
}
