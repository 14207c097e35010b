// Stepping back and forth through a game. Each position is the one that the viewer saw at the time.

import { Patient } from "./api.js";
import { button, faultList, fill, h } from "./dom.js";
import { t } from "./words.js";

export class PastTool {
  isOpen = false;
  #request = new Patient();

  /** `context()` names the game and its viewer. `show(past)` draws a position, and `resume()` the present. */
  constructor(context, show, resume) {
    Object.assign(this, { context, show, resume });
    const step = (mark, label, to) => button(mark, () => this.#go(to()), { "aria-label": label, title: label });
    this.slider = h("input", { type: "range", min: 0, max: 0, "aria-label": t("Place in the game") });
    this.slider.addEventListener("input", () => this.#go(this.#stop));
    this.count = h("span.soft", { "aria-live": "polite" });
    this.problem = h("div", { role: "alert" });
    this.element = h(
      "section.past",
      { hidden: true, "aria-label": t("Earlier positions") },
      h(
        "div.steps",
        {},
        step("◀", t("Earlier"), () => this.#stop - 1),
        this.slider,
        step("▶", t("Forward"), () => this.#stop + 1),
      ),
      h(
        "div.actions",
        {},
        this.count,
        h("span.spring"),
        button(t("Back to the game"), () => this.close(), { class: "primary" }),
      ),
      this.problem,
    );
  }

  get #stop() {
    return this.slider.valueAsNumber;
  }

  /** At the last position before the present, or the last before so much of the log. */
  open(since = null) {
    this.isOpen = true;
    this.#ask({ stop: -1, since }, true);
  }

  close(resumes = true) {
    if (!this.isOpen) return;
    this.#request.cancel();
    this.isOpen = false;
    this.element.hidden = true;
    if (resumes) this.resume();
  }

  key(event) {
    const by = { ",": -1, ".": 1 }[event.key];
    if (by) this.#go(this.#stop + by);
    else if (event.key === "Escape") this.close();
  }

  #go(stop) {
    this.slider.value = stop; // which keeps it within its bounds
    this.#ask({ stop: this.#stop }, false);
  }

  #ask(where, isFirst) {
    const arrived = (past) => {
      this.slider.max = past.stops;
      this.slider.value = past.stop;
      fill(this.count, t("Position {number} of {count}", { number: past.stop + 1, count: past.stops + 1 }));
      fill(this.problem);
      this.element.hidden = false;
      this.show(past);
      if (isFirst) this.slider.focus({ preventScroll: true });
    };
    const failed = (faults) => {
      this.element.hidden = false;
      fill(this.problem, faultList(faults));
    };
    this.#request.ask("move", { ...this.context(), do: "past", ...where }, arrived, failed);
  }
}
