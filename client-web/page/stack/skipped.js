/** A fast jar sends only some of its generations. The stack needs them all, or a blinker would be a pillar. */

import { intersect, whole, widen } from "../base/geometry.js";
import { runnableRule } from "../link/stepping.js";
import { wrapped } from "../patterns/fate.js";
import { Grid } from "../wire/grid.js";
import { step } from "../wire/stepper.js";

/** @import { Rect } from "../base/geometry.js" */
/** @import { Picture } from "../glass/scene.js" */

/**
 * A part of a picture with all around it that can reach it in some generations, ready to be run.
 * @param {Picture} picture
 * @param {Rect} part
 * @param {number} generations
 */
function surroundings({ view, grid, shape }, part, generations) {
  const reach = widen(part, generations);
  const isTorus = shape.edge === "torus";
  const wrapX = isTorus && reach.width >= shape.width;
  const wrapY = isTorus && reach.height >= shape.height;
  const box = isTorus ? reach : intersect(reach, whole(shape));
  if (wrapX) Object.assign(box, { x: 0, width: shape.width });
  if (wrapY) Object.assign(box, { y: 0, height: shape.height });

  const cells = new Grid(box.width, box.height);
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++) {
      const from = wrapped(shape, { x: box.x + x, y: box.y + y });
      const state = from ? grid.state(from.x - view.x, from.y - view.y) : 0;
      if (from && state > 0) cells.setState(x, y, state, grid.colour(from.x - view.x, from.y - view.y));
    }
  }
  return { cells, box, wrap: { wrapX, wrapY } };
}

/**
 * The generations that follow a picture, in a part of it. There are none under a rule that the page cannot run.
 * @param {Picture} picture
 * @param {Rect} part
 * @param {number} count
 * @returns {Generator<Grid>}
 */
export function* generationsAfter(picture, part, count) {
  const rule = runnableRule(picture.shape);
  if (!rule || count <= 0) return;
  const { cells, box, wrap } = surroundings(picture, part, count);
  for (let made = 0; made < count; made++) {
    step(cells, rule, wrap);
    yield cells.crop({ ...part, x: part.x - box.x, y: part.y - box.y });
  }
}
