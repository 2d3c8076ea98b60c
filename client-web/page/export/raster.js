/** Turns cells into pixels, as indices into a palette of the glass's colours. */

import { channels, WILD } from "../base/colour.js";

/** @import { Grid } from "../wire/grid.js" */
/** @typedef {import("../glass/palette.js").Inks & {paper: string}} Colours as `#rrggbb` */

const BORN = 1;
const GLOW = 2;
/** A live cell's index is this plus its colour. */
const LIVE = 3;

/** From this many pixels a cell, a line of paper parts neighbours so that they can be counted. */
const PARTED_SCALE = 6;

/** @param {Colours} colours */
export function colourTable({ paper, born, glow, live }) {
  return [paper, born, glow, ...live].map(channels);
}

/**
 * @param {Grid} grid
 * @param {Grid} before the generation before, against which births and deaths are shown
 * @param {number} scale pixels a cell
 * @param {Colours} colours
 */
export function rasterize(grid, before, scale, { live }) {
  const width = grid.width * scale;
  const pixels = new Uint8Array(width * grid.height * scale);
  const side = scale < PARTED_SCALE ? scale : scale - 1;

  /** @type {(x: number, y: number, colour: number) => void} */
  const paint = (x, y, colour) => {
    for (let row = 0; row < side; row++) {
      const start = (y * scale + row) * width + x * scale;
      pixels.fill(colour, start, start + side);
    }
  };

  for (const glowing of [before, ...grid.ages]) for (const [x, y] of glowing.cells()) paint(x, y, GLOW);
  for (const [x, y] of grid.cells()) {
    const colour = grid.colour(x, y);
    paint(x, y, live[colour] === live[WILD] && !before.get(x, y) ? BORN : LIVE + colour);
  }
  return pixels;
}
