/** What a drawing turns out to be when it is run under Life. */

import { LessonWorld } from "./world.js";

/** @import { Cell } from "../base/geometry.js" */

/** Longer than the period of anything that fits on a lesson's board. */
const LONGEST_PERIOD = 120;
/** A multiple of every period that a handful of cells leaves behind: 1, 2, 3, 4 and 15. */
const ASH_PERIOD = 60;

/**
 * When and where the drawing first has its own shape again, if it ever does.
 * @param {Cell[]} cells at least one
 * @returns {{period: number, moves: boolean} | null}
 */
export function recurrence(cells) {
  const world = new LessonWorld(cells);
  const start = world.cells();
  while (world.generation < LONGEST_PERIOD) {
    if (world.step().population() !== start.length) continue;
    const now = world.cells();
    const dx = now[0][0] - start[0][0];
    const dy = now[0][1] - start[0][1];
    if (now.every(([x, y], at) => x === start[at][0] + dx && y === start[at][1] + dy)) {
      return { period: world.generation, moves: dx !== 0 || dy !== 0 };
    }
  }
  return null;
}

/**
 * The generation from which the population only repeats itself, or `horizon` if that is no sooner.
 * @param {Cell[]} cells
 * @param {number} horizon
 */
export function lifespan(cells, horizon) {
  const world = new LessonWorld(cells);
  const counts = [world.population()];
  while (counts.length < horizon + 2 * ASH_PERIOD) counts.push(world.step().population());
  const lastSurprise = counts.slice(0, -ASH_PERIOD).findLastIndex((count, at) => count !== counts[at + ASH_PERIOD]);
  return Math.min(horizon, lastSurprise + 1);
}

/**
 * Whether every cell is part of a square of four.
 * @param {Cell[]} cells
 */
export function isOnlyBlocks(cells) {
  const world = new LessonWorld(cells);
  return cells.every(([x, y]) =>
    [-1, 1].some((dx) =>
      [-1, 1].some((dy) => world.has([x + dx, y]) && world.has([x, y + dy]) && world.has([x + dx, y + dy])),
    ),
  );
}
