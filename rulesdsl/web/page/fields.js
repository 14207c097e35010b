// A control for a value of any type. Its value is the word that would be typed on a command line; it shows labels.

import { button, h, select, textInput } from "./dom.js";
import { folded, t } from "./words.js";

const MOST_CHIPS = 24;

/** With `sweeps`, several values may be picked where the type takes one. Past `mostChips` options it has a menu. */
export class Field {
  #picked;

  constructor(spec, value, onchange, sweeps = false, mostChips = MOST_CHIPS) {
    Object.assign(this, { spec, onchange, several: spec.many || sweeps });
    const { options, label } = spec;
    const words = options.map(({ word }) => word);
    const chip = ({ word, label, note }) =>
      button(label, () => this.pick(word), { class: "chip", title: note || false, "data-word": word });
    const isLong = words.length > mostChips;
    const choice = ({ word, label, note }) => [word, note ? t("{label}: {note}", { label, note }) : label];
    const choices = [["", spec.numeric ? "–" : t("Pick one…")], ...options.map(choice)];
    let hint = spec.many ? t("{hint}; several with commas", spec) : spec.hint;
    if (sweeps && spec.numeric) hint = t("{hint}, or a sweep such as 1..5", spec);
    this.chips = isLong ? [] : options.map(chip);
    this.menu = isLong && select(choices, "", (word) => (word ? this.pick(word) : this.#set([])));
    this.input =
      (spec.typed || (isLong && this.several)) &&
      textInput("", (text) => this.#set(this.#wordsIn(text), true), { placeholder: hint, "aria-label": label });
    this.blank = spec.emptyLabel && button(spec.emptyLabel, () => this.#set([]), { class: "chip" });
    if (this.menu) this.menu.setAttribute("aria-label", label);
    this.element = h(
      "div.chips",
      { role: "group", "aria-label": label, "data-field": spec.name },
      this.input,
      this.blank || null,
      this.chips,
      this.menu,
    );
    const bare = spec.many ? (value ?? "").replace(/^\[(.*)\]$/, "$1") : (value ?? "");
    this.#show(words.includes(bare) || !this.several ? [bare] : bare.split(","));
    if (this.blank && !value) this.blank.ariaPressed = false; // it has not been answered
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

  /** A label that is typed stands for its word. */
  #wordsIn(text) {
    const isFor = (typed) => (option) => folded(option.label) === folded(typed.trim());
    const { options } = this.spec;
    const wordFor = (typed) =>
      options.some(({ word }) => word === typed.trim()) ? typed : options.find(isFor(typed))?.word;
    return (this.several && !wordFor(text) ? text.split(/[,，、]/) : [text]).map((typed) => wordFor(typed) ?? typed);
  }

  #set(picked, wasTyped = false) {
    this.#show(picked, wasTyped);
    this.onchange(this.value, wasTyped);
  }

  #show(picked, wasTyped = false) {
    this.#picked = picked.map((word) => word.trim()).filter(Boolean);
    for (const chip of this.chips) chip.setAttribute("aria-pressed", this.#picked.includes(chip.dataset.word));
    if (this.menu) this.menu.value = this.several ? "" : (this.#picked[0] ?? "");
    const labelOf = (word) => this.spec.options.find((each) => each.word === word)?.label ?? word;
    const isOnChip = !this.several && this.chips.some((chip) => chip.dataset.word === this.#picked[0]);
    const isShown = Boolean(this.menu?.value) || isOnChip;
    if (this.blank) this.blank.ariaPressed = this.#picked.length === 0;
    if (this.input && !wasTyped) this.input.value = isShown ? "" : this.#picked.map(labelOf).join(",");
  }
}
