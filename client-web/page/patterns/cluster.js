/** Finding the object under the pointer. */

import { boundsOf, covers, whole, widen } from "../base/geometry.js";
import { runnableRule } from "../link/stepping.js";
import { Grid } from "../wire/grid.js";
import { step } from "../wire/stepper.js";
import { cellsAt } from "./pattern.js";

/** @import { Cell, Point } from "../base/geometry.js" */

/** Anything larger is a boiling region, not an object. */
const MOST_CELLS = 150;
/** Longer periods are followed only this far. */
const MOST_GENERATIONS = 120;

/**
 * The live cells that can be reached from a place in hops of at most `reach`.
 * @param {(cell: Point) => boolean} isAlive
 * @param {Point} start a live cell, or one beside it
 * @param {number} reach
 * @returns {Cell[]} none where there are too many
 */
export function clusterAt(isAlive, start, reach) {
  /** @type {Map<string, Cell>} */
  const found = new Map();
  /** @type {(centre: Cell, distance: number) => void} */
  const gather = ([centreX, centreY], distance) => {
    for (let y = centreY - distance; y <= centreY + distance; y++) {
      for (let x = centreX - distance; x <= centreX + distance; x++) {
        if (isAlive({ x, y })) found.set(`${x},${y}`, [x, y]);
      }
    }
  };
  gather([start.x, start.y], isAlive(start) ? 0 : 1);
  // A map's iterator also visits what is added along the way.
  for (const cell of found.values()) {
    if (found.size > MOST_CELLS) return [];
    gather(cell, reach);
  }
  return [...found.values()];
}

/**
 * Whether cells do in their jar what they would do on an endless plane, where the server identifies them. They do not
 * where they would grow over a dead edge, or come near themselves round a torus.
 * @param {import("./pattern.js").CellInState[]} cells at least one; on a torus they may lie past its seams
 * @param {import("../glass/scene.js").Picture["shape"]} shape
 * @param {number} generations how far to look
 */
export function isClearOfEdges(cells, shape, generations) {
  const rule = runnableRule(shape);
  const start = boundsOf(cells);
  if (!rule || !start) return true;
  const steps = Math.min(generations, MOST_GENERATIONS);
  const room = widen(start, steps);
  const grid = new Grid(room.width, room.height);
  for (const [x, y, state = 1] of cells) grid.setState(x - room.x, y - room.y, state);
  for (let taken = 0; taken < steps; taken++) {
    step(grid, rule, {});
    const box = boundsOf(cellsAt(grid, room)) ?? start;
    const fitsRound = box.width + 2 <= shape.width && box.height + 2 <= shape.height;
    if (!(shape.edge === "torus" ? fitsRound : covers(whole(shape), box))) return false;
  }
  return true;
}
