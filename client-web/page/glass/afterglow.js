/** The last three pictures shown. Newborn cells and afterglow are their differences, so both survive any pan or zoom. */

import { clamp } from "../base/geometry.js";

/** @import { Grid } from "../wire/grid.js" */
/** @import { Picture } from "./scene.js" */

const GLOW_HOLD_MS = 160;
const GLOW_FADE_MS = 440;

export class Afterglow {
  /** A copy of the picture on the glass. @type {Picture | null} */
  shown = null;
  /** The cells of the two pictures before it. @type {Grid[]} */
  earlier = [];
  shownAt = -Infinity;

  /**
   * @param {Picture} picture
   * @param {boolean} follows whether it continues the last one, in the same view
   * @param {number} now
   */
  advance(picture, follows, now) {
    const { shown } = this;
    if (follows && shown) {
      const [last, oldest] = this.earlier;
      // A glow that has faded must not come back as the older one.
      if (this.fade(now) > 0.5) overwrite(last, shown.grid);
      overwrite(oldest, picture.grid);
      this.earlier = [shown.grid, last];
      this.shown = { ...picture, grid: oldest };
    } else {
      this.shown = { ...picture, grid: picture.grid.clone() };
      this.earlier = [picture.grid.clone(), picture.grid.clone()];
    }
    this.shownAt = now;
  }

  /**
   * How far the marks of the last change have faded, from 0 to 1.
   * @param {number} now
   */
  fade(now) {
    return clamp((now - this.shownAt - GLOW_HOLD_MS) / GLOW_FADE_MS, 0, 1);
  }
}

/**
 * Copies one grid into another of its size, which spares the garbage collector a megabyte a frame.
 * @param {Grid} target
 * @param {Grid} source
 */
function overwrite(target, source) {
  target.words.set(source.words);
  if (target.colours && source.colours) target.colours.set(source.colours);
  else target.colours = source.colours?.slice() ?? null;
  target.ages.length = Math.min(target.ages.length, source.ages.length);
  for (const [digit, plane] of target.agePlanes(source.ages.length).entries()) overwrite(plane, source.ages[digit]);
}
