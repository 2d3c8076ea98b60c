/** The recent generations, each as a list of its live cells. */

/** @import { Grid } from "../wire/grid.js" */

/**
 * @typedef {object} Layer
 * @property {number} generation
 * @property {Uint8Array} cells `CELL_BYTES` a live cell: x, y, for how many layers it has lived, and its colour
 * @property {boolean} coloured whether any of them has one
 */

export const CELL_BYTES = 4;
export const MAX_LAYERS = 100;
/** Coordinates are bytes; anything beyond is left out. */
export const MAX_SIDE = 256;
/** About as many cubes as a phone can turn smoothly. */
const MAX_CELLS_SHOWN = 400_000;

export class Layers {
  width = 0;
  height = 0;
  /** @type {Layer[]} newest first */
  #layers = [];
  /** For each place, how long its cell has lived: in the newest layer, and in the one below. */
  #ages = new Uint8Array();
  #agesBelow = new Uint8Array();

  /**
   * Puts a generation on top. One that is there already was edited and is replaced; an earlier one, or a grid of
   * another size, starts a new stack.
   * @param {Grid} grid
   * @param {number} generation
   */
  push(grid, generation) {
    const width = Math.min(grid.width, MAX_SIDE);
    const height = Math.min(grid.height, MAX_SIDE);
    const newest = this.#layers[0]?.generation ?? Infinity;
    if (generation < newest || width !== this.width || height !== this.height) {
      this.clear();
      Object.assign(this, { width, height });
      this.#agesBelow = new Uint8Array(width * height);
    } else if (generation === newest) {
      this.#layers.shift();
    } else {
      this.#agesBelow = this.#ages;
    }

    this.#ages = new Uint8Array(width * height);
    const cells = [];
    let coloured = false;
    for (const [x, y] of grid.cells()) {
      if (x >= width || y >= height) continue;
      const age = Math.min(255, this.#agesBelow[y * width + x] + 1);
      this.#ages[y * width + x] = age;
      const colour = grid.colour(x, y);
      coloured ||= colour !== 0;
      cells.push(x, y, age, colour);
    }
    this.#layers.unshift({ generation, coloured, cells: Uint8Array.from(cells) });
    this.#layers.splice(MAX_LAYERS);
  }

  clear() {
    this.#layers = [];
  }

  /** A copy to look at, which later pushes leave alone. */
  frozen() {
    const copy = Object.assign(new Layers(), { width: this.width, height: this.height });
    copy.#layers = [...this.#layers];
    return copy;
  }

  /**
   * The top of the stack, newest first; fewer than asked for where they are crowded.
   * @param {number} depth
   */
  newest(depth) {
    let cells = 0;
    return this.#layers.slice(0, depth).filter((layer) => {
      cells += layer.cells.length / CELL_BYTES;
      return cells <= MAX_CELLS_SHOWN;
    });
  }
}
