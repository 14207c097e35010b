// A control for a value of any type. Its value is the word that would be typed on a command line.

import { button, h, select, textInput } from "./dom.js";

const MOST_CHIPS = 24;

/** With `sweeps`, several values may be picked where the type takes one. */
export class Field {
  #picked;

  constructor(spec, value, onchange, sweeps = false) {
    Object.assign(this, { spec, onchange, several: spec.many || sweeps });
    const { options, label } = spec;
    const words = options.map(({ word }) => word);
    const chip = ({ word, note }) =>
      button(word, () => this.pick(word), { class: "chip", title: note || false, "data-word": word });
    const isLong = words.length > MOST_CHIPS;
    const choices = [["", "Pick one…"], ...options.map(({ word, note }) => [word, note ? `${word}: ${note}` : word])];
    const hint =
      sweeps && spec.numeric
        ? `${spec.hint}, or a sweep such as 1..5`
        : spec.hint + (spec.many ? "; several with commas" : "");
    this.chips = isLong ? [] : options.map(chip);
    this.menu = isLong && select(choices, "", (word) => (word ? this.pick(word) : this.#set([])));
    this.input =
      (spec.typed || (isLong && this.several)) &&
      textInput("", (text) => this.#set(text ? [text] : [], true), { placeholder: hint, "aria-label": label });
    if (this.menu) this.menu.setAttribute("aria-label", label);
    this.element = h(
      "div.chips",
      { role: "group", "aria-label": label, "data-field": spec.name },
      this.input,
      this.chips,
      this.menu,
    );
    const bare = spec.many ? (value ?? "").replace(/^\[(.*)\]$/, "$1") : (value ?? "");
    this.#show(words.includes(bare) || !this.several ? [bare] : bare.split(","));
  }

  get value() {
    const text = this.#picked.join(",");
    return this.spec.many && text && !text.startsWith("[") ? `[${text}]` : text;
  }

  pick(word) {
    const others = this.#picked.filter((each) => each !== word);
    this.#set(others.length < this.#picked.length ? others : [...(this.several ? others : []), word]);
  }

  /** What a map may be clicked for, on behalf of this field. */
  get offer() {
    const { place, options, typed } = this.spec;
    return { place, words: typed ? null : options.map(({ word }) => word), pick: (word) => this.pick(word) };
  }

  #set(picked, wasTyped = false) {
    this.#show(picked, wasTyped);
    this.onchange(this.value, wasTyped);
  }

  #show(picked, wasTyped = false) {
    this.#picked = picked.map((word) => word.trim()).filter(Boolean);
    for (const chip of this.chips) chip.setAttribute("aria-pressed", this.#picked.includes(chip.dataset.word));
    if (this.menu) this.menu.value = this.several ? "" : (this.#picked[0] ?? "");
    if (this.input && !wasTyped) this.input.value = this.#picked.join(",");
  }
}
