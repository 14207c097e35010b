// Odds: a chart for one situation, or a sweep over many.

import { bars, sweep } from "./chances.js";
import { button, checkbox, citing, faultList, fill, h, labelled, select, textInput } from "./dom.js";
import { BLANK, Opening } from "./opening.js";
import { Latest } from "./api.js";
import { recall, remember } from "./memory.js";
import { reader, t } from "./words.js";

const RUNS = 10_000;
const QUESTION = { of: "", changes: false, best: "", choose: "" };

function download(label, name, type, text) {
  return button(label, () => {
    const address = URL.createObjectURL(new Blob([text], { type }));
    h("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 10_000);
  });
}

export class OddsTool {
  #request = new Latest();
  #timer = 0;

  constructor(book) {
    this.book = book;
    this.state = recall(`odds ${book.key}`, { ...BLANK, ...QUESTION, values: {} });
    this.opening = new Opening(book, this.state, true);
    this.policy = h("div");
    this.result = h("div.result", { "aria-live": "polite" });
    const submit = (event) => {
      event.preventDefault();
      if (!this.opening.complain()) this.#work(0, true);
    };
    this.element = h(
      "div.split.study",
      {},
      h("div.panel", {}, h("form.scrolls", { onsubmit: submit }, this.opening.element, this.policy)),
      this.result,
    );
    this.opening.onform = (form) => this.#formArrived(form);
    this.opening.onchange = (restarted) => this.#change(restarted ? QUESTION : {});
    this.reload(book);
  }

  reload(book) {
    this.book = book;
    this.#request.cancel();
    this.opening.show(book);
  }

  close() {
    clearTimeout(this.#timer);
    this.#request.cancel();
    this.opening.close();
  }

  /** The chart follows the form. */
  #change(changes) {
    remember(`odds ${this.book.key}`, Object.assign(this.state, changes));
    clearTimeout(this.#timer);
    this.#request.cancel(); // or its answer could ask for fields that the form no longer needs
    this.#timer = setTimeout(() => this.#work(), 350);
  }

  #formArrived(form) {
    const { state, book } = this;
    const best = (side) => [side, t("Best play for {side}", { side: book.sideNames[side] })];
    const deciders = [["", t("At random")], ...book.sides.map(best)];
    this.element.classList.toggle("bare", !form);
    fill(
      this.policy,
      form && [
        labelled(
          t("Count"),
          textInput(state.of, (of) => this.#change({ of }), { placeholder: t("the result; or an expression") }),
        ),
        checkbox(t("Count what changed"), state.changes, (changes) => this.#change({ changes })),
        labelled(
          t("Decisions"),
          select(deciders, state.best, (best) => this.#change({ best })),
        ),
        labelled(
          t("Fixed answers"),
          textInput(state.choose, (choose) => this.#change({ choose }), { placeholder: t("step=answer") }),
        ),
        h("div.actions.sticky", {}, h("button.primary", {}, t("Work out the odds"))),
      ],
    );
    this.#work();
  }

  /** The form must say what the estimate does. */
  #estimate() {
    this.#change({ best: "" });
    this.policy.querySelector("select").value = "";
    this.#work(RUNS);
  }

  #work(runs = 0, scrolls = false) {
    const show = (...content) => {
      fill(this.result, content);
      this.result.ariaBusy = false;
      if (scrolls) this.result.scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    clearTimeout(this.#timer);
    this.#request.cancel();
    if (!this.opening.isReady || this.opening.missing.length)
      return show(h("p.waiting", {}, t("Fill in the form. Pick several values of a field to sweep it.")));
    const cancel = () => {
      this.#request.cancel();
      show(h("p.waiting", {}, t("Cancelled.")));
    };
    const arrived = (found) => {
      if (found.table) return show(this.#chart(found));
      if (found.tooBig)
        return show(
          faultList(found.tooBig.map((fault) => ({ ...fault, fix: "" }))),
          this.state.best && h("p", {}, t("Best play cannot be estimated. An estimate makes the decisions at random.")),
          button(t("Estimate from {count} runs", { count: RUNS.toLocaleString(reader.language) }), () => this.#estimate(), {
            class: "primary",
          }),
        );
      const needs = found.needs.map(({ label }) => label).join("; ");
      show(h("p.waiting", {}, t("The odds also depend on: {needs}", { needs })));
      this.opening.require(found.needs);
    };
    this.result.querySelector(".working")?.remove();
    this.result.prepend(h("p.working.late", {}, t("Working it out…"), " ", button(t("Cancel"), cancel)));
    this.result.ariaBusy = true;
    this.#request.ask(
      "odds",
      { ...this.state, values: this.opening.values, book: this.book.key, runs },
      arrived,
      (faults) => show(faultList(faults)),
    );
  }

  #chart({ table, bands, notes, warnings, advice, name, csv, svg }) {
    return h(
      "div.card",
      { class: table.uncertainty && "estimate" },
      h("h2", {}, table.title),
      h("p.soft", {}, notes.join(" · ")),
      [table.uncertainty, ...warnings].map((text) => text && h("p.notice", {}, citing(text))),
      table.names.length ? sweep(table, bands ?? table) : bars(table, table.cases[0]),
      advice.map(({ row, text }) =>
        h(
          "details",
          { open: advice.length === 1 },
          h("summary", {}, t("Best play {row}", { row })),
          h("pre", {}, citing(text)),
        ),
      ),
      h(
        "div.actions",
        {},
        download(t("Save as a sheet"), `${name}.csv`, "text/csv", csv),
        download(t("Save as a picture"), `${name}.svg`, "image/svg+xml", svg),
      ),
    );
  }
}
