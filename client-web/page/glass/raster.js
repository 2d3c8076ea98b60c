/** Cells to pixels, one for each cell or block of cells. Only live bits are visited, so ash costs little. */

import { context2d } from "../base/dom.js";
import { lowestBit } from "../wire/grid.js";
import { densityPixels, pixel, shownColours } from "./palette.js";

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
   */
  paintCells(grid, [last, oldest], part, looks) {
    const { words, stride, width } = grid;
    const isWild = !grid.colours && !last.colours && !oldest.colours;
    this.#paint(part.width, part.height, (pixels) => {
      for (let y = 0; y < part.height; y++) {
        let index = (part.y + y) * stride + (part.x >> 5);
        let cell = (part.y + y) * width + part.x;
        for (let at = y * part.width, end = at + part.width; at < end; at += 32, cell += 32, index++) {
          const now = words[index] | 0;
          const before = last.words[index] | 0;
          const earliest = oldest.words[index] | 0;
          for (let bits = now | before | earliest; bits !== 0; bits &= bits - 1) {
            const bit = lowestBit(bits);
            const past = ((now >>> bit) & 1) | (((before >>> bit) & 1) << 1) | (((earliest >>> bit) & 1) << 2);
            const colours = isWild ? null : (past & 1 ? grid : past & 2 ? last : oldest).colours;
            pixels[at + bit] = looks[colours ? colours[cell + bit] * 8 + past : past];
          }
        }
      }
    });
  }

  /**
   * One pixel for each square block of `2 ** shift` cells a side, as solid as the block is full, and in the colour of
   * its last coloured cell.
   * @param {Grid} grid
   * @param {Rect} part of the grid, beginning on a whole word, and ending on one or at the grid's edge
   * @param {number} shift
   * @param {string[]} inks by colour, or one for all
   */
  paintDensity({ words, stride, width, colours }, part, shift, inks) {
    const columns = Math.ceil(part.width / 2 ** shift);
    const rows = Math.ceil(part.height / 2 ** shift);
    const opacities = densityPixels(4 ** shift);
    const hues = Uint32Array.from(inks, (ink) => pixel(ink, 0));
    const shown = shownColours(inks);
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
            pixels[at] = (colour ? (pixels[at] & COUNT_MASK) | (colour << COUNT_BITS) : pixels[at]) + 1;
          }
        }
      }
      for (let at = 0; at < pixels.length; at++) {
        const block = pixels[at];
        if (block !== 0) pixels[at] = hues[block >>> COUNT_BITS] | opacities[block & COUNT_MASK];
      }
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
   * @param {import("./coverage.js").Overview} overview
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
