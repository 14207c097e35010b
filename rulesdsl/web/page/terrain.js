// The printed map. All the hexes of one terrain are a single path, so a large map is still a few elements.

import { s } from "./dom.js";
import { round } from "./grid.js";

const disc = (radius) =>
  `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
const SCATTER = [
  [-22, -8],
  [-8, -17],
  [12, -15],
  [24, 0],
  [13, 20],
  [-11, 22],
  [-23, 10],
  [1, 3],
];

// For each style: a glyph in relative path data, where in a hex it is repeated, and whether it is filled.
const GROUNDS = {
  trees: [disc(6.5), SCATTER, true],
  buildings: ["m-5-4h11v8h-11z", SCATTER, true],
  marsh: ["m-7 3h14m-7 0v-7m-3 7l-2-5m8 5l2-5", SCATTER, false],
  water: ["m-8 0q4-4 8 0t8 0", SCATTER, false],
  rocks: ["m-5 3l3-6l4 1l3 5z", SCATTER, true],
  crops: ["m-6 4l5-8m2 8l5-8", SCATTER, false],
  hill: [
    "m-16 5q8-16 16-4q8-10 16 4",
    [
      [0, 24],
      [0, -14],
    ],
    false,
  ],
  star: ["m0-9l2.6 6l6.4 .6l-4.8 4.3l1.4 6.4l-5.6-3.3l-5.6 3.3l1.4-6.4l-4.8-4.3l6.4-.6z", [[0, 0]], true],
  fort: ["m-8 7v-13h4v4h2v-4h4v4h2v-4h4v13z", [[0, 0]], true],
  tower: ["m0-9l7 16h-14z", [[0, 0]], true],
  dot: [disc(5), [[0, 0]], true],
};
const BADGES = [
  [-30, 0],
  [30, 0],
  [0, 27],
]; // where a hex's features go, clear of its counters

// For each style: whether it crosses the hexside, how much of its length it takes, and its strokes from the bottom up.
const EDGES = {
  slope: [false, 1, [[7, null, "1.5 4"]]],
  line: [false, 1, [[4]]],
  river: [false, 1, [[10], [5, "#ffffff55"]]],
  wall: [false, 1, [[6], [2, "#ffffffaa", "5 3"]]],
  hedge: [false, 1, [[8, null, "0 7"]]],
  road: [true, 1, [[7], [4, "#f6e7bd"]]],
  track: [true, 1, [[2.5, null, "7 5"]]],
  railway: [true, 1, [[2], [8, null, "1.5 8"]]],
  bridge: [
    true,
    0.36,
    [
      [13, null, "99"],
      [8, "#f6e7bd", "99"],
    ],
  ],
};

export function shade(colour, factor) {
  const parts = [1, 3, 5].map((at) => Math.round(parseInt(colour.slice(at, at + 2), 16) * factor));
  return `rgb(${parts.join(" ")})`;
}

/** The places of each terrain, from a mapping of places to a terrain or to a list of them. */
function placesOf(mapping) {
  const found = new Map();
  for (const [place, names] of Object.entries(mapping)) {
    for (const name of [names].flat()) (found.get(name) ?? found.set(name, []).get(name)).push(place);
  }
  return found;
}

function glyphs(look, points, colour) {
  const [glyph, spots, filled] = GROUNDS[look.style] ?? [];
  if (!glyph) return null;
  const d = points.flatMap(([x, y]) =>
    spots.map(([across, down]) => `M${round(x + across)} ${round(y + down)}${glyph}`),
  );
  const paint = filled ? { fill: colour, stroke: spots.length === 1 && "#fff" } : { fill: "none", stroke: colour };
  return s("path", { d: d.join(""), "stroke-width": 1.4, ...paint });
}

export function strokes(look, data) {
  const [crossing, part, layers] = EDGES[look.style];
  const d = data(crossing, part);
  return layers.map(([width, colour, dashes]) => {
    const cap = dashes && !dashes.startsWith("0") ? "butt" : "round";
    return s("path", {
      d,
      fill: "none",
      stroke: colour ?? look.colour,
      "stroke-width": width,
      "stroke-dasharray": dashes,
      "stroke-linecap": cap,
    });
  });
}

/** Whether it runs from centre to centre, as a road does, and not along the hexside. */
export function crosses(look) {
  return EDGES[look.style][0];
}

/** One glyph at each point, which hides little of a picture beneath. */
export function emblems(look, points) {
  const [glyph, , filled] = GROUNDS[look.style] ?? GROUNDS.dot;
  const d = points.map(([x, y]) => `M${round(x)} ${round(y)}${glyph}`).join("");
  const colour = shade(look.colour, 0.6);
  return s("path", {
    d,
    fill: filled ? colour : "none",
    stroke: filled ? "#fff" : colour,
    "stroke-width": filled ? 1 : 2,
  });
}

function ground(grid, look, hexes) {
  const fill = s("path", {
    d: hexes.map((hex) => grid.outline(hex)).join(""),
    fill: look.colour,
    "data-terrain": look.name,
  });
  return [
    fill,
    glyphs(
      look,
      hexes.map((hex) => grid.centre(hex)),
      shade(look.colour, 0.8),
    ),
  ];
}

function features(grid, look, hexes) {
  const isBadge = GROUNDS[look.style]?.[1].length === 1;
  const spot = (hex) => {
    const [across, down] = isBadge ? BADGES[grid.board.features[hex].indexOf(look.name) % BADGES.length] : [0, 0];
    return [grid.centre(hex)[0] + across, grid.centre(hex)[1] + down];
  };
  const tint = { d: hexes.map((hex) => grid.outline(hex, 0.94)).join(""), fill: look.colour, opacity: 0.45 };
  return [!isBadge && s("path", tint), glyphs(look, hexes.map(spot), shade(look.colour, isBadge ? 1 : 0.65))];
}

/** Higher ground is browner and lower ground bluer, with a contour wherever the level changes. */
function relief(grid) {
  const heights = grid.board.elevation;
  const extreme = Object.values(heights).reduce((most, height) => Math.max(most, Math.abs(height)), 3);
  const tints = [...placesOf(heights)].map(([height, hexes]) => {
    const d = hexes.map((hex) => grid.outline(hex)).join("");
    return s("path", { d, fill: height < 0 ? "#35597a" : "#8a5a1c", opacity: (0.4 * Math.abs(height)) / extreme });
  });
  const contours = Object.entries(heights).flatMap(([hex, height]) =>
    grid
      .neighbours(hex)
      .filter((other) => (heights[other] ?? 0) !== height)
      .map((other) => grid.hexside(`${hex}-${other}`)),
  );
  return [tints, s("path", { d: contours.join(""), stroke: "#8a6238", "stroke-width": 2, "stroke-linecap": "round" })];
}

export function drawTerrain(grid) {
  const { board } = grid;
  const places = new Map([board.terrain, board.features, board.hexsides].flatMap((mapping) => [...placesOf(mapping)]));
  if (board.usual)
    places.set(
      board.usual,
      board.hexes.filter((hex) => (board.terrain[hex] ?? board.usual) === board.usual),
    );
  const used = board.looks.filter((look) => places.has(look.name));
  const on = (placement) => used.filter((look) => look.on === placement);
  const styles = Object.keys(EDGES);
  const edges = on("hexside").sort((one, other) => styles.indexOf(one.style) - styles.indexOf(other.style));
  const everyHex = board.hexes.map((hex) => grid.outline(hex)).join("");
  const printed = s(
    "g",
    { class: "printed" },
    !board.usual && s("path", { class: "usual", d: everyHex, fill: "#efe9d3" }),
    on("hex").map((look) =>
      s("g", { class: look.name === board.usual && "usual" }, ground(grid, look, places.get(look.name))),
    ),
    relief(grid),
    edges.map((look) =>
      strokes(look, (...how) =>
        places
          .get(look.name)
          .map((side) => grid.hexside(side, ...how))
          .join(""),
      ),
    ),
    on("feature").map((look) => features(grid, look, places.get(look.name))),
  );
  return { used, layers: [printed, s("path", { class: "lattice", d: everyHex })] };
}

/** A small picture of a terrain, for the key. */
export function swatch(look) {
  const isBadge = look.on === "feature" && GROUNDS[look.style]?.[1].length === 1;
  const paper = s("rect", {
    x: -30,
    y: -24,
    width: 60,
    height: 48,
    fill: look.on === "hexside" || isBadge ? "#efe9d3" : look.colour,
  });
  const drawn =
    look.on === "hexside"
      ? strokes(look, () => "M-24 0h48")
      : glyphs(look, [[0, 0]], shade(look.colour, isBadge ? 1 : 0.8));
  return s("svg", { viewBox: "-30 -24 60 48", width: 30, height: 24, "aria-hidden": "true" }, paper, drawn);
}
