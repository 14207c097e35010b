// Diff: the errata sheet, or the author's report with old and new side by side. Each witness can be walked.

import { build, button, faultList, fill, h, labelled, select } from "./dom.js";
import { Latest, link } from "./api.js";
import { recall, remember } from "./memory.js";
import { SideBySide, hasWitness, keepWitness } from "./side_by_side.js";
import { reader, t } from "./words.js";

const STYLES = ["report.css", "prose.css", "errata.css", "paired.css"];
const ROOM_FOR_TWO = 640; // pixels; on a phone, old and new stand one above the other
const MOST_KEPT = 6;

// The latest comparisons, by their two versions and their language, each with how it was last being read.
const kept = new Map();

/** From a listing of removed, added and unchanged lines to two columns. */
function inTwoColumns(listing) {
  const rows = [[h("div.column", {}, "was"), h("div.column", {}, "now")]];
  let [removed, added] = [[], []];
  const flush = () => {
    for (let at = 0; at < Math.max(removed.length, added.length); at++)
      rows.push([removed[at] ?? h("div"), added[at] ?? h("div")]);
    [removed, added] = [[], []];
  };
  for (const line of [...listing.children]) {
    if (line.className === "removed") removed.push(line);
    else if (line.className === "added") added.push(line);
    else {
      flush();
      rows.push([line, line.cloneNode(true)]);
    }
  }
  flush();
  fill(listing, rows).classList.add("paired");
}

export class DiffTool {
  other = null; // the old version, as it was last read
  #request = new Latest();

  #both = null; // the witness that is being walked, if one is

  constructor(book, words, served) {
    const others = served.books.map(({ key }) => key).filter((key) => key !== book.key);
    const named = served.given[1] === book.key ? served.given[0] : "";
    this.state = recall(`diff ${book.key}`, { old: named });
    const choices = [
      ["", book.layers.length > 1 ? t("What it extends") : t("Pick the old version…")],
      ...others.map((key) => [key, key]),
    ];
    if (!others.includes(this.state.old)) this.state.old = named;
    const pick = (old) => {
      remember(`diff ${book.key}`, (this.state = { old }));
      this.reload(this.book);
    };
    this.yours = served.books.filter(({ key, bundled }) => key !== book.key && !bundled);
    this.result = h("div");
    const versions = h(
      "div.versions",
      {},
      labelled(t("Old"), select(choices, this.state.old, pick)),
      h("span", {}, "→"),
      labelled(t("New"), h("output", {}, book.key)),
    );
    if (words.has("witness") && hasWitness(book.key))
      this.#both = new SideBySide(book.key, () => (location.hash = link("diff", book.key)));
    this.element = this.#both?.element ?? h("div.sheet.wide", {}, versions, this.result);
    this.reload(book);
  }

  reload(book) {
    this.book = book;
    this.other = null;
    this.#request.cancel();
    if (this.#both)
      return void this.#watchOld(
        () => this.#both.reload(),
        () => this.#both.reload(),
      );
    if (!this.state.old && book.layers.length === 1) {
      const links = this.yours.map(({ key, title }, at) => [
        at ? ", " : "",
        h("a", { href: link("diff", key) }, title || key),
      ]);
      return void fill(
        this.result,
        h(
          "p.waiting",
          {},
          t("Pick an older version to compare with. For one in git, start the server with both: {command}", {
            command: h("code", {}, "rulesdsl serve HEAD:PATH PATH"),
          }),
        ),
        links.length > 0 &&
          h("p.waiting", {}, t("To see what errata or another layer change, open that layer: {links}", { links })),
      );
    }
    const cancel = () => {
      this.#request.cancel();
      fill(
        this.result,
        h(
          "p.waiting",
          {},
          t("Cancelled."),
          " ",
          button(t("Compare"), () => this.reload(this.book)),
        ),
      );
    };
    fill(this.result, h("p.waiting", {}, t("Comparing the two versions…"), " ", button(t("Cancel"), cancel)));
    const failed = (faults) => fill(this.result, faultList(faults));
    this.#watchOld(() => this.#compare(failed), failed);
  }

  /** What a layer extends is watched along with it. */
  #watchOld(then, failed) {
    const { old } = this.state;
    const read = ({ version }) => {
      this.other = { book: old, version };
      then();
    };
    if (old) this.#request.ask("book", { book: old }, read, failed);
    else then();
  }

  #compare(failed) {
    const { key, version } = this.book;
    const versions = JSON.stringify([this.other, key, version, reader.language]);
    const keep = (found) => {
      kept.set(versions, found);
      if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
      this.#show(found);
    };
    if (kept.has(versions)) this.#show(kept.get(versions));
    else this.#request.ask("diff", { old: this.state.old, new: key }, keep, failed);
  }

  close() {
    this.#request.cancel();
    this.#both?.close();
  }

  key(event) {
    this.#both?.key(event);
  }

  /** It comes back as it was left for a witness. */
  #show(found, forAuthors = found.left?.forAuthors ?? reader.author) {
    const { sheet, report, witnesses, left } = found;
    const page = build(forAuthors ? report : sheet);
    let last = null;
    found.left = null;
    if (innerWidth >= ROOM_FOR_TWO) page.querySelectorAll(".edit").forEach(inTwoColumns);
    for (const card of page.querySelectorAll("[data-witness]")) {
      const number = card.dataset.witness;
      const walk = () => {
        found.left = { forAuthors, number };
        keepWitness(this.book.key, witnesses[number]);
        location.hash = link("diff", this.book.key, { witness: "" });
      };
      if (!witnesses[number]) continue;
      const isValue = witnesses[number].walks[1].expression;
      const way = button(isValue ? t("See the working, old and new") : t("Walk old and new side by side"), walk);
      if (forAuthors) card.firstChild.after(h("p.walks", {}, way));
      else card.append(h("p.walks", {}, way));
      if (number === left?.number) last = way;
    }
    page.addEventListener("click", (event) => {
      const anchor = event.target.closest("a");
      const target = anchor?.getAttribute("href").startsWith("#") && anchor.hash;
      if (!target) return;
      event.preventDefault(); // the address belongs to the frame
      page.querySelector(target)?.scrollIntoView({ behavior: "smooth" });
    });
    const returnTo = () => {
      last?.focus({ preventScroll: true });
      last?.scrollIntoView({ block: "center" });
    };
    const host = h("div.report");
    fill(
      host.attachShadow({ mode: "open" }),
      STYLES.map((href) => h("link", { rel: "stylesheet", href, onload: returnTo })),
      page,
    );
    const toggle = button(forAuthors ? t("Show the errata sheet") : t("Show the author's report"), () => {
      this.#show(found, !forAuthors);
      this.result.querySelector("button").focus();
    });
    fill(this.result, h("p", {}, toggle), host);
  }
}
