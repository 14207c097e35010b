// What the rules are waiting for, as buttons. `answer` gets the words to send, or null to have the dice rolled.

import { button, cites, fill, h, sideBadge, spaced, textInput, withCites } from "./dom.js";
import { Field } from "./fields.js";
import { actions, deliberate } from "./game_cards.js";
import { reader, t, tn } from "./words.js";

const MOST_ROWS = 12; // options that each get a line of their own
const MOST_HEX_ROWS = 3;
const MOST_TOTALS = 40; // of a roll, that each get a button
const MOST_ABOVE = 20; // more of them would push the other controls out of sight

const labelOf = ({ label }) => (reader.author ? spaced(label) : label);

const briefly = (option) => option.route?.at(-1) ?? labelOf(option);

/** What the map may be clicked for among some options. A route is picked by its last hex. */
function offerOf(options, place, pick) {
  const routed = new Map(options.filter(({ route }) => route).map((option) => [option.route.at(-1), option]));
  if (!routed.size) return { place, words: options.map(({ word }) => word), pick };
  const routes = new Map([...routed].map(([end, { route }]) => [end, route]));
  return { place, words: [...routed.keys()], routes, pick: (end) => pick(routed.get(end).word) };
}

export class Question {
  offer = null; // what the map may be clicked for
  slots = new Map(); // for each option, where its odds go
  #keys = new Map();

  /**
   * `point` is told which option the pointer or the focus is on. `always` gives an answer that is to stand. If it
   * `isForKeeps`, as in a game, no option has the focus unless it is the only one, and a drastic one is confirmed.
   */
  constructor(question, answer, point = () => {}, always = null, isForKeeps = false) {
    Object.assign(this, { question, point, always, isForKeeps });
    this.answer = isForKeeps ? (word) => this.#confirmed(word, answer) : answer;
    const { kind, side, who, prompt, title, lead, safeAnswer, whyAsked } = question;
    const isChoice = isForKeeps && ["decision", "selection"].includes(kind);
    const focus = isChoice && !safeAnswer && { tabindex: -1, "data-first": true };
    const [purpose, ...needs] = lead;
    const above = { manual: t("By hand"), step: t("Next step") }[kind] ?? title;
    const cited = cites(question.cites);
    this.element = h(
      "section.question",
      { "aria-label": t("The question"), "data-kind": kind },
      h("p.lead", {}, sideBadge(side, who), above, " ", !purpose && cited),
      h("h2", { "aria-live": "polite", ...focus }, purpose ?? prompt, purpose && [" ", cited]),
      needs.map((sentence) => h("p.needs", {}, sentence)),
      purpose && h("p.prompt", {}, prompt),
      isChoice && whyAsked && h("p.soft", {}, whyAsked),
      isChoice && safeAnswer ? this.#onlyAnswer() : this[kind](),
    );
  }

  #onlyAnswer() {
    const { kind, options, safeAnswer, place } = this.question;
    const made = this.#primary(kind === "decision" ? labelOf(options[0]) : t("Go on"), safeAnswer);
    made.dataset.word = safeAnswer;
    if (kind === "decision") this.offer = { ...offerOf(options, place, this.answer), named: this.question.named };
    return made;
  }

  #confirmed(word, answer) {
    const option = this.question.options?.find((each) => each.word === word && each.drastic);
    if (!option || this.question.safeAnswer) return answer(word);
    const keep = button(t("No"), () => asking.remove());
    const asking = h(
      "div.notice.sure",
      { role: "alert" },
      h("b", {}, t("{option}: are you sure?", { option: labelOf(option) })),
      actions(
        keep,
        deliberate(t("Yes, do it"), () => answer(word)),
      ),
    );
    this.element.querySelector(".sure")?.remove();
    this.element.querySelector("h2").after(asking);
    keep.focus();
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

  #typed(input, read, label = t("OK")) {
    const submit = (event) => {
      event.preventDefault();
      this.answer(read());
    };
    return h("form.typed", { onsubmit: submit }, input, h("button", {}, label));
  }

  step() {
    return this.#primary(t("Carry it out"), "", "n");
  }

  manual() {
    return this.#primary(t("Done"), "");
  }

  roll() {
    const { count, faces, pool, hint, outcomes } = this.question;
    const thrown = [];
    const placeholder = count === 1 ? hint : pool ? t("each die") : t("each die, or the total");
    const input = textInput("", () => (thrown.length = 0), {
      placeholder,
      "aria-label": t("Your roll: {hint}", { hint: placeholder }),
    });
    const press = (face) => {
      thrown.push(face);
      input.value = thrown.join(" ");
      if (thrown.length === count) this.answer(thrown.splice(0).join(" "));
    };
    const totals = outcomes.flatMap((outcome) => outcome.totals);
    const isGrouped = (count === 1 || !pool) && totals.length > 0 && totals.length <= MOST_TOTALS;
    const shown = isGrouped ? totals : faces;
    const hasKeys = shown.every((face) => face >= 0 && face <= 9);
    const die = (face, onclick, attributes) =>
      this.#bind(hasKeys ? String(face) : undefined, button(face, onclick, { class: "die", ...attributes }));
    const leadingTo = (outcome) => (total) =>
      die(total, () => this.answer(String(total)), { "aria-label": t("{total}: {outcome}", { total, outcome }) });
    const group = ({ label, totals }) =>
      h(
        "div.outcome",
        { style: `--faces: ${totals.length}` },
        h("div", {}, totals.map(leadingTo(label))),
        h("b", {}, label),
      );
    const told = ({ when, label }) => h("li", {}, h("b", {}, when), ` ${label}`);
    const dice = isGrouped ? outcomes.map(group) : faces.map((face) => die(face, () => press(face)));
    const buttons = h(
      isGrouped ? "div.outcomes" : "div.dice",
      { role: "group", "aria-label": t("What you rolled") },
      dice,
    );
    const ways = h(
      "div.actions",
      {},
      this.#primary(t("Roll for me"), null, "r"),
      (count > 1 || !hasKeys || !shown.length) && this.#typed(input, () => input.value),
    );
    return [
      !isGrouped && outcomes.length > 0 && h("ul.chances", {}, outcomes.map(told)),
      shown.length > MOST_ABOVE ? [ways, buttons] : [buttons, ways],
    ];
  }

  draw() {
    const input = textInput("", () => {}, { placeholder: t("what you drew"), "aria-label": t("What you drew") });
    const own = this.question.options.length ? this.#options() : this.#typed(input, () => input.value);
    return [own, h("div.actions", {}, this.#primary(t("Draw for me"), null, "r"))];
  }

  decision() {
    const { options, refused, place } = this.question;
    const reason = (each) => {
      const [option, { label, note }] = [h("b", {}, labelOf(each)), each];
      const told = note.startsWith(`${label} `)
        ? [option, note.slice(label.length)]
        : t("{option}: {note}", { option, note });
      return h("li", {}, told, " ", cites(each.cites));
    };
    const finished = options.filter((each) => each.finished).map(({ word }) => word);
    this.offer = { ...offerOf(options, place, this.answer), named: this.question.named, finished };
    return [
      this.#options(),
      refused.length > 0 &&
        h(
          "details.refused",
          { open: refused.length <= 2 },
          h("summary", {}, t("Not allowed ({count})", { count: refused.length })),
          h("ul", {}, refused.map(reason)),
        ),
    ];
  }

  #options() {
    const { kind, place } = this.question;
    const isLast = (each) => this.isForKeeps && Boolean(each.drastic || each.finished);
    const options = this.question.options.toSorted((one, other) => isLast(one) - isLast(other));
    const isLong = options.length > (place?.startsWith("hex") ? MOST_HEX_ROWS : MOST_ROWS);
    const areNumbers = options.some(({ word }) => /^\d$/.test(word));
    const keyOf = (word, at) => {
      if (word === "yes" || word === "no") return word[0];
      return areNumbers ? word.match(/^\d$/)?.[0] : at < 9 && !isLong ? String(at + 1) : undefined;
    };
    const option = (offered, at) => {
      const { word, note, route, drastic, finished } = offered;
      const cost = finished ? t("has finished") : offered.cost;
      const said = reader.author
        ? h("b", {}, note || labelOf(offered))
        : [h("b", {}, offered.label), cost && h("span.cost", {}, cost), note && h("small", {}, note)];
      const key = keyOf(word, at);
      const slot = this.slots.set(word, h("span.odds")).get(word);
      const label = isLong
        ? [briefly(offered), cost && !place?.startsWith("hex") && h("span.cost", {}, cost)]
        : [h("span.words", {}, said), key && h("kbd", { "aria-hidden": "true" }, key), slot];
      const [over, out] = [() => this.point(route?.at(-1) ?? word), () => this.point(null)];
      const attributes = {
        class: [isLong ? "chip" : "option", drastic && "drastic", finished && "finished"].filter(Boolean).join(" "),
        title: isLong && [route ? labelOf(offered) : note, cost].filter(Boolean).join(" · "),
        "data-word": word,
        "data-first": kind === "decision" && at === 0 && !this.isForKeeps,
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
    const declines = (chip) => chip.dataset.word === "none"; // it stays in sight while the rest scroll
    const listed = made.filter((chip) => !declines(chip));
    return [h("div.chips.long", {}, listed), made.some(declines) && h("div.actions", {}, made.filter(declines))];
  }

  /** Any of just one is a matter of yes or no. */
  #takeOrLeave(only, place) {
    const option = (label, onclick, more) => button(h("b", {}, label), onclick, { class: "option", ...more });
    const take = () => this.answer(`[${only.word}]`);
    this.offer = { ...offerOf([only], place, take), named: this.question.named };
    if (this.isForKeeps) {
      const taking = option([labelOf(only), only.cost && h("span.cost", {}, only.cost)], take, {
        "data-word": only.word,
      });
      return h(
        "div.options",
        {},
        taking,
        option(t("Choose nothing"), () => this.answer("[]")),
      );
    }
    return h(
      "div.options",
      {},
      option(labelOf(only), take, { "data-word": only.word, "data-first": true }),
      option(t("Not now"), () => this.answer("[]")),
      option(t("No, and do not ask again"), () => this.always("[]")),
    );
  }

  selection() {
    const { options, low, high, hint, place } = this.question;
    if ((this.always || this.isForKeeps) && options.length === 1 && low === 0)
      return this.#takeOrLeave(options[0], place);
    const done = button("", () => this.answer(`[${picked().join(",")}]`), { class: "primary" });
    const picked = () => chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.dataset.word);
    const tally = () => {
      done.disabled = picked().length < low || picked().length > high;
      const count = picked().length;
      if (this.isForKeeps) done.classList.toggle("primary", count > 0);
      const withNone = low ? t("Choose") : t("Choose nothing");
      fill(done, count ? tn("Choose this one", "Choose these {count}", { count }) : withNone);
    };
    const toggle = (chip) => {
      chip.ariaPressed = chip.ariaPressed !== "true";
      tally();
    };
    const chips = options.map((offered) =>
      button(
        [briefly(offered), offered.cost && h("span.cost", {}, offered.cost)],
        (event) => toggle(event.currentTarget),
        {
          class: "chip",
          title: offered.route ? labelOf(offered) : offered.note || false,
          "data-word": offered.word,
          "aria-pressed": "false",
        },
      ),
    );
    this.offer = offerOf(options, place, (word) => toggle(chips.find((chip) => chip.dataset.word === word)));
    this.offer.named = this.question.named;
    const takeAll = () => this.answer(`[${options.map(({ word }) => word).join(",")}]`);
    const all = this.isForKeeps && options.length > 1 && high >= options.length && button(t("All of them"), takeAll);
    tally();
    return [
      h("div.chips.long", {}, chips),
      h(
        "div.actions",
        {},
        done,
        all,
        !(all && low === 0) && h("span.soft", {}, t("Pick {number} of them.", { number: hint })),
      ),
    ];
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
      field.input.placeholder = t("{defaultLabel}, or {hint}", spec);
    this.offer = field.offer;
    const read = () => field.value || (spec.many ? "[]" : (spec.default ?? ""));
    return field.input || spec.many ? this.#typed(field.element, read) : field.element;
  }
}
