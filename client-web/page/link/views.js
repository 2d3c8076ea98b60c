/** Chooses which cells to ask the server for, given what is on the glass. */

import { covers, intersect, whole, widen } from "../base/geometry.js";

/** @import { Rect } from "../base/geometry.js" */

/** A jar up to this size is watched whole, since predicted frames of a whole jar cost next to nothing. */
const WHOLE_CELLS = 1024 * 1024;
const LONGEST_SIDE = 4096;
/** Views are widened to multiples of this anyway. Asking so lets the page know what it will get. */
const TILE = 128;

/**
 * @param {Rect} visible the cells on the glass, within the jar
 * @param {{width: number, height: number}} size the jar's
 * @param {number} mostCells how many cells this device can bear to follow
 * @returns {Rect | null} null where only the overview can show that much
 */
export function viewFor(visible, size, mostCells) {
  const fits = (/** @type {Rect} */ view) =>
    Math.max(view.width, view.height) <= LONGEST_SIDE && view.width * view.height <= Math.max(mostCells, WHOLE_CELLS);
  if (size.width * size.height <= WHOLE_CELLS && fits(whole(size))) return whole(size);
  // With a margin, panning finds the cells already here.
  const margin = Math.ceil(Math.max(visible.width, visible.height) / 4);
  const choices = [widen(visible, margin), visible].map((rect) => intersect(toTiles(rect), whole(size)));
  return choices.find(fits) ?? null;
}

/**
 * Whether the view in force will do: it holds all that is visible, and not a wasteful amount more.
 * @param {Rect} view
 * @param {Rect} visible
 * @param {Rect} ideal
 */
export function willDo(view, visible, ideal) {
  return covers(view, visible) && view.width * view.height <= 4 * ideal.width * ideal.height;
}

/** @param {Rect} rect */
function toTiles(rect) {
  const x = Math.floor(rect.x / TILE) * TILE;
  const y = Math.floor(rect.y / TILE) * TILE;
  const right = Math.ceil((rect.x + rect.width) / TILE) * TILE;
  const bottom = Math.ceil((rect.y + rect.height) / TILE) * TILE;
  return { x, y, width: right - x, height: bottom - y };
}
