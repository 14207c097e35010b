// The map: terrain or the owner's picture, counters, what can be chosen, and a card for the hex that was clicked.

import { Counters, depthOfTags, face, stacked } from "./counters.js";
import { button, checkbox, fill, h, s } from "./dom.js";
import { LEGIBLE, SMALLEST, framing } from "./framing.js";
import { Grid, round } from "./grid.js";
import { ReachLayer } from "./reach_layer.js";
import { drawTerrain, swatch } from "./terrain.js";
import { Viewport } from "./viewport.js";
import { series, t } from "./words.js";

/** A hex by its label, and by its name if the scenario gives it one. */
export function hexName(hex, names) {
  return Object.hasOwn(names.hexes, hex) ? t("{name} ({hex})", { name: names.hexes[hex], hex }) : hex;
}

/** A record is nowhere. */
export function whereIs(unit, names) {
  if (unit.removed) return t("out of play");
  return unit.hex ? hexName(unit.hex, names) : unit.placed && t("off the map");
}

export function unitCard(unit, names, ...more) {
  const pair = ({ label, value, notable }) =>
    h("span", { class: notable && "notable" }, value ? [h("i", {}, label), ` ${value}`] : label);
  const about = [names.sides[unit.side], unit.kindName, whereIs(unit, names)];
  const picture = unit.counter && face({ ...unit, counter: { ...unit.counter, marks: [], facing: null } });
  return h(
    "div.unit",
    {},
    picture && s("svg", { viewBox: "-23 -23 46 46", width: 46, height: 46, "aria-hidden": "true" }, picture),
    h(
      "div",
      {},
      h("strong", {}, unit.name),
      h("span.soft", {}, ` ${about.filter(Boolean).join(" · ")}`),
      h("div.pairs", {}, unit.details.map(pair)),
    ),
    more,
  );
}

/** The picture of a map, with its two pins on the centres of the first and last hexes; null if it cannot be read. */
export async function pictureUnder(grid, address) {
  const image = Object.assign(new Image(), { src: address });
  try {
    await image.decode();
  } catch {
    return null;
  }
  const [first, last] = grid.board.pins;
  const [from, to] = grid.ends;
  const scales = first && [0, 1].map((axis) => (to[axis] - from[axis]) / (last[axis] - first[axis]));
  const [across, down] = scales?.map((scale, axis) => (scale && isFinite(scale) ? scale : scales[1 - axis])) ?? [];
  const box = first
    ? {
        x: from[0] - first[0] * across,
        y: from[1] - first[1] * down,
        width: image.width * across,
        height: image.height * down,
      }
    : { width: grid.width, height: grid.height };
  return s("image", { href: address, preserveAspectRatio: "none", ...box });
}

export class MapView {
  drawn = ""; // the server's key for the board
  grid = null;
  intercept = null; // a tool that takes the clicks on hexes
  orders = null; // what is offered each other click first, and is told what the pointer is over
  isStray = () => false; // whether a click was meant for the screen before
  #scene = null;
  #offer = null;
  #inspected = null;
  #revealed = null; // what is kept in sight when the map changes its size
  #picture = "";
  #terrains = []; // the looks of those that are on the board

  constructor() {
    this.viewport = new Viewport(t("The map"));
    this.card = h("div.inspector");
    this.key = h("details.key");
    this.pictureKey = h("section");
    this.note = h("div.tip");
    this.element = h("div.map", {}, this.viewport.element, this.key, this.card, this.note);
    const counterAt = (target) => target.closest("[data-unit]")?.dataset;
    this.viewport.onclick = (point, target, event) =>
      this.isStray(event) || this.#click(point, counterAt(target), event.shiftKey);
    this.viewport.onhover = (point, { target }) => {
      const hex = this.grid?.hexAt(point);
      this.point(hex);
      if (!this.intercept) this.orders?.hover(hex, counterAt(target)?.unit);
    };
    this.viewport.surface.addEventListener("pointerleave", () => this.orders?.hover(null));
    this.viewport.onresize = () => this.#revealed && this.frame(...this.#revealed);
    this.viewport.onfit = () => (this.#revealed = null);
    this.viewport.onrest = () => this.#label();
  }

  get names() {
    return this.#scene?.names;
  }

  show(scene) {
    if (scene.board) this.#draw(scene.board);
    this.drawn = scene.map;
    const isRenamed = JSON.stringify(scene.names) !== JSON.stringify(this.names);
    this.#scene = scene;
    this.#addressArt();
    if (scene.board || isRenamed) this.#showKey();
    this.#showPlaces();
    this.objectives.setAttribute("d", scene.objectives.map((hex) => this.grid.outline(hex, 0.84)).join(""));
    this.offer(null);
    this.inspect(this.#inspected);
  }

  /**
   * `offer` has a `place` (hex, hexside or unit), the `words` that may be picked or null for any, `pick(word)`, and
   * perhaps the units that are `named` in the question, those on offer that are `finished`, and the `routes` that lead to each hex.
   */
  offer(offer) {
    if (!this.grid || !this.#scene) return;
    const { grid } = this;
    const words = offer?.words ?? [];
    const isOnMap = (place) => place.split("-").every((hex) => grid.places.has(hex));
    const shape = (place) => (offer.place === "hex" ? grid.outline(place, 0.92) : grid.hexside(place));
    this.#offer = offer?.place ? offer : null;
    this.route.setAttribute("d", "");
    const lit = offer?.place === "unit" ? words.filter((word) => !offer.finished?.includes(word)) : [];
    this.counters.show(this.#scene, new Set(lit), offer?.named ?? []);
    this.lit.setAttribute("d", offer?.place?.startsWith("hex") ? words.filter(isOnMap).map(shape).join("") : "");
  }

  hexOf(word) {
    return this.grid?.places.has(word)
      ? word
      : this.#scene?.units.find((unit) => unit.id === word && unit.counter)?.hex;
  }

  /** Outlines a hex, or the hex of a unit, and shows the route on offer that leads there. */
  point(word) {
    const hex = this.hexOf(word);
    this.pointer?.setAttribute("d", hex ? this.grid.outline(hex) : "");
    this.route?.setAttribute("d", this.#trace(this.#offer?.routes?.get(word) ?? []));
  }

  /** As `point`, so that it catches the eye. */
  flash(word) {
    this.point(word);
    this.pointer?.animate({ strokeWidth: [14, 3] }, { duration: 450, iterations: 2 });
  }

  /** Marks the counter that the player has picked up, if any. */
  select(id) {
    for (const piece of this.counters?.pieces.children ?? [])
      piece.classList.toggle("picked", piece.dataset.unit === id);
  }

  /** A few words at the top of the map, about what the pointer is over. */
  tip(text) {
    fill(this.note, text);
  }

  /** A line through the hexes, with a ring in each. */
  #trace(hexes) {
    const onMap = hexes.filter((hex) => this.grid.places.has(hex));
    const line = onMap.map((hex, at) => `${at ? "L" : "M"}${this.grid.centre(hex).map(round).join(" ")}`);
    return [...line, ...onMap.map((hex) => this.grid.outline(hex, 0.14))].join("");
  }

  /** Brings hexes or units into sight, unless they can be made out already. The first list matters most. */
  reveal(...lists) {
    this.frame(lists, []);
  }

  /** As `reveal`, and with any of the `extras` that there is room for. */
  frame(lists, extras) {
    this.#revealed = [lists, extras];
    if (!this.grid || !this.viewport.element.clientWidth) return;
    const centres = (words) =>
      words
        .map((word) => this.hexOf(word))
        .filter(Boolean)
        .map((hex) => this.grid.centre(hex));
    const { viewport } = this;
    if (!viewport.isPlacedByHand && viewport.fittingScale >= LEGIBLE) return viewport.arrange(() => viewport.fit());
    const view = framing(viewport, lists.map(centres), centres(extras));
    if (view) viewport.arrange(() => viewport.centre(...view, true));
  }

  inspect(hex) {
    this.#inspected = this.grid?.places.has(hex) ? hex : null;
    if (!this.#inspected) return void fill(this.card);
    const { board } = this.grid;
    const sides = Object.entries(board.hexsides).filter(([side]) => side.split("-").includes(hex));
    const { names, markers } = this.#scene;
    const named = (terrain) => names.terrains[terrain];
    const edge = ([side, terrains]) =>
      t("{terrain} to {hex}", { terrain: series(terrains.map(named)), hex: side.split("-").find((it) => it !== hex) });
    const notes = [
      named(board.terrain[hex] ?? board.usual),
      ...(board.features[hex] ?? []).map(named),
      hex in board.elevation && t("elevation {height}", { height: board.elevation[hex] }),
      ...sides.map(edge),
      ...markers.filter(({ place }) => place.split("-").includes(hex)).map(({ text }) => text),
    ];
    const choose = ({ id, name }) =>
      this.takes("unit", id) &&
      button(t("Choose"), () => this.#pick(id), { class: "primary", "aria-label": t("Choose {name}", { name }) });
    const close = button("✕", () => this.inspect(null), { class: "quiet", "aria-label": t("Close") });
    fill(
      this.card,
      h(
        "header",
        {},
        h("strong", {}, hexName(hex, names)),
        h("span.soft", {}, notes.filter(Boolean).join(" · ")),
        close,
      ),
      this.#unitsIn(hex).map((unit) => unitCard(unit, names, choose(unit))),
    );
  }

  /** The address of the owner's picture of the map, or "" for none. */
  backdrop(address) {
    if (address === this.#picture) return;
    this.#picture = address;
    if (!this.grid) return;
    this.#layPicture();
    this.#addressArt();
    this.offer(this.#offer);
  }

  /** The art of counters and markers is served beside the picture of the map. */
  #addressArt() {
    for (const each of [...this.#scene.units, ...this.#scene.markers]) {
      each.picture = this.#picture && each.art && `${this.#picture}&${new URLSearchParams({ art: each.art })}`;
    }
  }

  async #layPicture() {
    const [grid, address] = [this.grid, this.#picture];
    fill(this.underlay);
    fill(this.pictureKey);
    this.element.classList.remove("pictured");
    if (!grid.board.pins || !address) return;
    const picture = await pictureUnder(grid, address);
    if (grid !== this.grid || address !== this.#picture) return;
    if (!picture) return void fill(this.pictureKey, h("p.soft", {}, t("The scenario's picture could not be read.")));
    fill(this.underlay, picture);
    this.element.classList.add("pictured");
    fill(
      this.pictureKey,
      checkbox(t("Your own map"), true, (on) => this.element.classList.toggle("pictured", on)),
      checkbox(t("Terrain over the picture"), this.element.classList.contains("tinted"), (on) =>
        this.element.classList.toggle("tinted", on),
      ),
    );
  }

  #draw(board) {
    const grid = (this.grid = new Grid(board));
    const { used, layers } = drawTerrain(grid);
    this.counters = new Counters(grid);
    this.objectives = s("path", { class: "objectives" });
    this.reach = new ReachLayer(grid, (hex) => this.#unitsIn(hex).length > 0);
    [this.underlay, this.labels, this.places, this.overlay] = ["underlay", "labels", "places", "overlay"].map((name) =>
      s("g", { class: name }),
    );
    [this.lit, this.pointer, this.route] = ["lit", "pointer", "route"].map((name) => s("path", { class: name }));
    fill(
      this.viewport.drawing,
      this.underlay,
      layers,
      this.reach.hexes,
      this.objectives,
      this.labels,
      this.lit,
      this.pointer,
      this.counters.element,
      this.places,
      this.reach.marks,
      this.route,
      this.overlay,
    );
    this.#terrains = used;
    this.#layPicture();
    this.viewport.size = grid;
    this.viewport.arrange(() =>
      this.viewport.fittingScale < LEGIBLE / 5 ? this.viewport.fit(LEGIBLE) : this.viewport.fit(),
    );
  }

  /** A name stands below the tags of the counters in its hex. */
  #showPlaces() {
    const place = ([hex, name]) => {
      const [x, y] = this.grid.centre(hex);
      return s("text", { x: round(x), y: round(y + 33 + Math.max(0, ...this.#unitsIn(hex).map(depthOfTags))) }, name);
    };
    fill(this.places, Object.entries(this.names.hexes).map(place));
  }

  #showKey() {
    const { terrains } = this.names;
    fill(
      this.key,
      h("summary", {}, t("Key")),
      this.#terrains.map((look) => h("div", {}, swatch(look), terrains[look.name])),
      this.pictureKey,
    );
  }

  /** Text is the slowest thing to draw, so only the labels in sight exist. */
  #label() {
    const { grid, viewport } = this;
    if (!grid) return;
    const label = (hex) => {
      const [x, y] = grid.centre(hex);
      const height = grid.board.elevation[hex];
      return s("text", { x: round(x), y: round(y - 26) }, height ? `${hex} ▲${height}` : hex);
    };
    fill(this.labels, viewport.scale >= SMALLEST && [...grid.within(viewport.visible)].map(label));
  }

  #unitsIn(hex) {
    return stacked(this.#scene.units.filter((unit) => unit.hex === hex)).reverse();
  }

  takes(place, word) {
    return this.#offer?.place === place && (this.#offer.words?.includes(word) ?? true);
  }

  #pick(word) {
    this.inspect(null);
    this.#offer?.pick(word);
  }

  #click(point, counter, isShifted) {
    const hex = this.#offer?.place === "hex" || !counter ? this.grid?.hexAt(point) : counter.hex;
    if (!hex) return this.inspect(null);
    if (this.intercept) return this.intercept(hex);
    if (this.#offer?.place !== "hexside" && this.orders?.click(hex, counter?.unit, isShifted)) return;
    const units = this.#unitsIn(hex).filter(({ id }) => this.takes("unit", id));
    const side = this.grid.hexsideAt(point);
    if (this.takes("hex", hex)) this.#pick(hex);
    else if (this.takes("hexside", side)) this.#pick(side);
    else if (units.length === 1) this.#pick(units[0].id);
    else this.inspect(hex === this.#inspected && !units.length ? null : hex);
  }
}
