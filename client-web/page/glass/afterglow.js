/** The last three pictures shown. Newborn cells and afterglow are their differences, so both survive any pan or zoom. */

import { clamp } from "../base/geometry.js";

/** @import { Picture } from "./scene.js" */

const GLOW_HOLD_MS = 160;
const GLOW_FADE_MS = 440;

export class Afterglow {
  /** A copy of the picture on the glass. @type {Picture | null} */
  shown = null;
  /** The cells of the two pictures before it. @type {Uint32Array[]} */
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
      oldest.set(this.fade(now) > 0.5 ? shown.grid.words : last);
      last.set(shown.grid.words);
      shown.grid.words.set(picture.grid.words);
      this.shown = { ...picture, grid: shown.grid };
    } else {
      this.shown = { ...picture, grid: picture.grid.clone() };
      this.earlier = [picture.grid.words.slice(), picture.grid.words.slice()];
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
