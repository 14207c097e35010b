// All that a walk is likely to ask, on one screen: a card for each counter, and a checklist of the circumstances.

import { Patient } from "./api.js";
import { cites, faultList, fill, focusOn, h } from "./dom.js";
import { Field } from "./fields.js";
import { counterMix, mixMenu, namesIn, ownCounters } from "./own_counters.js";
import { t } from "./words.js";

const MOST_CHIPS = 3; // so that most lines have one row, and a card can be taken in at a glance
const TYPING = 400; // milliseconds without a key, after which the sheet is worked out again

export class Sheet {
  element = h("div.facts");
  #request = new Patient();
  #rows = new Map(); // by the fact's word; they are kept, so that the focus and the scroll stay where they are
  #sections = new Map();
  #settledList = h("details.settled");
  #lines = [];
  #timer = 0;
  #pending = null; // the refresh that has not come back yet

  /** It changes `state.drafts` and `state.counters` in place. `walk` gives the request that it is for. */
  constructor(state, walk, onchange, book) {
    Object.assign(this, { state, walk, onchange, book });
  }

  close() {
    clearTimeout(this.#timer);
    this.#request.cancel();
    this.#pending = null;
  }

  clear() {
    this.close();
    this.#show({ cards: [], checklist: [] });
  }

  refresh(delay = 0) {
    this.close();
    if (delay) return void ([this.#pending, this.#timer] = [{}, setTimeout(() => this.refresh(), delay)]);
    const failed = (faults) => {
      this.#show({ cards: [], checklist: [] });
      fill(this.element, faultList(faults));
    };
    const asked = this.#request.ask("sheet", this.walk(), (sheet) => this.#show(sheet), failed);
    this.#pending = { asked };
    asked.then(() => this.#pending?.asked === asked && (this.#pending = null));
    return asked;
  }

  /** What has been filled in, or null if something must be looked at first. Nothing is given that was not shown. */
  async answers(since) {
    const shown = new Set(this.#rows.keys());
    if (this.#pending) await (this.#pending.asked ?? this.refresh());
    const isAmiss = ({ problem, isDue, value, asked }) => problem || (value ? !shown.has(asked.subject) : isDue);
    const amiss = this.#lines.filter(isAmiss).map(({ asked }) => this.#rows.get(asked.subject).element);
    for (const row of amiss)
      row.classList.toggle(
        "missing",
        !this.#lines.find(({ asked }) => this.#rows.get(asked.subject).element === row).value,
      );
    if (amiss.length) {
      amiss[0].closest("details")?.setAttribute("open", "");
      amiss[0].scrollIntoView({ block: "center" });
      focusOn(amiss[0]);
      return null;
    }
    return this.#lines
      .filter(({ value }) => value)
      .map(({ asked, value }) => ({ asked, text: value, early: true, since }));
  }

  #show({ cards, checklist }) {
    this.#lines = [...cards.flatMap((card) => card.lines), ...checklist];
    const words = new Set(this.#lines.map(({ asked }) => asked.subject));
    for (const word of this.#rows.keys()) if (!words.has(word)) this.#rows.delete(word);
    const isSettled = ({ reason, isDue }) => reason && !isDue;
    const toAsk = (lines) => lines.filter((line) => !isSettled(line));
    const drawn = ({ counter, title, lines }) => toAsk(lines).length > 0 && this.#card(counter, title, toAsk(lines));
    const sections = [
      ...cards.filter(({ isNew }) => !isNew).map(drawn),
      toAsk(checklist).length > 0 && this.#checklist(toAsk(checklist)),
      ...cards.filter(({ isNew }) => isNew).map(drawn),
      this.#settled(this.#lines.filter(isSettled), cards),
    ];
    arrange(this.element, sections.filter(Boolean));
  }

  /** That of a counter which is known already starts folded, to a line that has all its values. */
  #card(counter, title, lines) {
    const card = this.#section(`of ${counter}`, () => h("details.counter-card", {}, h("summary")), lines);
    const told = (line) => h("span", {}, line.field.label, " ", h("b", {}, answerOf(line)));
    if (!card.isConnected) card.open = lines.every(({ isUsual }) => isUsual);
    if (lines.some(({ value, problem }) => problem || !value)) card.open = true;
    fill(card.firstChild, h("h3", {}, title), h("span.values", {}, lines.map(told)));
    return card;
  }

  #checklist(lines) {
    return this.#section("", () => h("section.checklist", {}, h("h3", {}, t("Circumstances"))), lines);
  }

  /** What can have only one answer is not asked. It is listed, with the reason. */
  #settled(lines, cards) {
    const told = (line) => {
      const card = cards.find((each) => each.lines.includes(line));
      const label = card ? t("{label}: {note}", { label: card.title, note: line.field.label }) : line.field.label;
      const element = h("p", {}, label, " ", h("b", {}, answerOf(line)), h("small.soft", {}, line.reason));
      this.#rows.set(line.asked.subject, { element: h("div.field"), problem: h("p.problem", { role: "alert" }) });
      return element;
    };
    const summary = h("summary", {}, t("Only one answer is possible ({count})", { count: lines.length }));
    return lines.length > 0 && fill(this.#settledList, summary, lines.map(told));
  }

  #section(key, make, lines) {
    if (!this.#sections.has(key)) this.#sections.set(key, make());
    const section = this.#sections.get(key);
    const rows = lines.map((line) => this.#row(line));
    const kept = [...section.children].filter((row) => rows.includes(row)); // none moves under the player's finger
    arrange(section, [section.firstChild, ...new Set([...kept, ...rows])]);
    return section;
  }

  #row(line) {
    const { asked, field, counter, part, kind, known } = line;
    const fits = ([, { kinds }]) => kinds.includes(kind);
    const own = Object.entries(ownCounters(this.book())).filter(fits);
    const mix = field.many ? Object.entries(counterMix(this.book())).filter(fits) : [];
    const others = own.filter(([name]) => field.many && !known.includes(name));
    const spec = { ...field, options: [...field.options, ...others.map(([name]) => ({ word: name, label: name }))] };
    const isBrief = !spec.many && (spec.numeric || !spec.typed || spec.options.length > 0);
    const change = (value, wasTyped) => {
      const text = value || (spec.many ? "[]" : "");
      for (const [name, { parts }] of [...own, ...mix])
        if (namesIn(value).includes(name)) this.state.counters[name] ??= { ...parts };
      if (counter) (this.state.counters[counter] ??= {})[part] = text;
      else this.state.drafts[asked.subject] = text;
      row.element.classList.remove("missing", "usual");
      this.onchange();
      this.refresh(wasTyped ? TYPING : 0);
    };
    const row = this.#rows.get(asked.subject) ?? {
      element: h("div.field"),
      problem: h("p.problem", { role: "alert" }),
    };
    const shape = JSON.stringify(spec);
    if (row.shape !== shape) {
      const label = h("span.label", { "data-missing": t("needs a value") }, spec.label, " ", cites(line.cites));
      row.field = new Field(
        { ...spec, hint: isBrief ? t("other") : spec.hint },
        line.value,
        change,
        false,
        spec.many ? undefined : MOST_CHIPS,
      );
      if (mix.length) row.field.element.append(mixMenu(mix, row.field));
      fill(row.element, label, row.field.element, row.problem);
    }
    row.element.classList.toggle("brief", isBrief);
    row.element.classList.toggle("usual", line.isUsual && Boolean(line.value));
    fill(row.problem, line.problem);
    this.#rows.set(asked.subject, Object.assign(row, { shape }));
    return row.element;
  }
}

function answerOf({ field, value }) {
  const labelOf = (word) => field.options.find((each) => each.word === word)?.label ?? word;
  return field.many ? namesIn(value).map(labelOf).join(", ") || field.emptyLabel : labelOf(value);
}

/** As `fill`, but a child that is in its place is left alone, and so keeps the focus. */
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach(
    (child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null),
  );
}
