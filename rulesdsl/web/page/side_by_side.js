// A witness, walked under the old version and the new at once. Each has its own answers, which the server replays.

import { Latest } from "./api.js";
import { paintSides } from "./counters.js";
import { button, faultList, fill, focusOn, h, prose } from "./dom.js";
import { netChanges, onTheTable } from "./ending.js";
import { logLines } from "./log.js";
import { MapView } from "./map.js";
import { recall, remember } from "./memory.js";
import { Question } from "./question.js";
import { startWalk } from "./step.js";
import { reader, t } from "./words.js";

const SIDES = ["old", "new"];
const nameOf = (side) => (side ? t("New") : t("Old"));
const upTo = (count) => Array.from({ length: count }, (_, at) => at);

/** The next `SideBySide` of that key starts afresh at this witness. */
export function keepWitness(key, witness) {
  remember(`witness ${key}`, { witness });
}

export function hasWitness(key) {
  return Boolean(recall(`witness ${key}`, {}).witness);
}

function differenceTable(differences) {
  const row = (each) =>
    h("tr", {}, h("th", { scope: "row" }, each.what), h("td.old", {}, each.old), h("td.new", {}, each.new));
  const heading = (side) => h(`th.${SIDES[side]}`, { scope: "col" }, nameOf(side));
  return h("table.differences", {}, h("tr", {}, h("td"), [0, 1].map(heading)), differences.map(row));
}

/** What both versions have is shown once where there is no room for two. */
function pair(halves, isAlike) {
  const half = (content, side) => h(`div.half.${SIDES[side]}`, { "data-version": nameOf(side) }, content);
  return h("div.pair", { class: isAlike ? "alike" : "unlike" }, halves.map(half));
}

export class SideBySide {
  #request = new Latest();
  #busy = false;
  #question = null;

  /** `leave` goes back to the changes. */
  constructor(key, leave) {
    this.memory = `witness ${key}`;
    // Before each answer in `past`, so many had been given to each version. With no `answers` it has not been sought yet.
    this.state = recall(this.memory, { answers: null, past: [], partedAt: null });
    this.map = new MapView();
    this.bar = h("div.bar");
    this.leave = button(`← ${t("The changes")}`, leave);
    this.told = h("p.witnessed");
    this.logs = h("div.logs");
    this.outcome = h("div.outcome-of-both");
    this.problem = h("div", { role: "alert" });
    this.scroller = h("div.scrolls", {}, this.told, this.logs, this.outcome, this.problem);
    this.stage = h("div.stage", { hidden: true }, this.map.element);
    this.element = h("div.split.both", {}, h("div.panel", {}, this.bar, this.scroller), this.stage);
    fill(this.bar, this.leave);
    fill(this.outcome, h("p.waiting", {}, t("Looking for where the versions part…")));
  }

  reload() {
    const { witness, answers } = this.state;
    fill(this.told, (!reader.author && witness.told) || prose(witness.summary));
    this.#ask({ seeks: !answers });
  }

  close() {
    this.#request.cancel();
  }

  key(event) {
    if (event.key === "u") this.#goBack(this.state.past.length - 1);
    else this.#question?.key(event);
  }

  #ask(more = {}) {
    const { witness, answers } = this.state;
    const walks = witness.walks.map((walk, side) => ({
      ...walk,
      answers: answers?.[side] ?? [],
      drawn: this.map.drawn,
    }));
    const arrived = (seen) => {
      this.#busy = false;
      if (seen.complaint) return failed([{ message: seen.complaint, notes: [] }]);
      this.#keep(seen, more);
      this.#show(seen, more.seeks);
    };
    const failed = (faults) => {
      this.#busy = false;
      if (!this.state.answers) fill(this.outcome);
      fill(this.problem, faultList(faults)).scrollIntoView({ block: "nearest" });
    };
    this.#busy = true;
    this.#request.ask("both", { ...witness, walks, ...more }, arrived, failed);
  }

  /** Answers that no longer fit are kept until the next move, in case the edit to the rules is taken back. */
  #keep({ walks, differences }, { seeks, given }) {
    const { state } = this;
    if (seeks || given) {
      const before = this.used ?? [0, 0];
      const moves = given ? 1 : walks[1].used - before[1];
      state.past.push(...upTo(moves).map((move) => before.map((count) => count + move)));
      state.answers = walks.map((walk) => walk.answers);
    }
    this.used = walks.map((walk) => walk.used);
    state.partedAt = differences.length ? Math.min(state.partedAt ?? Infinity, state.past.length) : null;
    remember(this.memory, state);
  }

  /** To before that move. */
  #goBack(move) {
    const { state } = this;
    if (this.#busy || !state.past[move]) return;
    const [counts] = state.past.splice(move);
    state.answers = state.answers.map((answers, side) => answers.slice(0, counts[side]));
    this.#ask();
  }

  /** It may take a while, so its `control` gives way to one that cancels it. */
  #seek(control) {
    const cancel = button(t("Cancel"), () => this.#ask());
    control.replaceWith(h("span.soft", {}, t("Looking for where the versions part…"), " ", cancel));
    this.#ask({ seeks: true });
  }

  #answer(to, text) {
    if (!this.#busy) this.#ask({ given: { to, text } });
  }

  #show({ walks, stretches, differences, hint }, wasSought) {
    const { past } = this.state;
    const log = (lines, side) => {
      const goBack = (count) => this.#goBack(past.findLastIndex((counts) => counts[side] <= count));
      return lines.length > 0 && h("ol.log", {}, logLines(lines, walks[side].tables, goBack));
    };
    const isOver = walks.every((walk) => !walk.question);
    const seek = button(t("Go to where they part"), () => this.#busy || this.#seek(seek));
    const questions = this.#questions(walks);
    const isOnlyValues = this.state.witness.walks[1].expression && walks.every((walk) => walk.end || walk.ending);
    fill(
      this.bar,
      this.leave,
      h("span.spring"),
      button(t("Restart"), () => this.#goBack(0), { disabled: !past.length }),
      button(`↶ ${t("Undo")}`, () => this.#goBack(past.length - 1), { disabled: !past.length, title: t("Undo (U)") }),
    );
    fill(
      this.logs,
      stretches.length > 0 &&
        h(
          "div.pair.headings",
          {},
          [0, 1].map((side) => h(`h3.half.${SIDES[side]}`, {}, nameOf(side))),
        ),
      stretches.map(({ lines, isAlike }) => pair(lines.map(log), isAlike)),
    );
    fill(
      this.outcome,
      h(
        "section.standing",
        { class: differences.length > 0 && "parted" },
        h("h2", { "aria-live": "polite" }, this.#verdict(differences.length > 0, isOver, wasSought)),
        differences.length > 0 ? differenceTable(differences) : !isOver && h("p", {}, hint, " ", !wasSought && seek),
      ),
      !(isOnlyValues && differences.length) && questions,
      h(
        "div.actions",
        {},
        [t("Open the old in Step"), t("Open the new in Step")].map((label, side) =>
          button(label, () => startWalk({ ...this.state.witness.walks[side], answers: walks[side].answers }), {
            class: "quiet",
          }),
        ),
      ),
    );
    fill(this.problem);
    this.#showMap(walks[1].scene);
    this.outcome.querySelector(".standing").scrollIntoView({ block: past.length ? "start" : "nearest" });
    if (!isOver) focusOn(questions);
  }

  #verdict(hasParted, isOver, wasSought) {
    const { partedAt, past } = this.state;
    if (hasParted) return partedAt === past.length ? t("The versions part here.") : t("The versions have parted.");
    if (isOver) return t("Both versions end alike.");
    return wasSought
      ? t("No parting was found from here. You can go on by hand.")
      : t("The versions are alike so far.");
  }

  /** A question that both put in the same words is put once. */
  #questions(walks) {
    const asked = walks.map(
      ({ question }, side) =>
        question &&
        new Question(
          question,
          (text) => this.#answer(side, text),
          (word) => this.map.point(word),
        ),
    );
    const stop = (walk, side) => [
      walk.parted && h("p.notice", {}, t("The walk could be replayed only this far: {parted}.", walk)),
      faultList(walk.faults),
      asked[side]?.element,
      (walk.end || walk.ending) &&
        h("section.question.ending", {}, walk.end ? netChanges(walk.end) : onTheTable(walk.ending)),
    ];
    const [old, now] = walks.map(({ question, end, ending, faults, parted }) =>
      JSON.stringify([question, end, ending, faults.length, parted]),
    );
    this.#question = asked[1] || asked[0];
    return old === now ? h("div.stops", {}, stop(walks[1], 1)) : h("div.stops", {}, pair(walks.map(stop), false));
  }

  /** As the new version has it. */
  #showMap(scene) {
    this.stage.hidden = !scene?.map;
    if (!scene?.map) return;
    this.map.show(scene);
    this.map.offer(this.#question?.offer);
    this.map.reveal(this.#question?.offer?.place ? (this.#question.offer.words ?? []) : []);
    if (this.state.past.length === this.state.partedAt) this.map.reveal(this.state.witness.places);
    paintSides(this.element, scene.sides ?? {});
  }
}
