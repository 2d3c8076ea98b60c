/**
 * Makes a tap count. Dropped blindly on ash, any small pattern is often snuffed out by what lies there, so the page
 * tries its sparks on a copy of the ground first, and moves a flying pattern a little way to clear ground.
 */

import { centredOn, modulo, movedInside, whole, widen } from "../base/geometry.js";
import { runnableRule } from "../link/stepping.js";
import { Grid } from "../wire/grid.js";
import { step } from "../wire/stepper.js";
import { quarterTurns } from "./favourites.js";

/** @import { Point, Rect } from "../base/geometry.js" */
/** @import { Picture } from "../glass/scene.js" */
/** @typedef {Pick<Picture, "view" | "grid" | "shape">} Ground */

/** The R-pentomino, the acorn and rabbits, each of which lives for over a thousand generations on empty ground. */
const SPARKS = ["b2o$2o$bo!", "bo$3bo$2o2b3o!", "o3b3o$3o2bo$bo!"].flatMap((rle) =>
  quarterTurns(rle, null).map(({ grid }) => grid),
);
export const SMALLEST_SPARK = SPARKS[0].population();

/** The side of the ground that is copied. */
const TRIAL_SIDE = 64;
/** A spark's descendants are counted this often, this many generations apart. */
const COUNTS = 3;
const GENERATIONS_APART = 30;
/** It does well enough with this many at every count. */
const ENOUGH = 16;
/** It may arrive this many generations late, so both phases of the blinkers are tried. */
const DELAYS = [0, 1];

/** How far a flying pattern may be moved. It grows with its length, since gaps that hold a gun are rare in ash. */
const REACH = { least: 5, lengths: 2 / 3 };
/** The empty borders that it wants: one that it cannot do without, and one that gives it a start. */
const BORDERS = [
  { width: 2, weight: 8 },
  { width: 3, weight: 1 },
];

/**
 * @param {Ground} ground
 * @param {Point} cell where the tap was
 * @param {{mostCells?: number, random?: () => number}} [options] `mostCells` is what the visitor can afford
 * @returns {{grid: Grid, box: Rect}}
 */
export function chooseSpark(ground, cell, { mostCells = Infinity, random = Math.random } = {}) {
  const { shape } = ground;
  const first = Math.floor(random() * SPARKS.length);
  const sparks = [...SPARKS.slice(first), ...SPARKS.slice(0, first)]
    .filter((grid) => grid.population() <= Math.max(mostCells, SMALLEST_SPARK))
    .filter((grid) => grid.population() === SMALLEST_SPARK || (grid.width < shape.width && grid.height < shape.height))
    .map((grid) => ({ grid, box: placeAbout(shape, cell, grid) }));
  const rule = runnableRule(shape);
  if (!rule) return sparks[0];

  const size = { width: Math.min(TRIAL_SIDE, shape.width), height: Math.min(TRIAL_SIDE, shape.height) };
  const area = placeAbout(shape, cell, size);
  const copy = copyGround(ground, area);
  const isTorus = shape.edge === "torus";
  const wrap = { wrapX: isTorus && size.width === shape.width, wrapY: isTorus && size.height === shape.height };

  /** @param {{grid: Grid, box: Rect}} spark */
  const fewestDescendants = ({ grid, box }) => {
    let fewest = Infinity;
    for (const delay of DELAYS) {
      const trial = copy.clone();
      step(trial, rule, wrap, delay);
      for (const [x, y] of grid.cells()) trial.set(box.x - area.x + x, box.y - area.y + y, true, 1);
      for (let count = 0; count < COUNTS && fewest > 0; count++) {
        step(trial, rule, wrap, GENERATIONS_APART);
        fewest = Math.min(fewest, trial.tally()[1]);
      }
    }
    return fewest;
  };

  let best = { spark: sparks[0], descendants: 0 };
  for (const spark of sparks) {
    const descendants = fewestDescendants(spark);
    if (descendants >= ENOUGH) return spark;
    if (descendants > best.descendants) best = { spark, descendants };
  }
  return best.spark;
}

/**
 * The place near a cell where a pattern has the fewest live cells around it; of several, the nearest.
 * @param {Ground} ground
 * @param {Point} cell
 * @param {{width: number, height: number}} size the pattern's
 */
export function clearestPlace(ground, cell, size) {
  const reach = Math.max(REACH.least, Math.round(Math.max(size.width, size.height) * REACH.lengths));
  const area = widen(placeAbout(ground.shape, cell, size), reach + BORDERS[1].width);
  const populationIn = populationCounter(copyGround(ground, area));
  let best = { box: area, cost: Infinity };
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const box = placeAbout(ground.shape, { x: cell.x + dx, y: cell.y + dy }, size);
      const local = { ...box, x: box.x - area.x, y: box.y - area.y };
      let cost = Math.hypot(dx, dy) / (2 * reach);
      for (const { width, weight } of BORDERS) cost += weight * populationIn(widen(local, width));
      if (cost < best.cost) best = { box, cost };
    }
  }
  return best.box;
}

/**
 * Counts the live cells of any rectangle inside a grid in four look-ups, from a table of running sums.
 * @param {Grid} grid
 * @returns {(box: Rect) => number}
 */
function populationCounter(grid) {
  const stride = grid.width + 1;
  const sums = new Int32Array(stride * (grid.height + 1));
  /** The live cells above and to the left of a corner. @type {(x: number, y: number) => number} */
  const before = (x, y) => sums[y * stride + x];
  for (let y = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) {
      sums[(y + 1) * stride + x + 1] = Number(grid.get(x, y)) + before(x + 1, y) + before(x, y + 1) - before(x, y);
    }
  }
  return ({ x, y, width, height }) =>
    before(x + width, y + height) - before(x, y + height) - before(x + width, y) + before(x, y);
}

/**
 * Where something goes that is dropped on a cell: about it, but never over an edge that does not wrap.
 * @param {Ground["shape"]} shape
 * @param {Point} cell
 * @param {{width: number, height: number}} size
 */
export function placeAbout(shape, cell, size) {
  const box = centredOn(cell, size);
  return shape.edge === "torus" ? box : movedInside(box, whole(shape));
}

/**
 * The cells of an area that may reach round a torus, all wild.
 * @param {Ground} ground
 * @param {Rect} area
 */
function copyGround({ view, grid, shape }, area) {
  const copy = new Grid(area.width, area.height);
  const wraps = shape.edge === "torus";
  for (let row = 0; row < area.height; row++) {
    const y = wraps ? modulo(area.y + row, shape.height) : area.y + row;
    for (let column = 0; column < area.width; column++) {
      const x = wraps ? modulo(area.x + column, shape.width) : area.x + column;
      const state = grid.state(x - view.x, y - view.y);
      if (state > 0) copy.setState(column, row, state);
    }
  }
  return copy;
}
