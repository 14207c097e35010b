// What the rules are waiting for, as buttons. `answer` gets the words to send, or null to have the dice rolled.

import { button, cites, fill, h, spaced, textInput, withCites } from "./dom.js";
import { Field } from "./fields.js";

const MOST_ROWS = 12; // options that each get a line of their own
const MOST_HEX_ROWS = 3;

export class Question {
  offer = null; // what the map may be clicked for
  slots = new Map(); // for each option, where its odds go
  #keys = new Map();

  /** `point` is told which option the pointer or the focus is on. */
  constructor(question, answer, point = () => {}) {
    Object.assign(this, { question, answer, point });
    const { kind, side, prompt, title } = question;
    const lead = { manual: "By hand", step: "Next step" }[kind] ?? title;
    this.element = h(
      "section.question",
      { "aria-label": "The question", "data-kind": kind },
      h("p.lead", {}, side && h("span.side", { "data-side": side }, side), lead, " ", cites(question.cites)),
      h("h2", { "aria-live": "polite" }, prompt),
      this[kind](),
    );
  }

  key(event) {
    const target = this.#keys.get(event.key.toLowerCase());
    if (target) event.preventDefault();
    target?.click();
  }

  #bind(key, element) {
    if (key !== undefined) this.#keys.set(key, element);
    return element;
  }

  #primary(label, text, key) {
    return this.#bind(
      key,
      button(label, () => this.answer(text), { class: "primary", "data-first": true }),
    );
  }

  #typed(input, read, label = "OK") {
    const submit = (event) => {
      event.preventDefault();
      this.answer(read());
    };
    return h("form.typed", { onsubmit: submit }, input, h("button", {}, label));
  }

  step() {
    return this.#primary("Carry it out", "", "n");
  }

  manual() {
    return this.#primary("Done", "");
  }

  roll() {
    const { count, faces, pool, hint } = this.question;
    const thrown = [];
    const placeholder = count === 1 ? hint : `each die${pool ? "" : ", or the total"}`;
    const input = textInput("", () => (thrown.length = 0), { placeholder, "aria-label": `Your roll: ${placeholder}` });
    const press = (face) => {
      thrown.push(face);
      input.value = thrown.join(" ");
      if (thrown.length === count) this.answer(thrown.splice(0).join(" "));
    };
    const hasKeys = faces.every((face) => face >= 0 && face <= 9);
    const die = (face) =>
      this.#bind(
        hasKeys ? String(face) : undefined,
        button(face, () => press(face), { class: "die" }),
      );
    return [
      h("div.dice", { role: "group", "aria-label": "What you rolled" }, faces.map(die)),
      h(
        "div.actions",
        {},
        this.#primary("Roll for me", null, "r"),
        (count > 1 || !hasKeys || !faces.length) && this.#typed(input, () => input.value),
      ),
    ];
  }

  draw() {
    const input = textInput("", () => {}, { placeholder: "what you drew", "aria-label": "What you drew" });
    const own = this.question.options.length ? this.#options() : this.#typed(input, () => input.value);
    return [own, h("div.actions", {}, this.#primary("Draw for me", null, "r"))];
  }

  decision() {
    const { options, refused, place } = this.question;
    const reason = ({ word, note, cites: cited }) => h("li", {}, h("b", {}, spaced(word)), ` ${note} `, cites(cited));
    this.offer = { place, words: options.map(({ word }) => word), pick: this.answer, named: this.question.named };
    return [
      this.#options(),
      refused.length > 0 &&
        h(
          "details.refused",
          { open: refused.length <= 2 },
          h("summary", {}, `Not allowed (${refused.length})`),
          h("ul", {}, refused.map(reason)),
        ),
    ];
  }

  #options() {
    const { options, kind, place } = this.question;
    const isLong = options.length > (place?.startsWith("hex") ? MOST_HEX_ROWS : MOST_ROWS);
    const areNumbers = options.some(({ word }) => /^\d$/.test(word));
    const keyOf = (word, at) => {
      if (word === "yes" || word === "no") return word[0];
      return areNumbers ? word.match(/^\d$/)?.[0] : at < 9 && !isLong ? String(at + 1) : undefined;
    };
    const option = ({ word, note }, at) => {
      const key = keyOf(word, at);
      const slot = this.slots.set(word, h("span.odds")).get(word);
      const label = isLong
        ? spaced(word)
        : [
            h("span.words", {}, h("b", {}, note || spaced(word))),
            key && h("kbd", { "aria-hidden": "true" }, key),
            slot,
          ];
      const [over, out] = [() => this.point(word), () => this.point(null)];
      const attributes = {
        class: isLong ? "chip" : "option",
        title: isLong && note,
        "data-word": word,
        "data-first": kind === "decision" && at === 0,
      };
      return this.#bind(
        key,
        button(label, () => this.answer(word), {
          ...attributes,
          onpointerenter: over,
          onfocus: over,
          onpointerleave: out,
          onblur: out,
        }),
      );
    };
    const made = options.map(option);
    const cited = (each, at) => withCites(each, options[at].cites);
    if (!isLong) return h("div.options", {}, options.some((each) => each.cites?.length) ? made.map(cited) : made);
    this.slots.clear();
    return h("div.chips.long", {}, made);
  }

  selection() {
    const { options, low, high, hint, place } = this.question;
    const done = button("", () => this.answer(`[${picked().join(",")}]`), { class: "primary" });
    const picked = () => chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.dataset.word);
    const count = () => {
      done.disabled = picked().length < low || picked().length > high;
      fill(done, picked().length ? `Choose these ${picked().length}` : "Choose none");
    };
    const toggle = (chip) => {
      chip.ariaPressed = chip.ariaPressed !== "true";
      count();
    };
    const chips = options.map(({ word, note }) =>
      button(spaced(word), (event) => toggle(event.currentTarget), {
        class: "chip",
        title: note || false,
        "data-word": word,
        "aria-pressed": "false",
      }),
    );
    this.offer = {
      place,
      words: options.map(({ word }) => word),
      pick: (word) => toggle(chips.find((chip) => chip.dataset.word === word)),
    };
    count();
    return [h("div.chips.long", {}, chips), h("div.actions", {}, done, h("span.soft", {}, `Pick ${hint} of them.`))];
  }

  value() {
    const spec = this.question.field;
    const field = new Field(
      spec,
      spec.many ? spec.default : "",
      (value, wasTyped) => value && !wasTyped && !spec.many && this.answer(value),
    );
    const usual = field.chips.find((chip) => chip.dataset.word === spec.default);
    const words = field.chips.map((chip) => chip.dataset.word);
    for (const chip of field.chips) {
      const { word } = chip.dataset;
      if (/^(yes|no)$/.test(word) || (/^\d$/.test(word) && !words.includes("10") && !spec.typed))
        this.#bind(word[0], chip);
    }
    field.element.classList.add("large");
    usual?.setAttribute("data-first", "");
    usual?.classList.add("usual");
    if (field.input && !usual && spec.default && !spec.many)
      field.input.placeholder = `${spec.default}, or ${spec.hint}`;
    this.offer = field.offer;
    const read = () => field.value || (spec.many ? "[]" : (spec.default ?? ""));
    return field.input || spec.many ? this.#typed(field.element, read) : field.element;
  }
}
