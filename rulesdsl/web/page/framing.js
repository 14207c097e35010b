// Which part of a map to show, so that some hexes are in sight. A point is the centre of a hex.

import { RADIUS, apart } from "./grid.js";

export const LEGIBLE = 0.55; // the scale below which labels and counters cannot be read
export const SMALLEST = 0.45; // but counters can still be told apart, which is better than hiding some
const CLOSE_UP = 0.8;
const MARGIN = RADIUS * 0.85; // round a point, that must be in sight too

/** The largest at which a box is in sight. */
function scaleFor([[left, top], [right, bottom]], { clientWidth, clientHeight }) {
  return Math.min(clientWidth / (right - left + 2 * RADIUS), clientHeight / (bottom - top + 2 * RADIUS));
}

/** The two corners of the box round some points. */
function cornersOf(points) {
  return [Math.min, Math.max].map((most) => [0, 1].map((axis) => most(...points.map((point) => point[axis]))));
}

/**
 * The middle and scale of a view that has as many of the points as can be made out together, or null if the present
 * one will do. The `groups` of points come in the order of their importance, and the `extras` are not worth a scale
 * that is hard to read. A map that the user has placed will do if it shows any of the first group.
 */
export function framing(viewport, groups, extras) {
  const { element, scale, visible } = viewport;
  const wanted = [...groups, extras].filter((points) => points.length);
  if (!wanted.length) return null;
  const shows = ([x, y]) =>
    x > visible.left + MARGIN && x < visible.right - MARGIN && y > visible.top + MARGIN && y < visible.bottom - MARGIN;
  const [first] = wanted;
  if (scale >= LEGIBLE && viewport.isPlacedByHand && first.some(shows)) return null;
  const anchor = (scale >= LEGIBLE && first.find(shows)) || first[first.length >> 1];
  let corners = [anchor, anchor];
  const take = (points, least) => {
    const wider = cornersOf([...corners, ...points]);
    const fits = scaleFor(wider, element) >= Math.min(least, scaleFor(corners, element));
    if (fits) corners = wider;
    return fits;
  };
  for (const points of wanted) {
    if (points !== extras && take(points, SMALLEST)) continue;
    for (const point of points.toSorted((one, other) => apart(one, anchor) - apart(other, anchor)))
      take([point], LEGIBLE);
  }
  const largest = Math.max(SMALLEST, scaleFor(corners, element));
  if (scale >= Math.min(LEGIBLE, largest) && corners.every(shows)) return null;
  const middle = [0, 1].map((axis) => (corners[0][axis] + corners[1][axis]) / 2);
  return [...middle, Math.min(scale >= LEGIBLE ? scale : CLOSE_UP, largest)];
}
