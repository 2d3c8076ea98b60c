/** Cells to pixels, one for each cell or block of cells. Only live bits are visited, so ash costs little. */

import { WILD } from "../base/colour.js";
import { context2d } from "../base/dom.js";
import { lowestBit } from "../wire/grid.js";
import { densityPixels, dyingPixels, pixel, shownColours } from "./palette.js";

/** @import { Rect } from "../base/geometry.js" */
/** @import { Grid } from "../wire/grid.js" */

/** While a block is being counted, its pixel holds the count in these bits, and a colour above them. */
const COUNT_BITS = 24;
const COUNT_MASK = (1 << COUNT_BITS) - 1;

export class Raster {
  canvas = document.createElement("canvas");
  /** @type {ImageData | null} */
  #image = null;

  /**
   * One pixel a cell, by the cell's colour and recent past.
   * @param {Grid} grid
   * @param {Grid[]} earlier the two pictures before
   * @param {Rect} part of the grid, beginning and ending on whole words
   * @param {Uint32Array} looks from `cellPixels`
   * @param {Uint32Array} [embers] from `emberPixels`, in a Generations rule
   */
  paintCells(grid, [last, oldest], part, looks, embers) {
    this.#paint(part.width, part.height, (pixels) => {
      for (let y = 0; y < part.height; y++) {
        const row = pixels.subarray(y * part.width, (y + 1) * part.width);
        paintRow(row, grid, last, embers ? last : oldest, part.x, part.y + y, looks);
      }
      if (embers) paintDying(pixels, grid, part, embers);
    });
  }

  /**
   * One pixel for each square block of `2 ** shift` cells a side, as solid as the block is full, and in the colour of
   * its last coloured cell. Dying cells show only where a block is one cell.
   * @param {Grid} grid
   * @param {Rect} part of the grid, beginning on a whole word, and ending on one or at the grid's edge
   * @param {number} shift
   * @param {string[]} inks by colour, or one for all
   */
  paintDensity(grid, part, shift, inks) {
    const { words, stride, width, colours, ages } = grid;
    const columns = Math.ceil(part.width / 2 ** shift);
    const rows = Math.ceil(part.height / 2 ** shift);
    const opacities = densityPixels(4 ** shift);
    const hues = Uint32Array.from(inks, (ink) => pixel(ink, 0));
    const shown = shownColours(inks);
    // A coloured cell replaces its block's colour, and a wild one keeps it. Looking that up is quicker than a branch.
    const keptBits = Int32Array.from(shown, (_, colour) => (colour === WILD ? ~0 : COUNT_MASK));
    this.#paint(columns, rows, (pixels) => {
      for (let y = 0; y < part.height; y++) {
        const row = (y >> shift) * columns;
        const firstCell = (part.y + y) * width + part.x;
        let index = (part.y + y) * stride + (part.x >> 5);
        for (let left = 0; left < part.width; left += 32, index++) {
          for (let bits = words[index] | 0; bits !== 0; bits &= bits - 1) {
            const x = left + lowestBit(bits);
            const at = row + (x >> shift);
            const colour = colours ? shown[colours[firstCell + x]] : 0;
            pixels[at] = ((pixels[at] & keptBits[colour]) | (colour << COUNT_BITS)) + 1;
          }
        }
      }
      for (let at = 0; at < pixels.length; at++) {
        const block = pixels[at];
        pixels[at] = hues[block >>> COUNT_BITS] | opacities[block & COUNT_MASK];
      }
      if (shift === 0 && ages.length > 0) paintDying(pixels, grid, part, dyingPixels(inks[WILD], 2 ** ages.length - 1));
    });
  }

  /**
   * A whole grid, shrunk by halves until it fits.
   * @param {Grid} grid
   * @param {number} longestSide in pixels
   * @param {string[]} inks by colour, or one for all
   */
  paintWhole(grid, longestSide, inks) {
    const shift = Math.max(0, Math.ceil(Math.log2(Math.max(grid.width, grid.height) / longestSide)));
    this.paintDensity(grid, { x: 0, y: 0, width: grid.width, height: grid.height }, shift, inks);
    return this.canvas;
  }

  /**
   * @param {import("./overview.js").Overview} overview
   * @param {string[]} inks by colour
   */
  paintOverview({ columns, rows, density, colours }, inks) {
    const opacities = densityPixels(255);
    const hues = inks.map((ink) => pixel(ink, 0));
    this.#paint(columns, rows, (pixels) => {
      for (let at = 0; at < pixels.length; at++) pixels[at] = (hues[colours[at]] ?? hues[0]) | opacities[density[at]];
    });
    return this.canvas;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {(pixels: Uint32Array) => void} draw is given transparent pixels
   */
  #paint(width, height, draw) {
    if (this.#image?.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.canvas, { width, height });
    }
    draw(new Uint32Array(this.#image.data.buffer).fill(0));
    context2d(this.canvas).putImageData(this.#image, 0, 0);
  }
}

/**
 * A soup's cells are as good as random, so the loop over them has no branch that depends on one.
 * @param {Uint32Array} pixels
 * @param {Grid} grid
 * @param {Grid} last
 * @param {Grid} oldest
 * @param {number} x of the first cell, on a whole word
 * @param {number} y
 * @param {Uint32Array} looks
 */
function paintRow(pixels, grid, last, oldest, x, y, looks) {
  const coloursNow = grid.colours;
  const coloursBefore = last.colours;
  const coloursEarliest = oldest.colours;
  const firstCell = y * grid.width + x;
  let index = y * grid.stride + (x >> 5);
  for (let left = 0; left < pixels.length; left += 32, index++) {
    const now = grid.words[index] | 0;
    const before = last.words[index] | 0;
    const earliest = oldest.words[index] | 0;
    for (let bits = now | before | earliest; bits !== 0; bits &= bits - 1) {
      const bit = lowestBit(bits);
      const cell = firstCell + left + bit;
      const is = (now >>> bit) & 1;
      const was = (before >>> bit) & 1;
      // The colour of its latest life. A dead cell's is 0, and `flag - 1` is a mask that is empty where the flag is set.
      let colour = coloursNow === null ? 0 : coloursNow[cell];
      if (coloursBefore !== null) colour |= coloursBefore[cell] & (is - 1);
      if (coloursEarliest !== null) colour |= coloursEarliest[cell] & ((is | was) - 1);
      pixels[left + bit] = looks[(colour << 3) | (((earliest >>> bit) & 1) << 2) | (was << 1) | is];
    }
  }
}

/**
 * @param {Uint32Array} pixels of the part
 * @param {Grid} grid
 * @param {Rect} part beginning on a whole word
 * @param {Uint32Array} looks by age
 */
function paintDying(pixels, { ages, stride }, part, looks) {
  const digits = new Int32Array(ages.length);
  for (let y = 0; y < part.height; y++) {
    let index = (part.y + y) * stride + (part.x >> 5);
    for (let left = 0; left < part.width; left += 32, index++) {
      let dying = 0;
      for (let digit = 0; digit < digits.length; digit++) {
        digits[digit] = ages[digit].words[index];
        dying |= digits[digit];
      }
      for (; dying !== 0; dying &= dying - 1) {
        const bit = lowestBit(dying);
        let age = 0;
        for (let digit = 0; digit < digits.length; digit++) age |= ((digits[digit] >>> bit) & 1) << digit;
        pixels[y * part.width + left + bit] = looks[age];
      }
    }
  }
}
