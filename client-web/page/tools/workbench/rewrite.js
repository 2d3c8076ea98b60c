/** Edits that both kill cells and make them. Each is one `patch`, so nobody ever sees half of one. */

import { covers, whole, widen } from "../../base/geometry.js";
import { t } from "../../lang/index.js";
import { blocked, Refusal } from "../../link/messages.js";
import { runnableRule } from "../../link/stepping.js";
import { cellsAt, cellsIn, crop } from "../../patterns/pattern.js";
import { writeEdit } from "../../patterns/rle.js";
import { step } from "../../wire/stepper.js";
import { MOST_CELLS } from "../edits.js";
import { LONGEST_SIDE } from "./room.js";

/** @import { App } from "../../app.js" */
/** @import { Rect } from "../../base/geometry.js" */
/** @import { Picture } from "../../glass/scene.js" */
/** @import { Grid } from "../../wire/grid.js" */
/** @import { Options } from "../edits.js" */

/** How far ahead of a running jar an edit is aimed, on each try. */
const LEAD_SECONDS = [0.15, 0.5, 1.5];
/** In cells times generations: about a second of a slow device. */
const MOST_FORESIGHT = 2 ** 30;

/**
 * Makes a rectangle equal to a grid, or empties it. Rejects with a `Refusal`.
 * @param {App} app
 * @param {Rect} box
 * @param {Grid | null} grid
 * @param {Options & {at?: number, was?: Grid | null}} [options] `was` is what the rectangle holds before
 */
export function patch({ jar, edits, scene }, box, grid, { at, was, ...options } = {}) {
  if (grid && grid.population() > MOST_CELLS) throw blocked(t("edit.tooMany"));
  if (Math.max(box.width, box.height) > LONGEST_SIDE) throw blocked(t("endless.tooWide"));
  const before = was ?? (scene.picture && cellsIn(scene.picture, box));
  /** @type {(these: Grid | null, others: Grid | null) => import("../../base/geometry.js").Cell[]} */
  const onlyIn = (these, others) =>
    these ? cellsAt(these, box).filter(([x, y]) => !others?.get(x - box.x, y - box.y)) : [];
  const changes =
    before && before.population() <= MOST_CELLS
      ? [
          { cells: onlyIn(before, grid), alive: false },
          { cells: onlyIn(grid, before), alive: true },
        ]
      : null;
  const { width, height } = box;
  const pattern = grid?.occupied().population() ? writeEdit(grid, jar.status) : undefined;
  return edits.send({ type: "patch", ...edits.cornerOf(box), width, height, pattern, at }, changes, options);
}

/**
 * Changes a rectangle according to what it holds. A running jar will have moved on by the time that it hears of that,
 * so the page runs ahead of it, and has the change made `at` the generation that it was worked out for.
 * @param {App} app
 * @param {Rect} box
 * @param {(cells: Grid) => void} change is given a copy of the cells to alter, once for each try
 * @param {Options} [options]
 */
export async function rewrite(app, box, change, options) {
  const { jar, scene, edits } = app;
  for (const seconds of LEAD_SECONDS) {
    const { picture } = scene;
    if (edits.obstacle || !picture) throw blocked(edits.obstacle ?? t("error.offline"));
    const running = jar.status?.running;
    const lead = running ? Math.round(seconds * (jar.status?.rate ?? 0)) : 0;
    const was = foresee(picture, box, lead);
    const cells = was.clone();
    change(cells);
    try {
      return await patch(app, box, cells, { ...options, was, at: running ? picture.generation + lead : undefined });
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "too_late")) throw error;
    }
  }
  throw blocked(t("edit.stopFirst"));
}

/**
 * A rectangle's cells some generations from now.
 * @param {Picture} picture
 * @param {Rect} box
 * @param {number} generations
 */
function foresee(picture, box, generations) {
  const present = cellsIn(picture, box);
  if (!present) throw blocked(t("selection.outOfView"));
  if (generations === 0) return present;
  const { shape } = picture;
  const rule = runnableRule(shape);
  // Nothing travels faster than a cell a generation.
  const reach = widen(box, generations);
  const view = covers(picture.view, reach) ? reach : picture.view;
  const isAll = covers(view, whole(shape));
  if (!rule || !(isAll || view === reach) || view.width * view.height * generations > MOST_FORESIGHT) {
    throw blocked(t("edit.stopFirst"));
  }
  const grid = crop(picture, view);
  grid.colours = null;
  const wraps = isAll && shape.edge === "torus";
  step(grid, rule, { wrapX: wraps, wrapY: wraps }, generations);
  return cellsIn({ view, grid, shape }, box) ?? present;
}
