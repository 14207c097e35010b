// Counters and markers on the map. A counter keeps its element between positions, so that it is seen to move.

import { fill, s, spaced } from "./dom.js";
import { columns } from "./words.js";
import { shade } from "./terrain.js";

const HALF = 22;
const MOST_FANNED = 4; // counters in a stack that are drawn apart
const SMALL = 0.6; // the scale of a piece that is drawn beside a stack
const MOST_MARKS = 3;
const LONGEST_NAME = 14; // letters that fit across a counter
const TAG_DEPTH = 10.5;
const BOX = "M-10-7h20v14h-20z";
const CROSS = "M-10-7l20 14M-10 7l20-14";
const OVAL = "M-3-3.5h6a3.5 3.5 0 0 1 0 7h-6a3.5 3.5 0 0 1 0-7z";
const SYMBOLS = {
  blank: "",
  infantry: BOX + CROSS,
  armour: BOX + OVAL,
  mechanised: BOX + CROSS + OVAL,
  artillery: `${BOX}M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0`,
  antitank: `${BOX}M-10 7l10-14l10 14`,
  mortar: `${BOX}M0 1v-6m-3 3l3-3l3 3M-2 3a2 2 0 1 0 4 0a2 2 0 1 0-4 0`,
  cavalry: `${BOX}M-10 7l20-14`,
  engineer: `${BOX}M-5 3v-5h10v5M0-2v5`,
  transport: `${BOX}M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0M-4 0h8M0-4v8`,
  leader: "M-7 8v-15h15l-4 4l4 4h-15",
  works: "M-12 5h4v-9h5v9h6v-9h5v9h4",
  mine: "M-5 2a5 5 0 1 0 10 0a5 5 0 1 0-10 0M-3-2l-3-5M3-2l3-5",
  hidden: "M-4-3a4 4 0 1 1 5 4v2M1 6v1",
};

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 132 ? "#17191c" : "#ffffff";
}

/** As many whole words as fit. One long word loses its middle. */
function clipped(text, most) {
  const words = text.split(" ");
  while (words.length > 1 && [...words.join(" ")].length > most) words.pop();
  const letters = [...words.join(" ")];
  return (letters.length > most ? [...letters.slice(0, most - 4), "…", ...letters.slice(-3)] : letters).join("");
}

/** One line, made smaller and squeezed if need be, and then cut to the room that it has. */
function lettering(text, largest, room, attributes) {
  const fitting = (size) => Math.floor(room / size / 0.42);
  const shown = clipped(text, fitting(largest * 0.8));
  const size = [...shown].length > fitting(largest) ? largest * 0.8 : largest;
  const squeezed = columns(shown) * size * 0.58 > room && {
    textLength: room,
    lengthAdjust: "spacingAndGlyphs",
  };
  return s("text", { "font-size": size, "text-anchor": "middle", ...squeezed, ...attributes }, shown);
}

/** A long name loses its side, which the colour tells; then all but the initials of its later words; then those too. */
function shortened(name, side) {
  const fits = (words) => [...words.join(" ")].length <= LONGEST_NAME;
  const all = name.split(" ");
  const words = !fits(all) && all.length > 1 && all[0].toLowerCase() === side?.toLowerCase() ? all.slice(1) : all;
  const first = words.findIndex((word) => !/\d/.test(word));
  const isKept = (word, place) => place === first || /\d/.test(word) || word.length < 4;
  const initials = words.map((word, place) => (isKept(word, place) ? word : `${[...word][0]}.`));
  return ([words, initials].find(fits) ?? words.filter(isKept)).join(" ");
}

export const hasValues = (unit) => /\d/.test(unit.counter?.face ?? "");

/** From the bottom up. A piece with no printed values, such as a minefield, lies under those that fight. */
export function stacked(units) {
  return units.toSorted((one, other) => hasValues(one) - hasValues(other));
}

/** How far a unit's tags hang below it. */
export const depthOfTags = ({ counter }) => TAG_DEPTH * Math.min(counter?.marks.length ?? 0, MOST_MARKS);

function tag(text, x, y, kind) {
  const width = Math.min(46, columns(text) * 4.2 + 6);
  return s(
    "g",
    { class: kind, transform: `translate(${x} ${y})` },
    s("rect", { x: -width / 2, y: -5, width, height: 10, rx: 3 }),
    lettering(text, 7, 42, { y: 2.5 }),
  );
}

/** The owner's picture, `half` its width around the origin. If it cannot be had, what is `plain` takes its place. */
function pictured(address, half, plain) {
  if (!address) return plain();
  const box = { x: -half, y: -half, width: 2 * half, height: 2 * half };
  const image = s("image", { href: address, ...box, onerror: () => image.replaceWith(s("g", {}, plain())) });
  return image;
}

export function face({ name, side, counter, picture }, byRows = false) {
  const { look, marks, facing } = counter;
  const ink = inkOn(look.colour);
  const shown =
    marks.length > MOST_MARKS ? [...marks.slice(0, MOST_MARKS - 1), `+${marks.length - MOST_MARKS + 1}`] : marks;
  return [
    facing !== null &&
      s("path", { class: "facing", d: "M0-35l7 9h-14z", transform: `rotate(${facing * 60 + (byRows ? 30 : 0)})` }),
    s("rect", {
      class: "card",
      x: -HALF,
      y: -HALF,
      width: 2 * HALF,
      height: 2 * HALF,
      rx: picture ? 1 : 4,
      fill: look.colour,
      stroke: shade(look.colour, 0.5),
    }),
    pictured(picture, HALF, () => [
      lettering(shortened(spaced(name), side), 8, 40, { y: -13, fill: ink }),
      s("path", {
        d: SYMBOLS[look.style],
        transform: "translate(0 -1.5)",
        fill: "none",
        stroke: ink,
        "stroke-width": 1.2,
      }),
      lettering(counter.face, 11, 40, { y: 18, fill: ink, "font-weight": 700 }),
    ]),
    shown.map((mark, place) => tag(mark, 6, 27 + TAG_DEPTH * place, "mark")),
  ];
}

/** Gives each side's badge under `element` the colour of its counters. */
export function paintSides(element, colours) {
  for (const badge of element.querySelectorAll("[data-side]")) {
    const colour = colours[badge.dataset.side];
    if (typeof colour === "string") Object.assign(badge.style, { background: colour, color: inkOn(colour) });
  }
}

export class Counters {
  #drawn = new Map();

  constructor(grid) {
    this.grid = grid;
    this.markers = s("g");
    this.pieces = s("g");
    this.counts = s("g");
    this.element = s("g", {}, this.markers, this.pieces, this.counts);
  }

  /**
   * Units in `offered` are highlighted, and come to the top of their stacks. Any other piece with no printed values
   * is drawn small beside those that would hide it.
   */
  show(scene, offered, named) {
    const placed = scene.units.filter((unit) => unit.counter && this.grid.places.has(unit.hex));
    const stacks = new Map();
    for (const unit of stacked(placed).sort((one, other) => offered.has(one.id) - offered.has(other.id))) {
      stacks.set(unit.hex, [...(stacks.get(unit.hex) ?? []), unit]);
    }
    const gone = new Map(this.#drawn);
    const counts = [];
    for (const [hex, stack] of stacks) {
      const [x, y] = this.grid.centre(hex);
      const small = stack.some(hasValues) ? stack.filter((unit) => !hasValues(unit) && !offered.has(unit.id)) : [];
      const piled = stack.filter((unit) => !small.includes(unit));
      const fanned = Math.min(piled.length, MOST_FANNED);
      const inPile = (place) => {
        const lift = 4 * (Math.max(0, place - piled.length + fanned) - (fanned - 1) / 2);
        return `translate(${x - lift}px, ${y + 2 - lift}px)`;
      };
      const beside = (place) => `translate(${x - 31}px, ${y - 12 + Math.min(place, 2) * 15}px) scale(${SMALL})`;
      let beneath = null;
      [...piled, ...small].forEach((unit, place) => {
        const piece = this.#piece(unit);
        piece.classList.toggle("offered", offered.has(unit.id));
        piece.classList.toggle("named", named.includes(unit.id));
        piece.style.transform = place < piled.length ? inPile(place) : beside(place - piled.length);
        if (!piece.parentNode || beneath?.compareDocumentPosition(piece) & Node.DOCUMENT_POSITION_PRECEDING)
          this.pieces.append(piece);
        beneath = piece;
        gone.delete(unit.id);
      });
      if (piled.length > 1) counts.push(tag(String(piled.length), x + 23, y - 20, "count"));
    }
    for (const [id, { piece }] of gone) {
      piece.remove();
      this.#drawn.delete(id);
    }
    fill(this.counts, counts);
    fill(this.markers, this.#markers(scene.markers, stacks));
  }

  #piece(unit) {
    const known = this.#drawn.get(unit.id) ?? { piece: s("g", { class: "counter", "data-unit": unit.id }) };
    const look = JSON.stringify([unit.name, unit.counter, unit.picture]);
    const tip = [unit.name, ...unit.counter.marks].join("\n");
    if (known.look !== look) fill(known.piece, s("title", {}, tip), face(unit, this.grid.board.byRows));
    known.piece.dataset.hex = unit.hex;
    this.#drawn.set(unit.id, { ...known, look });
    return known.piece;
  }

  #markers(markers, stacks) {
    const counted = new Map();
    return markers.map(({ place, text, picture }) => {
      const centres = place.split("-").map((hex) => this.grid.centre(hex));
      const [x, y] = [0, 1].map((axis) => (centres[0][axis] + centres.at(-1)[axis]) / 2);
      const before = counted.get(place) ?? 0;
      counted.set(place, before + 1);
      if (picture) {
        const isAside = stacks.has(place) || centres.length > 1; // so that it shows beside a counter
        const [across, down] = stacks.has(place) ? [-31, 9 - 12 * before] : [-4 * before, -4 * before];
        const art = pictured(picture, isAside ? HALF / 2 : HALF - 3, () => tag(text, 0, 0, "marker"));
        return s("g", { class: "art", transform: `translate(${x + across} ${y + down})` }, s("title", {}, text), art);
      }
      const ring = centres.length === 1 && !before && s("path", { class: "marked", d: this.grid.outline(place, 0.9) });
      return [ring, tag(text, x, y + (stacks.has(place) ? -29 : 0) - 11 * before, "marker")];
    });
  }
}
