// Step: walking a flowchart. The answers so far are kept here, and the server replays them.

import { bars, brief } from "./chances.js";
import { paintSides } from "./counters.js";
import { DiagramView } from "./diagram.js";
import { button, checkbox, citing, faultList, fill, focusOn, h, labelled, spaced, textInput } from "./dom.js";
import { items, netChanges, onTheTable } from "./ending.js";
import { logLines, logList, recap } from "./log.js";
import { MapView } from "./map.js";
import { BLANK, Opening } from "./opening.js";
import { Question } from "./question.js";
import { Latest, backdropOf, link } from "./api.js";
import { recall, remember } from "./memory.js";
import { keepCounters, keepMix, ownCounters, without } from "./own_counters.js";
import { Screens, dropSecondTaps } from "./screens.js";
import { Sheet } from "./sheet.js";
import { reader, t } from "./words.js";

const PHONE = matchMedia("(max-width: 46rem)"); // as in frame.css
const UNSTARTED = { started: false, expression: "", assumes: false, answers: [], later: [], of: "" };
const blankSheet = () => ({ drafts: {}, counters: {}, named: {} });
const SCREEN = Object.keys({ ...BLANK, ...UNSTARTED, ...blankSheet() }); // what Undo puts back

/** Opens Step at a walk that has been worked out elsewhere. */
export function startWalk({ book, ...walk }) {
  remember(`walk ${book}`, { ...BLANK, ...UNSTARTED, ...walk, started: true });
  location.hash = link("step", book);
}

/** Opens Step at the set-up of a procedure. With no scenario named, it has the usual one. */
export function setUpWalk(flow, book) {
  remember(`walk ${book}`, { ...BLANK, ...UNSTARTED, flow, scenario: null });
  location.hash = link("step", book);
}

export class StepTool {
  #walking = new Latest();
  #reckoning = new Latest();
  #walk = null; // the server's latest account of it
  #question = null;
  #busy = false;
  #wantsMap = false;
  #screensDrawn = 0;

  constructor(book) {
    this.book = book;
    const fresh = { ...BLANK, ...UNSTARTED, ...blankSheet(), values: {}, every_step: false, past: [], screen: 0 };
    this.state = recall(`walk ${book.key}`, fresh);
    this.screens = new Screens(this.state, (screen) => this.#restore(screen));
    this.sheet = new Sheet(
      this.state,
      () => this.#draft(),
      () => this.#keep({}),
      () => this.book,
    );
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
      onleave: () => this.#leave(),
      onchange: (restarted, wasTyped) => {
        this.#walking.cancel(); // it was started from the form as it was
        this.#keep(restarted ? { ...UNSTARTED, ...blankSheet() } : {});
        this.#survey(restarted, wasTyped);
      },
    });
    dropSecondTaps(this.panel, () => this.#screensDrawn);
    this.reload(book);
  }

  reload(book) {
    this.book = book;
    if (this.state.started) this.#replay(this.state.answers);
    else this.#setUp();
  }

  close() {
    this.#rest();
    this.screens.close();
  }

  #rest() {
    this.#busy = false;
    for (const each of [this.#walking, this.#reckoning]) each.cancel();
    for (const each of [this.opening, this.diagram, this.sheet]) each.close();
  }

  /** A player with no scenario gives many facts on one sheet. An author is asked for each as a rule reads it. */
  get #hasSheets() {
    const { scenario, text, assumes, every_step } = this.state;
    return !(reader.author || scenario || text || assumes || every_step);
  }

  #leave() {
    this.screens.leave(Object.fromEntries(SCREEN.map((key) => [key, this.state[key]])));
    this.#keep({});
  }

  #restore(screen) {
    this.#rest();
    this.#keep(screen);
    this.reload(this.book);
  }

  /** The set-up's sheet, which needs the parameters. */
  #survey(isStale, wasTyped = false) {
    if (isStale || !this.#hasSheets || !this.opening.isReady || this.opening.missing.length) this.sheet.clear();
    else this.sheet.refresh(wasTyped ? 400 : 0);
  }

  #draft() {
    const { started, answers } = this.state;
    return started ? this.#request(answers) : { ...this.#request([]), values: this.opening.values };
  }

  key(event) {
    if (event.key === "u" && this.#walk) this.#undo();
    else this.#question?.key(event);
  }

  #keep(changes) {
    remember(`walk ${this.book.key}`, Object.assign(this.state, changes));
  }

  /** `gone`: the counters that the last walk removed. */
  #setUp(gone = []) {
    this.#rest();
    this.#screensDrawn++;
    this.#walk = this.#question = null;
    this.#keep({ ...UNSTARTED, assumes: this.state.assumes, of: this.state.of });
    const start = async (event) => {
      event.preventDefault();
      const answers = !this.#busy && !this.opening.complain() && (await this.sheet.answers(0));
      if (!answers || this.#busy) return;
      this.#replay(answers, true, { values: this.opening.values, named: this.opening.named });
    };
    const pace = checkbox(t("Stop at every step"), this.state.every_step, (on) => {
      this.#keep({ every_step: on });
      this.#setUp();
    });
    const undo = button(`↶ ${t("Undo")}`, () => this.screens.back(), { hidden: !this.state.past.at(-1)?.started });
    const begin = h("button.primary", {}, t("Start"));
    this.starter = h("div.actions.sticky", { hidden: true }, begin, undo, h("span.spring"), this.#stageButton());
    Object.assign(this.opening, { hasCards: this.#hasSheets, slot: [this.sheet.element, pace] });
    this.sheet.clear();
    const names = gone.join(", ");
    const notice = names && h("p.notice", {}, t("Out of play, and so no longer picked: {names}.", { names }));
    const parts = [notice || null, this.opening.element, fill(this.problem), this.starter];
    fill(this.panel, h("form.scrolls", { onsubmit: start }, parts));
    this.opening.show(this.book);
  }

  #formArrived(form) {
    if (form?.mix.length) keepMix(this.book, form.mix);
    this.starter.hidden = !form;
    this.element.classList.toggle("bare", !form);
    this.#showScene(form?.scene);
    this.#screensDrawn++;
    this.#survey(!form);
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
    this.element.classList.toggle("shows-map", showsMap);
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

  /** On a phone the diagram is shown only on request. */
  #stageButton() {
    const toggle = (event) => {
      event.currentTarget.ariaPressed = this.element.classList.toggle("shows-stage");
      this.#revealChart();
    };
    const isShown = this.element.classList.contains("shows-stage");
    return button(t("Diagram"), toggle, { class: "stage-button", "aria-pressed": String(isShown) });
  }

  #request(answers) {
    const { past, ...state } = this.state;
    return { ...state, book: this.book.key, answers, later: [], drawn: this.map.drawn };
  }

  /** `isNew`: the last answer has only just been given, so if it does not fit, nothing changes. Else `changes` do. */
  #replay(answers, isNew = false, changes = {}) {
    this.#busy = true;
    this.#reckoning.cancel();
    const arrived = (walk) => {
      this.#busy = false;
      if (isNew && walk.parted) return void fill(this.problem, faultList([{ message: walk.parted, notes: [] }]));
      // Answers that no longer fit are kept until the next move, in case the edit to the rules is taken back.
      const keepsLater = !isNew && (walk.parted || walk.faults.length > 0);
      if (isNew) this.#leave();
      this.#keep({ ...changes, started: true, answers: keepsLater ? answers : walk.answers });
      if (request.later.length) this.#keep({ later: walk.later });
      this.#rememberCounters(walk);
      this.opening.close(); // a form that came now would draw over the walk
      this.#show(walk);
    };
    const failed = (faults) => {
      this.#busy = false;
      fill(this.problem, faultList(faults));
      if (!this.problem.isConnected) fill(this.panel, this.#bar(), h("div.scrolls", {}, this.problem));
      this.problem.scrollIntoView({ block: "nearest" });
    };
    const request = { ...this.#request(answers), ...changes, later: isNew ? (changes.later ?? this.state.later) : [] };
    this.#walking.ask("walk", request, arrived, failed);
  }

  /** As they were entered; and once the walk is over, as it has left them. */
  #rememberCounters({ counters: after, met }) {
    const { counters } = this.state;
    const known = ownCounters(this.book);
    const withKinds = ([name, kind]) => [name, known[name]?.kinds ?? [kind]];
    const later = this.#hasSheets ? Object.entries(met).map(withKinds) : [];
    const named = { ...Object.fromEntries(later), ...this.state.named };
    const kept = ([name, kinds]) => [
      name,
      after[name] !== null && { kinds, parts: { ...(counters[name] ?? known[name]?.parts), ...after[name] } },
    ];
    keepCounters(this.book, Object.fromEntries(Object.entries(named).map(kept)));
  }

  #answer(asked, text, how = {}) {
    if (!this.#busy) this.#replay([...this.#walk.answers, { asked, text, since: this.#walk.used, ...how }], true);
  }

  /** What is on the sheet takes the place of the later answers to the same questions. */
  async #giveSheet(event) {
    event.preventDefault();
    const given = !this.#busy && (await this.sheet.answers(this.#walk.used));
    if (!given || this.#busy) return;
    const later = [...this.state.later];
    for (const { asked } of given) {
      const place = later.findIndex((each) => each.asked.subject === asked.subject);
      if (place >= 0) later.splice(place, 1);
    }
    this.#replay([...this.#walk.answers, ...given], true, { later });
  }

  /** Back to the question of an answer. Those after it are used again, if they still apply once it is corrected. */
  #correct(count) {
    const { answers, used } = this.#walk;
    const wasGiven = ({ early, since }) => early && since <= count;
    const rest = answers.slice(count + 1);
    this.#leave();
    this.#keep({
      later: [...rest.filter((each, at) => !wasGiven(each) && count + at + 1 < used), ...this.state.later],
    });
    const lapsed = (each) => (each.asked.subject === answers[count]?.asked.subject ? { ...each, stands: false } : each);
    this.#replay([...answers.slice(0, count).map(lapsed), ...rest.filter(wasGiven)]);
  }

  /** With what was filled in before the first question. */
  #restart() {
    const first = this.#walk.answers.filter(({ early, since }) => early && since === 0);
    this.#leave();
    this.#keep({ later: [] });
    this.#replay(this.#hasSheets ? first : []);
  }

  /** A walk that was opened half way has no earlier screens. */
  #undo() {
    if (this.screens.canGoBack) this.screens.back();
    else if (this.#walk.used) this.#replay(this.#walk.answers.slice(0, this.#walk.used - 1));
  }

  /** The counters are as the walk has left them, if it is over. One that it has removed is no longer picked. */
  #anotherSituation() {
    const { counters, values, drafts, named } = this.state;
    const after = Object.entries(this.#walk?.counters ?? {});
    const gone = after.filter(([, parts]) => parts === null).map(([name]) => name);
    const missed = gone.filter((name) => name in named || name in this.#walk.met);
    this.#leave();
    for (const [name, parts] of after) counters[name] = { ...counters[name], ...parts };
    for (const name of gone) delete counters[name];
    const standsIn = ([name, value]) => value === `[${name}_1]`;
    const isLeft = ([, value]) => without(gone, value) || !value;
    const left = (entries) =>
      Object.fromEntries(entries.filter(isLeft).map(([key, value]) => [key, without(gone, value)]));
    this.#keep({
      values: left(Object.entries(values).filter((each) => !standsIn(each))),
      drafts: left(Object.entries(drafts)),
    });
    this.#setUp(missed);
  }

  #bar() {
    const used = this.#walk?.used;
    return h(
      "div.bar",
      {},
      button(`← ${t("Set-up")}`, () => this.#anotherSituation()),
      h("span.spring"),
      this.#stageButton(),
      button(t("Restart"), () => this.#restart(), { disabled: !used }),
      button(`↶ ${t("Undo")}`, () => this.#undo(), {
        disabled: !used && !this.screens.canGoBack,
        title: t("Undo (U)"),
      }),
    );
  }

  #show(walk) {
    const { question, charts } = (this.#walk = walk);
    const isSheet = this.#hasSheets && question?.asked.kind === "fact";
    const answer = (text) => this.#answer(question.asked, text);
    const always = (text) => this.#answer(question.asked, text, { stands: true });
    const asked = question && !isSheet ? new Question(question, answer, (word) => this.map.point(word), always) : null;
    this.#question = asked;
    this.#screensDrawn++;
    this.sheet.clear();
    if (isSheet) this.sheet.refresh();
    const log = logList(
      t("The walk so far"),
      logLines(walk.log, walk.tables, (count) => this.#correct(count), !PHONE.matches),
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
      isSheet && this.#sheetForm(),
      walk.end && this.#ending(walk.end.refused !== null, netChanges(walk.end)),
      walk.ending && this.#ending(walk.ending.isRefusal, onTheTable(walk.ending)),
      fill(this.problem),
      this.prospects,
    );
    this.element.classList.toggle("bare", !charts.length && !walk.scene?.map);
    const lastMove = walk.answers.slice(0, walk.used).findLastIndex(({ asked }) => asked.kind !== "fact");
    fill(this.panel, this.#bar(), log, question && !reader.author && recap(log, lastMove + 1), dock);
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

  #sheetForm() {
    const actions = h("div.actions.sticky", {}, h("button.primary", {}, t("Go on")));
    return h(
      "form.question",
      { "data-kind": "sheet", onsubmit: (event) => this.#giveSheet(event) },
      this.sheet.element,
      actions,
    );
  }

  /** To walk it again would take back what has happened to the counters that are remembered, so that is not offered. */
  #ending(isRefusal, told) {
    const goesOn = this.#hasSheets && Object.keys({ ...this.state.named, ...this.#walk.met }).length > 0;
    return h(
      "section.question.ending",
      { class: isRefusal && "refused" },
      told,
      h(
        "div.actions",
        {},
        !goesOn && button(t("Again"), () => this.#restart(), { class: "primary" }),
        !this.state.expression &&
          button(t("Another situation"), () => this.#anotherSituation(), { class: goesOn && "primary" }),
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
      this.#answer(question.asked, text, { early: true }),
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
