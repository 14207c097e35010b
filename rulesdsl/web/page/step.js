// Step: walking a flowchart. The answers so far are kept here, and the server replays them.

import { bars, brief } from "./chances.js";
import { paintSides } from "./counters.js";
import { DiagramView } from "./diagram.js";
import { button, checkbox, cites, citing, faultList, fill, focusOn, h, labelled, spaced, textInput } from "./dom.js";
import { logLines, logList } from "./log.js";
import { MapView } from "./map.js";
import { BLANK, Opening } from "./opening.js";
import { Question } from "./question.js";
import { Latest, backdropOf, link } from "./api.js";
import { recall, remember } from "./memory.js";
import { reader, t } from "./words.js";

const UNSTARTED = { started: false, expression: "", assumes: false, answers: [], of: "" };

/** Opens Step at a walk that has been worked out elsewhere. */
export function startWalk({ book, ...walk }) {
  remember(`walk ${book}`, { ...BLANK, ...UNSTARTED, ...walk, started: true });
  location.hash = link("step", book);
}

const items = (texts) => texts.map((text) => h("li", {}, text));

/** An ending, for an author. */
function netChanges({ refused, result, changes }) {
  const outcome = result !== null ? t("Result: {result}", { result }) : t("Done");
  return [
    h("h2", { "aria-live": "polite" }, refused !== null ? t("Refused: {refused}", { refused }) : outcome),
    changes.length ? h("ul", {}, items(changes)) : h("p.soft", {}, t("Nothing changed.")),
  ];
}

/** An ending, for a player: what happened, and what to do to the counters. */
function onTheTable({ happened: [first, ...rest], onTheTable: tasks, cites: cited }) {
  return [
    h("h2", { "aria-live": "polite" }, first, " ", cites(cited)),
    rest.map((sentence) => h("p", {}, sentence)),
    tasks.length > 0 && h("div.tasks", {}, h("h3", {}, t("On the table")), h("ul", {}, items(tasks))),
  ];
}

export class StepTool {
  #walking = new Latest();
  #reckoning = new Latest();
  #walk = null; // the server's latest account of it
  #question = null;
  #busy = false;
  #wantsMap = false;

  constructor(book) {
    this.book = book;
    this.state = recall(`walk ${book.key}`, { ...BLANK, ...UNSTARTED, values: {}, every_step: false });
    this.diagram = new DiagramView();
    this.map = new MapView();
    this.opening = new Opening(book, this.state, false);
    this.charts = h("div.charts", { role: "group", "aria-label": t("What is drawn") });
    this.panel = h("div.panel");
    this.problem = h("div", { role: "alert" });
    this.stage = h("div.stage", {}, this.charts, this.diagram.element, this.map.element);
    this.element = h("div.split.step", {}, this.panel, this.stage);
    new ResizeObserver(() => this.#revealChart()).observe(this.charts);
    this.diagram.oncall = (flow) => this.#draw(this.#walk?.charts.find((chart) => chart.flow === flow) ?? { flow });
    Object.assign(this.opening, {
      drawn: () => this.map.drawn,
      onaim: (offer) => this.map.offer(offer),
      onform: (form) => this.#formArrived(form),
      onchange: (restarted) => {
        this.#walking.cancel(); // it was started from the form as it was
        this.#keep(restarted ? UNSTARTED : {});
      },
    });
    this.reload(book);
  }

  reload(book) {
    this.book = book;
    if (this.state.started) this.#replay(this.state.answers);
    else this.#setUp();
  }

  close() {
    for (const each of [this.#walking, this.#reckoning]) each.cancel();
    for (const each of [this.opening, this.diagram]) each.close();
  }

  key(event) {
    if (event.key === "u" && this.#walk?.used) this.#goBack(this.#walk.used - 1);
    else this.#question?.key(event);
  }

  #keep(changes) {
    remember(`walk ${this.book.key}`, Object.assign(this.state, changes));
  }

  #setUp() {
    this.close();
    this.#walk = this.#question = null;
    this.#keep({ ...UNSTARTED, assumes: this.state.assumes, of: this.state.of });
    const start = (event) => {
      event.preventDefault();
      if (this.opening.complain()) return;
      this.#keep({ values: this.opening.values });
      this.#replay([]);
    };
    const pace = checkbox(t("Stop at every step"), this.state.every_step, (on) => this.#keep({ every_step: on }));
    this.starter = h("div.actions.sticky", { hidden: true }, h("button.primary", {}, t("Start")), pace);
    fill(this.panel, h("form.scrolls", { onsubmit: start }, this.opening.element, fill(this.problem), this.starter));
    this.opening.show(this.book);
  }

  #formArrived(form) {
    this.starter.hidden = !form;
    this.element.classList.toggle("bare", !form);
    this.#showScene(form?.scene);
    this.#wantsMap = Boolean(form && this.map.drawn) && form.fields.some(({ place }) => place);
    if (form) this.#draw({ flow: this.state.flow }, this.#wantsMap);
    if (form && !this.opening.missing.length && document.activeElement === document.body) focusOn(this.starter);
  }

  #showScene(scene) {
    if (!scene?.map) return void (this.map.drawn = "");
    this.map.show(scene);
    this.map.backdrop(backdropOf(this.book.key, this.state.scenario));
  }

  /** Shows one chart or the map, and the buttons that switch between them. */
  #draw(chart, showsMap = false) {
    const charts = [...(this.#walk?.charts ?? [{ flow: this.state.flow }])];
    if (chart && !charts.some(({ flow }) => flow === chart.flow)) charts.push(chart);
    const titleOf = (each) =>
      each.title ||
      this.book.flowcharts.find(({ name }) => name === each.flow)?.title ||
      (reader.author ? each.flow : spaced(each.flow));
    const tab = (each) =>
      button(titleOf(each), () => this.#draw(each), {
        class: each.open && "open",
        "aria-pressed": String(!showsMap && each.flow === chart?.flow),
      });
    this.#wantsMap = showsMap;
    this.map.element.hidden = !showsMap;
    this.diagram.element.hidden = showsMap || !chart;
    fill(
      this.charts,
      this.map.drawn && button(t("Map"), () => this.#draw(chart, true), { "aria-pressed": String(showsMap) }),
      charts.map(tab),
    );
    this.#revealChart();
    if (chart && !showsMap) this.diagram.show(this.book, chart);
  }

  /** The row of buttons scrolls, and a phone has room for only one or two of them. */
  #revealChart() {
    const pressed = this.charts.querySelector("[aria-pressed=true]")?.getBoundingClientRect();
    const row = this.charts.getBoundingClientRect();
    if (pressed) this.charts.scrollLeft += (pressed.left + pressed.right - row.left - row.right) / 2;
  }

  #request(answers) {
    return { ...this.state, book: this.book.key, answers, drawn: this.map.drawn };
  }

  /** `isNew`: the last answer has only just been given, so if it does not fit, nothing changes. */
  #replay(answers, isNew = false) {
    this.#busy = true;
    this.#reckoning.cancel();
    const arrived = (walk) => {
      this.#busy = false;
      if (isNew && walk.parted) return void fill(this.problem, faultList([{ message: walk.parted, notes: [] }]));
      // Answers that no longer fit are kept until the next move, in case the edit to the rules is taken back.
      const keepsLater = !isNew && (walk.parted || walk.faults.length > 0);
      this.#keep({ started: true, answers: keepsLater ? answers : walk.answers });
      this.opening.close(); // a form that came now would draw over the walk
      this.#show(walk);
    };
    const failed = (faults) => {
      this.#busy = false;
      fill(this.problem, faultList(faults));
      if (!this.problem.isConnected) fill(this.panel, this.#bar(), h("div.scrolls", {}, this.problem));
      this.problem.scrollIntoView({ block: "nearest" });
    };
    this.#walking.ask("walk", this.#request(answers), arrived, failed);
  }

  #answer(asked, text, early = false) {
    if (!this.#busy) this.#replay([...this.#walk.answers, { asked, text, early }], true);
  }

  #goBack(count) {
    this.#replay(this.#walk.answers.slice(0, count));
  }

  #bar() {
    const used = this.#walk?.used;
    return h(
      "div.bar",
      {},
      button(`← ${t("Set-up")}`, () => this.#setUp()),
      h("span.spring"),
      button(t("Restart"), () => this.#goBack(0), { disabled: !used }),
      button(`↶ ${t("Undo")}`, () => this.#goBack(used - 1), { disabled: !used, title: t("Undo (U)") }),
    );
  }

  #show(walk) {
    const { question, charts } = (this.#walk = walk);
    const asked = (this.#question =
      question &&
      new Question(
        question,
        (text) => this.#answer(question.asked, text),
        (word) => this.map.point(word),
      ));
    const log = logList(
      t("The walk so far"),
      logLines(walk.log, walk.tables, (count) => this.#goBack(count)),
    );
    const parted = walk.parted && h("p.notice", {}, t("The walk could be replayed only this far: {parted}.", walk));
    this.prospects = h("div.prospects");
    const dock = h(
      "div.dock",
      {},
      parted,
      walk.warnings.map((warning) => h("p.notice", {}, citing(warning))),
      faultList([...walk.faults, ...(walk.scene?.faults ?? [])]),
      asked?.element,
      walk.end && this.#ending(walk.end.refused !== null, netChanges(walk.end)),
      walk.ending && this.#ending(walk.ending.isRefusal, onTheTable(walk.ending)),
      fill(this.problem),
      this.prospects,
    );
    this.element.classList.toggle("bare", !charts.length && !walk.scene?.map);
    fill(this.panel, this.#bar(), log, dock);
    this.#showScene(walk.scene);
    paintSides(this.panel, walk.scene?.sides ?? {});
    this.map.offer(asked?.offer);
    this.#draw(
      charts.findLast((chart) => chart.open) ?? charts[0],
      Boolean(this.map.drawn && (asked?.offer?.place || !charts.length)),
    );
    focusOn(dock);
    if (question && ["decision", "selection", "roll", "draw"].includes(question.kind)) this.#reckon();
  }

  #ending(isRefusal, told) {
    return h(
      "section.question.ending",
      { class: isRefusal && "refused" },
      told,
      h(
        "div.actions",
        {},
        button(t("Again"), () => this.#goBack(0), { class: "primary" }),
        !this.state.expression && button(t("Another situation"), () => this.#setUp()),
      ),
    );
  }

  #reckon() {
    const show = (...content) => fill(this.prospects, content);
    const stop = () => {
      this.#reckoning.cancel();
      show();
    };
    for (const slot of this.#question.slots.values()) fill(slot);
    show(h("p.soft.late", {}, t("Working out the odds…"), " ", button(t("Cancel"), stop, { class: "quiet" })));
    const failed = (faults) =>
      show(h("details", {}, h("summary", {}, t("No odds from here")), faultList(faults), this.#measure()));
    this.#reckoning.ask(
      "chances",
      this.#request(this.#walk.answers),
      (found) => show(found.needs ? this.#needs(found.needs) : this.#odds(found)),
      failed,
    );
  }

  /** Odds may depend on what the rules have not asked yet. The answer is kept for when they do. */
  #needs(question) {
    const early = new Question({ ...question, title: t("The rules may ask this later") }, (text) =>
      this.#answer(question.asked, text, true),
    );
    early.element.classList.add("early");
    return h(
      "details",
      { open: this.#question.slots.size > 0 },
      h("summary", {}, t("For the odds, answer one more question")),
      early.element,
    );
  }

  #odds({ tables, assumed }) {
    const { slots } = this.#question;
    const isTelling = (table) => table.outcomes.length > 1;
    const table = tables.find(isTelling) ?? tables[0];
    const onButtons = table.names.length > 0 && slots.size > 0;
    for (const found of onButtons ? table.cases : [])
      if (slots.has(found.swept[0])) fill(slots.get(found.swept[0]), brief(table, found));
    const labelOf = (word) => this.#walk.question.options?.find((each) => each.word === word)?.label ?? word;
    const holes = { title: table.title.replace(/^./u, (first) => first.toUpperCase()), count: assumed.length };
    const summary = assumed.length
      ? t("{title}: the odds, with later decisions at random; {count} assumed", holes)
      : t("{title}: the odds, with later decisions at random", holes);
    const whole = (each) =>
      each.cases.map((found) => [
        h(
          "h3",
          {},
          found.swept.length ? t("{title}, after {answer}", { ...each, answer: labelOf(found.swept[0]) }) : each.title,
        ),
        bars(each, found, tables),
      ]);
    return [
      !table.names.length && h("div.odds", {}, brief(table, table.cases[0])),
      h(
        "details",
        {},
        h("summary", {}, summary),
        assumed.length > 0 && [h("p.soft", {}, t("Assumed until you are asked:")), h("ul.soft", {}, items(assumed))],
        tables.map(whole),
        this.#measure(),
      ),
    ];
  }

  #measure() {
    const input = textInput(this.state.of, (of) => this.#keep({ of }), {
      placeholder: t("an expression over the state, the parameters and result"),
    });
    const submit = (event) => {
      event.preventDefault();
      this.#reckon();
    };
    return h("form", { onsubmit: submit }, labelled(t("Count instead"), input));
  }
}
