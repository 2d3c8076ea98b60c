/** The few patterns that have keys of their own, and how they are aimed. */

import { turned } from "./pattern.js";
import { readRle } from "./rle.js";

/** @import { Point } from "../base/geometry.js" */
/** @import { Grid } from "../wire/grid.js" */
/** @typedef {keyof typeof PATTERNS} Favourite */
/** @typedef {{grid: Grid, heading: Point | null}} Aimed `heading` is the way that it flies or fires */

const PATTERNS = {
  glider: quarterTurns("bo$2bo$3o!", { x: 1, y: 1 }),
  spaceship: quarterTurns("bo2bo$o$o3bo$4o!", { x: -1, y: 0 }),
  gun: quarterTurns(
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    { x: 1, y: 1 },
  ),
  acorn: quarterTurns("bo$3bo$2o2b3o!", null),
};

export const FAVOURITES = /** @type {Favourite[]} */ (Object.keys(PATTERNS));

/**
 * @param {string} name
 * @returns {name is Favourite}
 */
export function isFavourite(name) {
  return Object.hasOwn(PATTERNS, name);
}

/**
 * A favourite, turned to go as nearly in a direction as it can.
 * @param {Favourite} name
 * @param {Point} direction
 */
export function aimed(name, direction) {
  const agreement = (/** @type {Aimed} */ { heading }) =>
    heading ? heading.x * direction.x + heading.y * direction.y : 0;
  return PATTERNS[name].reduce((best, other) => (agreement(other) > agreement(best) ? other : best));
}

/**
 * @param {string} rle
 * @param {Point | null} heading
 */
export function quarterTurns(rle, heading) {
  /** @type {Aimed[]} */
  const turns = [{ grid: readRle(rle), heading }];
  while (turns.length < 4) {
    const last = turns[turns.length - 1];
    turns.push({
      grid: turned(last.grid, "right"),
      heading: last.heading && { x: -last.heading.y, y: last.heading.x },
    });
  }
  return turns;
}
