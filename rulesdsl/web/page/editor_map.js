// The editor's map: a draft's terrain and counters, drawn over the picture.
// It is drawn in tiles, so that a stroke costs the same however large the map is.

import { fill, h, s } from "./dom.js";
import { factOf, wordsOf } from "./editor_draft.js";
import { Grid, round } from "./grid.js";
import { LEGIBLE } from "./framing.js";
import { pictureUnder } from "./map.js";
import { emblems, shade, strokes } from "./terrain.js";
import { Viewport } from "./viewport.js";
import { series, t } from "./words.js";

const TILE = 8; // hexes each way
const COUNTER = 44;
const LAYERS = ["picture", "grounds", "edges", "figures", "pieces"];

export class EditedMap {
  #tiles = new Map();
  #stale = new Set();
  #frame = 0;
  #shape = "";
  #picture = "";

  constructor() {
    this.viewport = new Viewport(t("The map"));
    this.readout = h("div.readout");
    this.element = h("div.map", {}, this.viewport.element, this.readout);
    this.layers = Object.fromEntries(LAYERS.map((name) => [name, s("g", { class: name })]));
    this.pointer = s("path", { class: "pointer" });
    fill(this.viewport.drawing, Object.values(this.layers), this.pointer);
    this.viewport.onrest = () => this.#label();
  }

  /** `counters` tells of each one, and `picture` is the address of the map's. */
  show(sheet, draft, counters, picture) {
    const { board } = sheet;
    Object.assign(this, { sheet, draft, counters, grid: new Grid(board) });
    this.#tiles.clear();
    for (const hex of board.hexes) {
      const key = this.#keyOf(hex);
      if (!this.#tiles.has(key)) this.#tiles.set(key, { hexes: [], sides: new Set(), ground: s("g"), edge: s("g") });
      this.#tiles.get(key).hexes.push(hex);
    }
    const tiles = [...this.#tiles.values()];
    fill(
      this.layers.grounds,
      tiles.map((tile) => tile.ground),
    );
    fill(
      this.layers.edges,
      tiles.map((tile) => tile.edge),
    );
    this.#stale = new Set([...tiles, this.layers.pieces]);
    for (const fact of draft.facts) this.touch(fact);
    this.#redraw();
    const shape = JSON.stringify([picture, board.columns, board.rows, board.byRows, board.shiftsEven, board.pins]);
    if (shape === this.#shape) return;
    [this.#shape, this.#picture] = [shape, picture];
    this.viewport.size = this.grid;
    this.viewport.arrange(() => this.viewport.fit());
    this.#layPicture();
  }

  async #layPicture() {
    const shape = this.#shape;
    const picture = this.grid.board.pins && (await pictureUnder(this.grid, this.#picture));
    if (shape !== this.#shape) return;
    fill(this.layers.picture, picture);
    this.element.classList.toggle("pictured", Boolean(picture));
  }

  #keyOf(hex) {
    const [place, { rows }] = [this.grid.places.get(hex), this.grid.board];
    return `${Math.floor(place / rows / TILE)} ${Math.floor((place % rows) / TILE)}`;
  }

  /** Whatever shows this fact is drawn again in the next frame. */
  touch(fact) {
    const [part, subject] = wordsOf(fact);
    const hexes = subject.split("-");
    if (["field", "listed", "name"].includes(part)) this.#stale.add(this.layers.pieces);
    else if (part !== "chart" && hexes.every((hex) => this.grid.places.has(hex))) {
      const tile = this.#tiles.get(this.#keyOf(hexes[0]));
      if (hexes.length > 1) tile.sides.add(subject);
      if (part === "height") this.#stale.add(this.layers.figures);
      this.#stale.add(tile);
    }
    this.#frame ||= requestAnimationFrame(() => this.#redraw());
  }

  #redraw() {
    for (const each of this.#stale) {
      if (each === this.layers.pieces) this.drawCounters();
      else if (each === this.layers.figures) this.#label();
      else this.#drawTile(each);
    }
    this.#stale.clear();
    this.#frame = 0;
  }

  isOff(hex) {
    return Boolean(this.draft.get(factOf("off", hex)));
  }

  #has(place, look) {
    if (look.on !== "hex") return Boolean(this.draft.get(factOf("has", place, look.name)));
    return this.draft.get(factOf("ground", place)) === look.name;
  }

  #drawTile({ hexes, sides, ground, edge }) {
    const { grid, draft } = this;
    const { looks } = grid.board;
    const outlines = (some, size) => some.map((hex) => grid.outline(hex, size)).join("");
    const area = (some, attributes) => some.length > 0 && s("path", { d: outlines(some), ...attributes });
    const spots = (some, across, down) => some.map((hex) => grid.centre(hex)).map(([x, y]) => [x + across, y + down]);
    const { false: on = [], true: off = [] } = Object.groupBy(hexes, (hex) => this.isOff(hex));
    const features = looks.filter((look) => look.on === "feature");
    const painted = (look) => {
      const some = look.on === "hexside" ? [] : on.filter((hex) => this.#has(hex, look));
      if (!some.length) return null;
      if (look.on === "hex")
        return [area(some, { class: "tint", fill: look.colour }), emblems(look, spots(some, 0, 26))];
      const rank = features.indexOf(look) % 4;
      const ring = { d: outlines(some, 0.86 - 0.1 * rank), class: "ring", stroke: shade(look.colour, 0.75) };
      return [s("path", ring), emblems(look, spots(some, rank % 2 ? 26 : -26, rank < 2 ? -6 : 8))];
    };
    const level = ([height, some]) =>
      height &&
      area(some, {
        fill: height < 0 ? "#35597a" : "#8a5a1c",
        "fill-opacity": Math.min(0.6, 0.1 + 0.1 * Math.abs(height)),
      });
    const line = (look) => {
      const some = look.on === "hexside" ? [...sides].filter((side) => this.#has(side, look)) : [];
      return some.length > 0 && strokes(look, (...how) => some.map((side) => grid.hexside(side, ...how)).join(""));
    };
    fill(
      ground,
      area(on, { class: "paper" }),
      looks.map(painted),
      [...Map.groupBy(on, (hex) => draft.get(factOf("height", hex)))].map(level),
      area(off, { class: "off" }),
    );
    fill(edge, looks.map(line));
  }

  /** Text is the slowest thing to draw, so only the labels in sight exist. */
  #label() {
    const { grid, viewport } = this;
    const label = (hex) => {
      const [[x, y], height] = [grid.centre(hex), this.draft.get(factOf("height", hex))];
      const text = (down, words, kind) => s("text", { x: round(x), y: round(y + down), class: kind }, words);
      return [text(-26, hex), height && text(-13, `▲${height}`, "high")];
    };
    fill(this.layers.figures, grid && viewport.scale >= LEGIBLE && [...grid.within(viewport.visible)].map(label));
  }

  drawCounters() {
    const { grid, counters } = this;
    const piece = (counter, height) => {
      const [x, y] = grid
        .centre(counters.hexOf(counter))
        .map((at) => round(at - COUNTER / 2 - 3 * Math.min(height, 4)));
      const box = { x, y, width: COUNTER, height: COUNTER };
      const [colour, art] = [counters.colourOf(counter), counters.artOf(counter)];
      return [
        s("rect", { ...box, rx: 3, fill: colour, stroke: colour, class: counter.id === counters.picked && "picked" }),
        art
          ? s("image", { ...box, href: art })
          : s("text", { x: x + COUNTER / 2, y: y + 26 }, counters.nameOf(counter).slice(0, 7)),
      ];
    };
    const stacks = [...counters.stacks].filter(([hex]) => grid.places.has(hex));
    fill(
      this.layers.pieces,
      stacks.map(([, stack]) => stack.map(piece)),
    );
  }

  /** Outlines a shape, and says what is in a hex. */
  point(hex, outline = hex ? this.grid.outline(hex) : "") {
    this.pointer.setAttribute("d", outline);
    if (!hex) return void fill(this.readout);
    const { board } = this.grid;
    const height = this.draft.get(factOf("height", hex));
    const features = board.looks.filter((look) => look.on === "feature" && this.#has(hex, look));
    const terrains = [this.draft.get(factOf("ground", hex)) || board.usual, ...features.map((look) => look.name)];
    const notes = [
      ...terrains.map((name) => this.sheet.names.terrains[name]),
      height && t("elevation {height}", { height }),
    ];
    fill(this.readout, h("b", {}, hex), " ", this.isOff(hex) ? t("off the map") : series(notes));
  }
}
