/** Where a file's cells lie on a plane. RLE tells it as Golly does, in a line `#CXRLE Pos=X,Y`. */

import { ORIGIN } from "../base/geometry.js";

/** @import { Point, Rect } from "../base/geometry.js" */

/**
 * The rectangle that RLE names, as messages count, or null where it has no position.
 * @param {string} text of which the lines up to the header are enough
 * @returns {Rect | null}
 */
export function placeOfRle(text) {
  const [, x, y] = text.match(/^\s*#CXRLE\b.*\bPos\s*=\s*(-?\d+)\s*,\s*(-?\d+)/m) ?? [];
  const [, width, height] = text.match(/^\s*x\s*=\s*(\d+)\s*,\s*y\s*=\s*(\d+)/m) ?? [];
  if (!x || !width) return null;
  return { x: ORIGIN + Number(x), y: ORIGIN + Number(y), width: Number(width), height: Number(height) };
}

/**
 * @param {string} rle
 * @param {Point} corner as messages count
 */
export function withPosition(rle, { x, y }) {
  return `#CXRLE Pos=${x - ORIGIN},${y - ORIGIN}\n${rle}`;
}
