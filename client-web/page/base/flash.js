/** WCAG 2.3.1: no large area may flash, that is change and change back, more than three times a second. */

/** @import { Grid } from "../wire/grid.js" */

/** The shortest time between two changes of a large area, which allows two and a half flashes a second. */
export const CALM_INTERVAL_MS = 200;

/** A quarter of the 341 × 256 pixels that WCAG takes for the centre of vision. */
const LARGE_AREA = (341 * 256) / 4;

/**
 * How long a picture must stay up before the next.
 * @param {number} changedPixels the area in which the two differ
 * @param {number} wantedMs
 */
export function safeInterval(changedPixels, wantedMs) {
  return changedPixels < LARGE_AREA ? wantedMs : Math.max(wantedMs, CALM_INTERVAL_MS);
}

/**
 * How many cells differ between two grids of one size.
 * @param {Grid} a
 * @param {Grid} b
 */
export function countChanges(a, b) {
  const changed = a.clone();
  for (let at = 0; at < changed.words.length; at++) changed.words[at] ^= b.words[at];
  return changed.population();
}
