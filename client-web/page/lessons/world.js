/** A pupil's private world: the lesson's board in the middle of a plane too wide for its edge to matter. */

import { contains } from "../base/geometry.js";
import { Grid } from "../wire/grid.js";
import { parseRule } from "../wire/rule.js";
import { step } from "../wire/stepper.js";

/** @import { Cell, Rect } from "../base/geometry.js" */

/** Nothing in Life outruns half a cell a generation, and no check looks further ahead than twice this. */
const MARGIN = 160;
const LARGEST_BOARD = 64;
const SIDE = LARGEST_BOARD + 2 * MARGIN;
const NO_WRAP = { wrapX: false, wrapY: false };

export const LIFE = "B3/S23";

export class LessonWorld {
  generation = 0;
  #grid = new Grid(SIDE, SIDE);
  #rule;

  /**
   * @param {Cell[]} cells
   * @param {string} [rule]
   */
  constructor(cells, rule = LIFE) {
    this.#rule = parseRule(rule);
    for (const [x, y] of cells) this.#grid.set(x + MARGIN, y + MARGIN, true);
  }

  clone() {
    const copy = new LessonWorld([]);
    copy.generation = this.generation;
    copy.#grid = this.#grid.clone();
    copy.#rule = this.#rule;
    return copy;
  }

  step(generations = 1) {
    step(this.#grid, this.#rule, NO_WRAP, generations);
    this.generation += generations;
    return this;
  }

  /** @returns {Cell[]} in reading order */
  cells() {
    return Array.from(this.#grid.cells(), ([x, y]) => [x - MARGIN, y - MARGIN]);
  }

  population() {
    return this.#grid.population();
  }

  /** @param {Cell} cell */
  has([x, y]) {
    return this.#grid.get(x + MARGIN, y + MARGIN);
  }

  /** @param {Cell} cell */
  neighbours([x, y]) {
    let count = this.has([x, y]) ? -1 : 0;
    for (const dy of [-1, 0, 1]) for (const dx of [-1, 0, 1]) if (this.has([x + dx, y + dy])) count++;
    return count;
  }
}

/** @type {(rect: Rect, cell: Cell) => boolean} */
export function holds(rect, [x, y]) {
  return contains(rect, { x, y });
}

/**
 * The cells of a picture in which `O` is alive.
 * @param {number} left
 * @param {number} top
 * @param {string[]} rows
 * @returns {Cell[]}
 */
export function picture(left, top, ...rows) {
  return rows.flatMap((row, y) =>
    [...row].flatMap((mark, x) => (mark === "O" ? [/** @type {Cell} */ ([left + x, top + y])] : [])),
  );
}
