// Odds: a chart for one situation, or a sweep over many.

import { bars, sweep } from "./chances.js";
import { button, checkbox, citing, faultList, fill, h, labelled, select, textInput } from "./dom.js";
import { BLANK, Opening } from "./opening.js";
import { Latest } from "./api.js";
import { recall, remember } from "./memory.js";
import { reader, t } from "./words.js";

const RUNS = 10_000;
const RUN_COUNTS = [1_000, RUNS, 100_000, 1_000_000];
const FIRST_RUNS = 100; // an estimate is made again from more and more runs, so that it can be stopped at any time
const GROWTH = 3;
const QUESTION = { of: "", changes: false, best: "", choose: "", fixed: {} };

/** `pairs` are of a step and its answer, which is empty if it is not fixed. */
const asTyped = (pairs) => pairs.flatMap(([step, answer]) => (answer ? [`${step}=${answer}`] : []));

function download(label, name, type, text) {
  return button(label, () => {
    const address = URL.createObjectURL(new Blob([text], { type }));
    h("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 10_000);
  });
}

export class OddsTool {
  #request = new Latest();
  #offer = new Latest();
  #timer = 0;

  constructor(book) {
    this.book = book;
    this.state = recall(`odds ${book.key}`, { ...BLANK, ...QUESTION, values: {}, target: 0 });
    this.opening = new Opening(book, this.state, true);
    this.policy = h("div");
    this.result = h("div.result", { "aria-live": "polite" });
    const submit = (event) => {
      event.preventDefault();
      if (!this.opening.complain()) this.#work(true);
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
    this.#offer.cancel();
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
    const request = { ...this.state, book: this.book.key };
    const nothing = () => this.#showPolicy({ decisions: [], measures: [] });
    this.element.classList.toggle("bare", !form);
    this.#offer.cancel();
    if (!form) fill(this.policy);
    else if (reader.author) nothing();
    else this.#offer.ask("choices", request, (choices) => this.#showPolicy(choices), nothing);
    this.#work();
  }

  /** No setting may count unseen, after an edit or a change of view. An answer with no list is shown as if typed. */
  #fitTo(decisions) {
    const { state, book } = this;
    const isListed = ([step, answer]) =>
      decisions.some((each) => each.step === step && each.answers.some(({ word }) => word === answer));
    const { true: listed = [], false: others = [] } = Object.groupBy(Object.entries(state.fixed), isListed);
    state.fixed = Object.fromEntries(listed);
    state.choose = [...asTyped(others), state.choose].join(" ").trim();
    if (state.best && !book.sides.includes(state.best)) this.#change({ best: "" });
  }

  /** A player picks from lists. An author types, and so may a player. */
  #showPolicy({ decisions, measures }) {
    const { state, book } = this;
    const ofTyped = reader.author || !measures.some(({ word }) => word === state.of) ? state.of : "";
    this.#fitTo(decisions);
    const best = (side) => [side, t("Best play for {side}", { side: book.sideNames[side] })];
    const deciders = [["", t("At random")], ...book.sides.map(best)];
    const pairs = (buttons) => buttons.map(({ word, label }) => [word, label]);
    const counted = [["", t("The outcome")], ["*", t("What happens")], ...pairs(measures)];
    const count = (word) => this.#change({ of: word === "*" ? "" : word, changes: word === "*" });
    const fixing = ({ step, question, answers }) => {
      const fix = (answer) => this.#change({ fixed: { ...state.fixed, [step]: answer } });
      return labelled(
        question,
        select([["", t("As for other decisions")], ...pairs(answers)], state.fixed[step] ?? "", fix),
      );
    };
    const estimate = (runs) => [String(runs), t("Estimate from {count} runs", { count: runs.toLocaleString("en") })];
    const methods = [["0", t("Exactly")], ...RUN_COUNTS.map(estimate)];
    const typed = [
      labelled(
        reader.author ? t("Count") : t("Count instead"),
        textInput(ofTyped, (of) => this.#change({ of }), {
          placeholder: t("the result; or an expression"),
        }),
      ),
      reader.author && checkbox(t("Count what changed"), state.changes, (changes) => this.#change({ changes })),
      labelled(
        t("Fixed answers"),
        textInput(state.choose, (choose) => this.#change({ choose }), { placeholder: t("step=answer") }),
      ),
    ];
    this.deciders = select(deciders, state.best, (best) => this.#change({ best }));
    this.method = select(methods, String(state.target), (runs) => this.#estimate(Number(runs)));
    fill(
      this.policy,
      !reader.author && labelled(t("Count"), select(counted, state.changes ? "*" : state.of, count)),
      labelled(t("Decisions"), this.deciders),
      decisions.map(fixing),
      labelled(t("Work it out"), this.method),
      reader.author
        ? typed
        : h(
            "details",
            { open: Boolean(state.choose || ofTyped) },
            h("summary", {}, t("By the names in the rules")),
            typed,
          ),
      h("div.actions.sticky", {}, h("button.primary", {}, t("Work out the odds"))),
    );
  }

  /** With no runs it is exact. The form must say what an estimate does: it has no best play. */
  #estimate(runs) {
    this.#change({ target: runs, best: runs ? "" : this.state.best });
    [this.deciders.value, this.method.value] = [this.state.best, String(runs)];
    this.#work();
  }

  #work(scrolls = false) {
    const { target, fixed, choose } = this.state;
    const seed = Math.floor(Math.random() * 2 ** 31);
    const answers = asTyped(Object.entries(fixed));
    let chart = null; // the latest estimate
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
      show(chart ?? h("p.waiting", {}, t("Cancelled.")));
    };
    const ask = (runs) => {
      const request = { ...this.state, values: this.opening.values, book: this.book.key, runs, seed };
      const failed = (faults) => show(faultList(faults));
      this.#request.ask(
        "odds",
        { ...request, choose: [...answers, choose].join(" ") },
        (found) => arrived(found, runs),
        failed,
      );
    };
    const arrived = (found, runs) => {
      if (found.table && runs >= target) return show(this.#chart(found));
      if (found.table) {
        const progress = h("progress", { max: target, value: runs, "aria-label": t("Runs so far") });
        fill(
          this.result,
          h("p.working", {}, progress, " ", button(t("Stop here"), cancel)),
          (chart = this.#chart(found)),
        );
        return ask(Math.min(target, runs * GROWTH));
      }
      if (found.tooBig)
        return show(
          faultList(found.tooBig.map((fault) => ({ ...fault, fix: "" }))),
          this.state.best && h("p", {}, t("Best play cannot be estimated. An estimate makes the decisions at random.")),
          button(
            t("Estimate from {count} runs", { count: RUNS.toLocaleString(reader.language) }),
            () => this.#estimate(RUNS),
            {
              class: "primary",
            },
          ),
        );
      const needs = found.needs.map(({ label }) => label).join("; ");
      show(h("p.waiting", {}, t("The odds also depend on: {needs}", { needs })));
      this.opening.require(found.needs);
    };
    this.result.querySelector(".working")?.remove();
    this.result.prepend(h("p.working.late", {}, t("Working it out…"), " ", button(t("Cancel"), cancel)));
    this.result.ariaBusy = true;
    ask(Math.min(target, FIRST_RUNS));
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
