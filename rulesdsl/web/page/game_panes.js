// The panes beside a game's map, and their tabs. On a phone a pane can take the whole screen.

import { button, fill, h } from "./dom.js";
import { t } from "./words.js";

const LABELS = {
  Log: () => t("Log"),
  Hand: () => t("Hand"),
  Turn: () => t("Turn"),
  Units: () => t("Units"),
  Chat: () => t("Chat"),
  Game: () => t("Game"),
};

export class Panes {
  current = "Log";
  #tabs = new Map();

  /** `panes` has an element for each label. `frame` is given the class `reading` while one fills the screen. */
  constructor(panes, frame, undo, onShown) {
    Object.assign(this, { panes, frame, onShown });
    for (const [name, label] of Object.entries(LABELS)) {
      const pick = () => this.show(name, name !== "Log" || this.current === "Log" || this.isFull);
      this.#tabs.set(name, button(label(), pick, { "data-pane": name }));
    }
    this.grow = button("", () => this.show(this.isFull ? "Log" : this.current, !this.isFull), { class: "grow" });
    this.undo = button(["↶", h("span", {}, ` ${t("Undo")}`)], undo, { title: t("Undo (U)"), "aria-label": t("Undo") });
    const tabs = h("div.tabs", {}, [...this.#tabs.values()]);
    this.element = h("div.charts", { role: "group", "aria-label": t("Panels") }, tabs, this.grow, this.undo);
  }

  get isFull() {
    return this.frame.classList.contains("reading");
  }

  show(name, isFull = this.isFull) {
    this.current = name;
    this.frame.classList.toggle("reading", isFull);
    for (const [each, tab] of this.#tabs) {
      this.panes[each].hidden = each !== name;
      tab.ariaPressed = each === name;
    }
    fill(this.grow, isFull ? "✕" : "⤢");
    this.grow.ariaLabel = this.grow.title = isFull ? t("Back to the map") : t("Fill the screen");
    this.onShown(name);
  }

  /** Gives the map and the question their room again, on a phone. */
  shrink() {
    if (this.isFull && this.grow.checkVisibility()) this.show("Log", false);
  }

  offer(name, isOnOffer, count = 0) {
    const tab = this.#tabs.get(name);
    tab.hidden = !isOnOffer;
    fill(tab, LABELS[name](), count > 0 && h("span.unread", {}, count));
    if (!isOnOffer && this.current === name) this.show("Log");
  }
}
