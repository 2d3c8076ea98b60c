/** Patterns in hand: grids to cut out, turn and flip. */

import { boundsOf, copiesOf, covers, intersect, whole } from "../base/geometry.js";
import { Grid } from "../wire/grid.js";

/** @import { Cell, Rect } from "../base/geometry.js" */
/** @typedef {[x: number, y: number, state?: number]} CellInState alive, unless it has a state */
/** @typedef {"left" | "right" | "flipX" | "flipY"} Turn */

/**
 * @typedef {object} Pattern
 * @property {Grid} grid
 * @property {string | null} [name]
 * @property {string | null} [rule] the rule that it was made for
 */

/**
 * The smallest grid that holds the cells; one dead cell where there are none.
 * @param {CellInState[]} cells
 */
export function gridOf(cells) {
  const box = boundsOf(cells) ?? { x: 0, y: 0, width: 1, height: 1 };
  const grid = new Grid(box.width, box.height);
  for (const [x, y, state = 1] of cells) grid.setState(x - box.x, y - box.y, state);
  return grid;
}

/**
 * A part of the jar as a grid of its own, with its colours. What lies outside the picture's view is dead.
 * @param {{view: Rect, grid: Grid}} picture
 * @param {Rect} part
 */
export function crop({ view, grid }, part) {
  return grid.crop({ ...part, x: part.x - view.x, y: part.y - view.y });
}

/**
 * @param {Grid} grid
 * @param {Turn} turn
 */
export function turned(grid, turn) {
  const { width, height } = grid;
  const result = turn === "left" || turn === "right" ? new Grid(height, width) : new Grid(width, height);
  for (const [x, y, state] of grid.states()) {
    if (turn === "right") result.setState(height - 1 - y, x, state);
    else if (turn === "left") result.setState(y, width - 1 - x, state);
    else if (turn === "flipX") result.setState(width - 1 - x, y, state);
    else result.setState(x, height - 1 - y, state);
  }
  return result;
}

/**
 * A grid's live cells, moved to a place.
 * @param {Grid} grid
 * @param {{x: number, y: number}} origin
 * @returns {Cell[]}
 */
export function cellsAt(grid, origin) {
  return Array.from(grid.cells(), ([x, y]) => [origin.x + x, origin.y + y]);
}

/**
 * The cells of a rectangle, which may lie across a torus's seam, or null where the picture lacks some of them.
 * @param {{view: Rect, grid: Grid, shape: {width: number, height: number, edge: string}}} picture
 * @param {Rect} box
 */
export function cellsIn(picture, box) {
  const copies = copiesOf(box, picture.shape);
  if (!copies.every((copy) => covers(picture.view, intersect(copy, whole(picture.shape))))) return null;
  const [cells, ...others] = copies.map((copy) => crop(picture, copy));
  for (const other of others) {
    for (const [x, y, state] of other.states()) cells.setState(x, y, state, other.colour(x, y));
  }
  return cells;
}

/**
 * A grid without its blank border, and where that part lay in it. Null where nothing lives.
 * @param {Grid} grid
 */
export function trimmed(grid) {
  const box = grid.population() > 0 ? boundsOf(grid.states()) : null;
  return box && { grid: grid.crop(box), box };
}
