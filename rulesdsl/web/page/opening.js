// The form that Step and Odds start from: a flowchart, a scenario, and a control for each parameter.

import { button, checkbox, cites, faultList, fill, focusOn, h, labelled, select, textInput, withCites } from "./dom.js";
import { Field } from "./fields.js";
import { Latest } from "./api.js";
import { keepCounters, mixMenu, namesIn, ownCounters } from "./own_counters.js";
import { Findings } from "./search.js";
import { folded, reader, t } from "./words.js";

export const BLANK = { flow: "", scenario: "", text: "", secrets: false, values: {}, more: "" };

/** What a counter is called until it is given a name. */
const standIn = ({ name, many }) => (many ? `${name}_1` : name);

export class Opening {
  onform = () => {}; // a flowchart's form has arrived, with the scene of its scenario
  onaim = () => {}; // a click on the map is now for this field
  onchange = () => {};
  onleave = () => {}; // the list or the form is about to give way to another
  hasCards = false; // with no scenario, something else asks for the fields of its units
  drawn = () => "";
  slot = null; // what is to stand beneath the parameters
  isReady = false; // the form that is shown is the one for `state`
  #request = new Latest();
  #findings = new Findings((flow) => this.#pickFlowchart(this.book.flowcharts.find(({ name }) => name === flow)), true);
  #shown = null; // the flowchart and its form
  #fields = [];
  #asked = []; // fields that the rules turned out to need
  #keepsScenario; // it was picked, so another flowchart does not change it

  /** It changes `state` in place. */
  constructor(book, state, sweeps) {
    Object.assign(this, { book, state, sweeps });
    this.element = h("div.opening");
    this.#keepsScenario = Boolean(state.scenario);
  }

  close() {
    this.#findings.close();
    this.#request.cancel();
  }

  show(book = this.book) {
    this.book = book;
    const flowchart = book.flowcharts.find(({ name }) => name === this.state.flow);
    this.#request.cancel();
    this.isReady = false;
    this.#findings.close();
    if (!flowchart) return this.#showList();
    if (this.state.scenario === null) this.state.scenario = flowchart.needsMap ? book.firstScenario : "";
    const request = { ...this.state, book: book.key, drawn: this.drawn() };
    const failed = (faults) => fill(this.element, this.#heading(flowchart), faultList(faults));
    this.#request.ask("form", request, (form) => this.#showForm(flowchart, form), failed);
  }

  /** The fields that must still be filled. An empty list is a value, but the rules want some units to act on. */
  get missing() {
    const wantsUnits = ({ kind }) => kind && (this.sweeps || !this.#isAtTable);
    return this.#fields.filter(({ spec, value }) => !spec.optional && !value && (!spec.many || wantsUnits(spec)));
  }

  get values() {
    const empty = this.#fields.filter(({ spec, value }) => spec.many && !spec.optional && !value);
    const blank = ({ spec }) => [spec.name, spec.kind && this.#isAtTable && !this.sweeps ? `[${standIn(spec)}]` : "[]"];
    return { ...this.state.values, ...Object.fromEntries(empty.map(blank)) };
  }

  get #isAtTable() {
    return !this.state.scenario && !this.state.text;
  }

  /** The kinds of each counter that the player has given a name. */
  get named() {
    const each = (spec) => namesIn(this.state.values[spec.name]).filter((name) => name !== standIn(spec));
    const kindsOf = (spec) => [...new Set([this.state.values[`${spec.name}.kind`], spec.kind])].filter(Boolean);
    const specs = this.#isAtTable ? this.#fields.map(({ spec }) => spec).filter(({ kind }) => kind) : [];
    return Object.fromEntries(specs.flatMap((spec) => each(spec).map((name) => [name, kindsOf(spec)])));
  }

  /** Marks what is missing, and says whether anything is. */
  complain() {
    for (const field of this.#fields)
      field.element.parentNode.classList.toggle("missing", this.missing.includes(field));
    if (this.missing.length) focusOn(this.missing[0].element);
    return this.missing.length > 0;
  }

  require(specs) {
    const names = specs.map(({ name }) => name);
    this.#asked = [...this.#asked.filter(({ name }) => !names.includes(name)), ...specs];
    this.#drawForm();
    this.complain();
  }

  #restart(changes) {
    this.onleave();
    Object.assign(this.state, { values: {}, more: "", text: "", ...changes });
    this.#asked = [];
    this.onchange(true);
    this.show();
  }

  #pickFlowchart({ name, needsMap }) {
    const usual = needsMap ? this.book.firstScenario : "";
    this.#restart({ flow: name, scenario: this.#keepsScenario ? this.state.scenario : usual });
  }

  #pickScenario(scenario) {
    this.#keepsScenario = true;
    this.#restart({ scenario });
  }

  #showList() {
    const { flowcharts } = this.book;
    const remark = ({ name, needsMap }) =>
      h("span.soft", {}, reader.author && [h("code", {}, name), " "], needsMap && t("May need a scenario"));
    const pick = (each) =>
      button([h("span", {}, each.title || each.name), remark(each)], () => this.#pickFlowchart(each), {
        class: "row",
        "data-flow": each.name,
      });
    const rows = flowcharts.map((each) => withCites(pick(each), each.cites));
    const rowsOf = (group) => rows.filter((_, at) => flowcharts[at].group === group);
    const groups = [...new Set(flowcharts.map(({ group }) => group))].filter(Boolean);
    const sections = groups.map((group) => h("section", {}, h("h3", {}, group), rowsOf(group)));
    const helpers =
      groups.length > 0 &&
      rowsOf("").length > 0 &&
      h("details.helpers", {}, h("summary", {}, t("Helpers ({count})", { count: rowsOf("").length })), rowsOf(""));
    const narrow = (text) => {
      const words = folded(text).split(" ");
      const isShown = (row) => !row.hidden;
      flowcharts.forEach(({ name, group, search }, at) => {
        const known = folded(`${rows[at].textContent} ${name} ${group} ${search}`);
        rows[at].hidden = !words.every((word) => known.includes(word));
      });
      sections.forEach((section, at) => (section.hidden = !rowsOf(groups[at]).some(isShown)));
      if (helpers) Object.assign(helpers, { hidden: !rowsOf("").some(isShown), open: Boolean(text.trim()) });
      const shown = flowcharts.filter((_, at) => isShown(rows[at])).map(({ name }) => `procedure ${name}`);
      this.#findings.search([this.book], text, shown);
    };
    const takeFirst = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      const shown = rows.filter((row) => !row.hidden).map((row) => row.firstChild);
      (shown.find((row) => row.dataset.flow === event.target.value) ?? shown[0])?.click();
    };
    const search = textInput("", narrow, {
      type: "search",
      placeholder: t("Search procedures, rules, tables and terrain"),
      "aria-label": t("Search"),
      onkeydown: takeFirst,
    });
    this.#fields = [];
    fill(
      this.element,
      h("h2", {}, t("Pick a procedure")),
      rows.length
        ? [search, h("div.rows", {}, groups.length ? [sections, helpers] : rows), fill(this.#findings.element)]
        : h("p.soft", {}, t("This rulebook has no procedures.")),
    );
    this.onform(null);
    requestAnimationFrame(() => focusOn(this.element));
  }

  #heading(flowchart) {
    const { state, book } = this;
    const scenarios = [
      ["", this.sweeps ? t("No scenario") : t("No scenario: ask as we go")],
      ...book.scenarios.map(({ name, title }) => [name, title]),
    ];
    return [
      h(
        "div.heading",
        {},
        h("h2", {}, flowchart.title || flowchart.name, " ", cites(flowchart.cites)),
        button(t("Change"), () => this.#restart({ flow: "" }), { "aria-label": t("Pick another procedure") }),
      ),
      (scenarios.length > 1 || state.scenario) &&
        !state.text &&
        labelled(
          t("Scenario"),
          select(scenarios, state.scenario, (scenario) => this.#pickScenario(scenario)),
        ),
      state.text && h("details", {}, h("summary", {}, t("The witness's scenario")), h("pre", {}, state.text)),
    ];
  }

  #showForm(flowchart, form) {
    const isFirst = !this.element.querySelector(".heading");
    this.#shown = { flowchart, form };
    this.isReady = true;
    this.#drawForm();
    this.onform(form);
    this.#aim();
    if (isFirst && this.missing.length) focusOn(this.missing[0].element);
  }

  #drawForm() {
    const { state } = this;
    const { flowchart, form } = this.#shown;
    const known = [...this.#asked, ...form.fields.flatMap((spec) => [spec, ...spec.parts])].map(({ name }) => name);
    const others = Object.keys(state.values).filter((name) => state.values[name] && !known.includes(name));
    const keepMore = (more) => {
      state.more = more;
      this.onchange(false);
    };
    const wantSecrets = (secrets) => {
      state.secrets = secrets;
      this.onchange(false);
      this.show();
    };
    const more = labelled(t("State, facts and units, as name=value"), textInput(state.more, keepMore));
    this.#fields = [];
    fill(
      this.element,
      this.#heading(flowchart),
      form.hasSecrets && [
        h("p.soft", {}, t("This scenario has secrets. The rules use them, so what you see here may give them away.")),
        checkbox(t("Show its secret units too"), state.secrets, wantSecrets),
      ],
      form.fields.map((spec) => this.#parameter(spec)),
      this.#asked.map((spec) => this.#row(spec)),
      others.map((name) => this.#row({ name, label: name, options: [], typed: true, hint: "", optional: true })),
      this.slot,
      h("details", { open: Boolean(state.more) }, h("summary", {}, t("Other settings")), more),
    );
  }

  /** Its row, and those of a unit's fields; the ones that are neither needed nor filled are folded away. */
  #parameter(spec) {
    const isAsked = ({ name }) => this.#asked.some((each) => each.name === name);
    const rowsOf = (specs) => specs.filter((each) => !isAsked(each)).map((each) => this.#row(each));
    const isUp = ({ name, optional }) => !optional || this.state.values[name];
    if (this.hasCards && this.#isAtTable && spec.kind) return [this.#counterRow(spec), rowsOf(spec.parts.filter(isUp))];
    const rest = spec.parts.filter((part) => !isUp(part));
    const more =
      rest.length > 0 && h("details.parts", {}, h("summary", {}, t("More about {term}", spec)), rowsOf(rest));
    return [rowsOf([spec, ...spec.parts.filter(isUp)]), more];
  }

  /** A counter is named, or picked from those that were entered before, or from the counter mix. */
  #counterRow(spec) {
    const { state, book } = this;
    const fits = ([, { kinds }]) => kinds.includes(spec.kind);
    const own = Object.entries(ownCounters(book)).filter(fits);
    const mix = this.#shown.form.mix.map((counter) => [counter.name, counter]).filter(fits);
    const known = new Map([...mix, ...own]);
    const unnamed = (names) => (names.length ? names : [standIn(spec)]);
    const picked = (value) => {
      const [before, now] = [namesIn(state.values[spec.name]), namesIn(value)].map(unnamed);
      const gone = before.find((name) => !now.includes(name));
      for (const name of now.filter((each) => !before.includes(each))) {
        const carried = gone && !known.has(gone) && state.counters[gone]; // it has only been renamed
        state.counters[name] = { ...(known.get(name)?.parts ?? carried) };
        if (known.has(name)) this.#setKind(spec, known.get(name).kinds[0]);
      }
    };
    const options = [...own.map(([name]) => ({ word: name, label: name })), ...spec.options];
    const hint = spec.many ? t("names") : t("a name, to remember it by");
    const row = this.#row({ ...spec, options, hint, isCounter: true }, picked);
    const field = this.#fields.at(-1);
    const forget = () => {
      keepCounters(book, Object.fromEntries(own.map(([name]) => [name, null])));
      this.#drawForm();
    };
    field.element.append(
      ...[
        mix.length && mixMenu(mix, field),
        own.length && button(t("Forget these"), forget, { class: "quiet" }),
      ].filter(Boolean),
    );
    return row;
  }

  #setKind(spec, kind) {
    const field = this.#fields.find((each) => each.spec.name === `${spec.name}.kind`);
    if (field && field.value !== kind) field.pick(kind);
  }

  #row(spec, beforeChange = () => {}) {
    const change = (value, wasTyped) => {
      beforeChange(value);
      this.state.values[spec.name] = value;
      row.classList.remove("missing");
      this.onchange(false, wasTyped);
      if (!wasTyped && !field.several) this.#aim();
    };
    const field = new Field(spec, this.state.values[spec.name], change, this.sweeps && !spec.many);
    const aimHere = () => spec.place && this.#aim(field);
    const hints = { "data-missing": t("needs a value"), "data-aimed": t("pick it here or on the map") };
    const row = h(
      "div.field",
      { onfocusin: aimHere },
      h("span.label", hints, spec.label, spec.optional && !spec.isCounter && h("span.soft", {}, " ", t("optional"))),
      field.element,
    );
    this.#fields.push(field);
    return row;
  }

  #aim(field = this.#fields.find(({ spec, value }) => spec.place && !spec.optional && !value)) {
    for (const each of this.#fields) each.element.parentNode?.classList.toggle("aimed", each === field);
    this.onaim(field?.offer ?? null);
  }
}
