// The editor's palette, and the strokes that paint a map with it.

import { button, checkbox, fill, h, labelled, textInput } from "./dom.js";
import { YES, factOf } from "./editor_draft.js";
import { RADIUS, apart } from "./grid.js";
import { crosses, swatch } from "./terrain.js";
import { t } from "./words.js";

const HEIGHT = { name: " height", on: "height" };
const OFF = { name: " off", on: "off" };
const STRIDE = RADIUS / 5; // between the points of a drag that are looked at

/** A function to give each point of a drag. It visits those between too, which a quick hand skips. */
function tracing(start, visit) {
  let last = start;
  visit(start);
  return (point) => {
    const steps = Math.ceil(apart(last, point) / STRIDE);
    for (let step = 1; step <= steps; step++) visit(last.map((at, axis) => at + ((point[axis] - at) * step) / steps));
    last = point;
  };
}

export class Brushes {
  element = h("div.scrolls");
  #picked = null;
  #way = "brush";
  #erases = false;
  #height = "1";

  constructor(map) {
    this.map = map;
  }

  show() {
    const { looks, usual } = this.map.grid.board;
    const paints = [...looks, HEIGHT, OFF];
    this.#picked = paints.find(({ name }) => name === this.#picked?.name) ?? paints.find(({ name }) => name !== usual);
    const buttons = () => [...this.element.querySelectorAll("button")];
    const focus = buttons().indexOf(document.activeElement);
    const choice = (label, isOn, choose) =>
      button(label, () => (choose(), this.show()), { "aria-pressed": String(isOn) });
    const paint = (look, ...label) => choice(label, look === this.#picked, () => (this.#picked = look));
    const terrain = (look) => paint(look, swatch(look), this.map.sheet.names.terrains[look.name]);
    const group = (heading, some) => some.length > 0 && [h("h3", {}, heading), h("div.chips", {}, some)];
    const on = (placement) => looks.filter((look) => look.on === placement).map(terrain);
    const ways = { brush: t("Brush"), box: t("Box"), fill: t("Fill"), pan: t("Pan") };
    const way = ([name, label]) => choice([label], name === this.#way, () => (this.#way = name));
    const height = textInput(this.#height, (text) => (this.#height = text), { pattern: "-?\\d{1,6}" });
    fill(
      this.element,
      h(
        "div.chips",
        {},
        Object.entries(ways).map(way),
        checkbox(t("Erase"), this.#erases, (is) => (this.#erases = is)),
      ),
      group(t("Hexes"), on("hex")),
      group(t("Features"), on("feature")),
      group(t("Hexsides and roads"), on("hexside")),
      group(t("The lie of the land"), [paint(HEIGHT, t("Height")), paint(OFF, t("Off the map"))]),
      this.#picked === HEIGHT && labelled(t("Height"), height),
      h("p.soft.hint", {}, this.#hint(), " ", t("Move the map with the right button, or with two fingers.")),
      checkbox(t("Show only the picture"), this.map.element.classList.contains("unpainted"), (is) =>
        this.map.element.classList.toggle("unpainted", is),
      ),
    );
    buttons()[focus]?.focus({ preventScroll: true });
  }

  #hint() {
    if (this.#way === "pan") return t("Drag to move the map.");
    if (this.#picked.on === "hexside")
      return crosses(this.#picked) ? t("Drag from hex to hex.") : t("Drag along the edges of the hexes.");
    if (this.#way === "fill") return t("Click a hex, to paint all like it that it touches.");
    return this.#way === "box" ? t("Drag a box around the hexes.") : t("Drag over the hexes.");
  }

  hover(point) {
    const { grid } = this.map;
    const side = this.#picked.on === "hexside" && grid.hexAt(point) && grid.hexsideAt(point);
    this.map.point(grid.hexAt(point), side ? grid.hexside(side, crosses(this.#picked)) : undefined);
  }

  /** For a viewport's `brush`. */
  stroke(start) {
    if (this.#way === "pan") return null;
    const { draft } = this.map;
    const ways = { brush: this.#brush, box: this.#box, fill: this.#fill };
    const { move, finish } = (this.#picked.on === "hexside" ? this.#line : ways[this.#way]).call(this, start);
    return {
      move: (point) => (this.hover(point), move?.(point)),
      end: (isClick) => (finish?.(isClick), draft.commit(), this.map.point(null)),
      cancel: () => draft.rollBack(),
    };
  }

  #factAt(place) {
    const { on, name } = this.#picked;
    return on === "feature" || on === "hexside"
      ? factOf("has", place, name)
      : factOf(on === "hex" ? "ground" : on, place);
  }

  #paint(place) {
    const { map } = this;
    const { on, name } = this.#picked;
    if (!place || (on !== "off" && place.split("-").some((hex) => map.isOff(hex)))) return;
    if (on === "height" && !/^-?\d{1,6}$/.test(this.#height)) return;
    if (on === "off" && !this.#erases && map.counters.stacks.has(place)) return;
    const values = { hex: name === map.grid.board.usual ? "" : name, height: String(Number(this.#height) || "") };
    map.draft.set(this.#factAt(place), this.#erases ? "" : (values[on] ?? YES));
  }

  #brush(start) {
    return { move: tracing(start, (point) => this.#paint(this.map.grid.hexAt(point))) };
  }

  #box(start) {
    const { grid } = this.map;
    let end = start;
    const move = (point) => {
      end = point;
      this.map.point(grid.hexAt(point), `M${start}H${end[0]}V${end[1]}H${start[0]}z`);
    };
    const finish = (isClick) => {
      const [[left, right], [top, bottom]] = [0, 1].map((axis) => [start[axis], end[axis]].sort((a, b) => a - b));
      for (const hex of grid.within({ left, top, right, bottom })) {
        const [x, y] = grid.centre(hex);
        if (x >= left && x <= right && y >= top && y <= bottom) this.#paint(hex);
      }
      if (isClick) this.#paint(grid.hexAt(start));
    };
    return { move, finish };
  }

  /** It spreads over hexes that are alike in what is being painted, and for a feature in their ground too. */
  #fill(start) {
    const { grid, draft } = this.map;
    const finish = () => {
      const ground = (hex) => this.#picked.on === "feature" && draft.get(factOf("ground", hex));
      const look = (hex) => [draft.get(this.#factAt(hex)), this.map.isOff(hex), ground(hex)].join();
      const first = grid.hexAt(start);
      const [region, wanted] = [new Set(first ? [first] : []), look(first)];
      for (const hex of region)
        for (const next of grid.neighbours(hex)) if (!region.has(next) && look(next) === wanted) region.add(next);
      for (const hex of region) this.#paint(hex);
    };
    return { finish };
  }

  /** A road joins the hexes whose middles the drag passes, and a river takes the sides whose middles it passes. */
  #line(start) {
    const { grid } = this.map;
    let last = grid.hexAt(start);
    const across = (point) => {
      const hex = grid.hexAt(point);
      if (!hex || hex === last || apart(point, grid.centre(hex)) > 0.7 * RADIUS) return;
      if (last && grid.neighbours(hex).includes(last)) this.#paint(grid.sideBetween(hex, last));
      last = hex;
    };
    const along = (point) => {
      const side = grid.hexsideAt(point);
      const [one, other] = side?.split("-").map((hex) => grid.centre(hex)) ?? [];
      if (side && apart(point, [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2]) < 0.3 * RADIUS) this.#paint(side);
    };
    return {
      move: tracing(start, crosses(this.#picked) ? across : along),
      finish: (isClick) => isClick && grid.hexAt(start) && this.#paint(grid.hexsideAt(start)),
    };
  }
}
