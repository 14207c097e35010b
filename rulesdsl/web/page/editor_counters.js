// A draft's counters, and the tray from which they are set up.

import { button, fill, h, labelled, select, textInput } from "./dom.js";
import { YES, factOf } from "./editor_draft.js";
import { folded, t, tn } from "./words.js";

const BATCH = 40; // counters that the tray shows at first, and adds as it is scrolled

export class DraftCounters {
  picked = null; // an id
  #stacks = null;

  /** `picture` is the address beside which their art is served. */
  constructor(sheet, draft, picture) {
    Object.assign(this, { sheet, draft, picture });
  }

  /** After a change to any of them. */
  forget() {
    this.#stacks = null;
  }

  /** The counters in each hex, with the one that is picked on top. */
  get stacks() {
    const placed = () => this.sheet.counters.filter((counter) => this.hexOf(counter));
    const rank = ({ id }) => Number(id === this.picked);
    return (this.#stacks ??= Map.groupBy(
      placed().sort((a, b) => rank(a) - rank(b)),
      (counter) => this.hexOf(counter),
    ));
  }

  hexOf({ id }) {
    return this.draft.get(factOf("field", id, "hex"));
  }

  nameOf({ id }) {
    return this.draft.get(factOf("name", id)) || id;
  }

  sideOf({ id }) {
    return this.draft.get(factOf("field", id, "side")) || Object.keys(this.sheet.sides)[0];
  }

  colourOf(counter) {
    return this.sheet.sides[this.sideOf(counter)] ?? "#888";
  }

  artOf({ art }) {
    return art && `${this.picture}&${new URLSearchParams({ art })}`;
  }

  whereIs(counter) {
    return this.hexOf(counter) || (this.draft.get(factOf("listed", counter.id)) ? t("off the map") : t("in the box"));
  }

  /** Those whose name, id or side has these words. The scenario's own come first, as it was last saved. */
  matching(words) {
    const text = (counter) =>
      [this.nameOf(counter), counter.id, this.sheet.names.sides[this.sideOf(counter)]].join(" ");
    const inBox = ({ id }) => Number(!this.sheet.facts[factOf("listed", id)]);
    const found = this.sheet.counters.filter((counter) => folded(text(counter)).includes(folded(words.trim())));
    return found.sort((one, other) => inBox(one) - inBox(other));
  }

  /** In groups whose members differ in nothing but their ids. */
  alike(counters) {
    const values = ({ id, kind }) =>
      this.sheet.columns[kind].map(({ name }) => this.draft.get(factOf("field", id, name)));
    const key = (it) => JSON.stringify([it.kind, it.art, it.inMix, this.nameOf(it), this.whereIs(it), values(it)]);
    return [...Map.groupBy(counters, key).values()];
  }

  /** Whether it is in the scenario, but on no hex. */
  isWaiting(counter) {
    return !this.hexOf(counter) && Boolean(this.draft.get(factOf("listed", counter.id)));
  }

  /** With no `hex` it is off the map, and if it is not `listed` it is out of the scenario. */
  put({ id }, hex, listed = true) {
    this.draft.set(factOf("listed", id), listed ? YES : "");
    this.draft.set(factOf("field", id, "hex"), hex);
  }

  chit(counter) {
    const [art, style] = [this.artOf(counter), `border-color: ${this.colourOf(counter)}`];
    return art ? h("img.chit", { loading: "lazy", src: art, alt: "", style }) : h("span.chit", { style });
  }
}

export class Tray {
  #list = h("div.tray");
  #card = h("div.held-counter");
  #boxAll = button("", () => this.#putAllBack(), { class: "box-all" });
  #words = "";
  #shown = BATCH;

  constructor(map) {
    this.map = map;
    const search = textInput("", (words) => ((this.#words = words), (this.#shown = BATCH), this.show()), {
      type: "search",
      placeholder: t("Find a counter"),
      "aria-label": t("Find a counter"),
    });
    const onscroll = () => {
      const { scrollTop, clientHeight, scrollHeight } = this.element;
      if (scrollTop + 2 * clientHeight < scrollHeight || this.#list.childElementCount < this.#shown) return;
      this.#shown += BATCH;
      this.show();
    };
    this.element = h("div.scrolls", { onscroll }, this.#card, search, this.#boxAll, this.#list);
  }

  get #picked() {
    return this.map.sheet.counters.find(({ id }) => id === this.map.counters.picked);
  }

  #pick(counter) {
    this.map.counters.picked = counter?.id;
    this.map.counters.forget();
    this.map.drawCounters();
    this.show();
  }

  get #found() {
    return this.map.counters.matching(this.#words).filter(({ placed }) => placed);
  }

  /** Those that are off the map. One that the mix lacks has no box to go back to. */
  #spare(found) {
    return found.filter((counter) => counter.inMix && this.map.counters.isWaiting(counter));
  }

  #putAllBack() {
    for (const counter of this.#spare(this.#found)) this.map.counters.put(counter, "", false);
    this.map.draft.commit();
  }

  /** A heading for each side, and a row for each group of like counters. */
  #rows(found, picked) {
    const { counters, sheet } = this.map;
    const row = (group) => {
      const [counter, isPicked] = [group.at(-1), group.includes(picked)]; // the last, so the rest keep their row
      const label = [
        counters.chit(counter),
        h("span", {}, counters.nameOf(counter)),
        group.length > 1 && h("b", {}, `×${group.length}`),
        h("span.soft", {}, counters.whereIs(counter)),
      ];
      return button(label, () => this.#pick(isPicked ? null : counter), { "aria-pressed": String(isPicked) });
    };
    const bySide = Map.groupBy(found, (counter) => counters.sideOf(counter));
    let room = this.#shown;
    return [...new Set([...Object.keys(sheet.sides), ...bySide.keys()])].map((side) => {
      const groups = room > 0 ? counters.alike(bySide.get(side) ?? []).slice(0, room) : [];
      room -= groups.length;
      return groups.length > 0 && [side && h("h3", {}, sheet.names.sides[side] ?? side), groups.map(row)];
    });
  }

  show() {
    const { counters, draft, sheet } = this.map;
    const [picked, hadFocus, found] = [this.#picked, this.#list.contains(document.activeElement), this.#found];
    const count = this.#spare(found).length;
    const boxAll = tn(
      "Put the {count} counter off the map back in the box",
      "Put all {count} counters off the map back in the box",
      { count },
    );
    fill(this.#boxAll, boxAll).hidden = !count;
    fill(this.#list, this.#rows(found, picked));
    if (hadFocus) this.#list.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true });
    if (!picked)
      return void fill(this.#card, h("p.soft", {}, t("Pick a counter and click its hex, or drag one on the map.")));
    const away = (listed) => () => (counters.put(picked, "", listed), draft.commit());
    const give = (side) => (draft.set(factOf("field", picked.id, "side"), side), draft.commit());
    fill(
      this.#card,
      h("strong", {}, counters.nameOf(picked)),
      h(
        "div.actions",
        {},
        labelled(t("Side"), select(Object.entries(sheet.names.sides), counters.sideOf(picked), give)),
        button(t("Arrives later"), away(true)),
        picked.inMix && button(t("Back in the box"), away(false)),
      ),
    );
  }

  hover(point) {
    this.map.point(this.map.grid.hexAt(point));
  }

  #hexAt(point) {
    const hex = this.map.grid.hexAt(point);
    return hex && !this.map.isOff(hex) ? hex : null;
  }

  /** A click puts down the counter that is picked. */
  click(point) {
    const [picked, hex] = [this.#picked, this.#hexAt(point)];
    if (!picked || !hex) return;
    this.map.counters.put(picked, hex);
    this.map.draft.commit();
    this.#pick(null);
  }

  /** For a viewport's `brush`: it drags the top of a stack. Anywhere else the map pans. */
  stroke(start) {
    const { counters, draft } = this.map;
    const top = counters.stacks.get(this.#hexAt(start))?.at(-1);
    if (!top) return null;
    const move = (point) => {
      this.hover(point);
      if (this.#hexAt(point)) counters.put(top, this.#hexAt(point));
    };
    const end = (isClick) => {
      draft.commit();
      if (isClick && this.#picked) this.click(start);
      else this.#pick(isClick ? top : null);
    };
    return { move, end, cancel: () => draft.rollBack() };
  }
}
