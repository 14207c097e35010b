// Diff: the errata sheet, or the author's report with old and new side by side. Each witness is a way into Step.

import { build, button, faultList, fill, h, labelled, select } from "./dom.js";
import { Latest, link } from "./api.js";
import { recall, remember } from "./memory.js";
import { startWalk } from "./step.js";
import { reader, t } from "./words.js";

const STYLES = ["report.css", "prose.css", "errata.css", "paired.css"];
const ROOM_FOR_TWO = 640; // pixels; on a phone, old and new stand one above the other

/** From a listing of removed, added and unchanged lines to two columns. */
function sideBySide(listing) {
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

  constructor(book, _, served) {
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
    this.element = h("div.sheet.wide", {}, versions, this.result);
    this.reload(book);
  }

  reload(book) {
    this.book = book;
    this.other = null;
    this.#request.cancel();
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
    const { old } = this.state;
    const failed = (faults) => fill(this.result, faultList(faults));
    const compare = () => this.#request.ask("diff", { old, new: book.key }, (found) => this.#show(found), failed);
    const watchThenCompare = ({ version }) => {
      this.other = { book: old, version };
      compare();
    };
    if (old) this.#request.ask("book", { book: old }, watchThenCompare, failed);
    else compare(); // what it extends is watched along with it
  }

  close() {
    this.#request.cancel();
  }

  #show(found, forAuthors = reader.author) {
    const { sheet, report, walks } = found;
    const page = build(forAuthors ? report : sheet);
    if (innerWidth >= ROOM_FOR_TWO) page.querySelectorAll(".edit").forEach(sideBySide);
    for (const card of page.querySelectorAll("[data-witness]")) {
      const [old, now] = walks[card.dataset.witness];
      const ways = h(
        "p.walks",
        {},
        button(t("Step through the old"), () => startWalk(old)),
        button(t("Step through the new"), () => startWalk(now)),
      );
      if (!forAuthors) {
        card.append(ways);
        continue;
      }
      const heading = card.firstChild;
      const cited = [...heading.querySelectorAll(".cite")];
      fill(
        heading,
        button([...heading.childNodes], () => startWalk(now), {
          class: "witness",
          title: t("Open this situation in Step"),
        }),
        cited.map((each) => [" ", each]),
      );
      heading.after(ways);
    }
    page.addEventListener("click", (event) => {
      const anchor = event.target.closest("a");
      const target = anchor?.getAttribute("href").startsWith("#") && anchor.hash;
      if (!target) return;
      event.preventDefault(); // the address belongs to the frame
      page.querySelector(target)?.scrollIntoView({ behavior: "smooth" });
    });
    const host = h("div.report");
    fill(
      host.attachShadow({ mode: "open" }),
      STYLES.map((href) => h("link", { rel: "stylesheet", href })),
      page,
    );
    const toggle = button(forAuthors ? t("Show the errata sheet") : t("Show the author's report"), () => {
      this.#show(found, !forAuthors);
      this.result.querySelector("button").focus();
    });
    fill(this.result, h("p", {}, toggle), host);
  }
}
