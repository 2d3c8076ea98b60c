// Reads binary frames, as docs/frames.md specifies them.

import { checksum, colourChecksum, dyingChecksum } from "./checksum.js";
import { Grid, lowestBit } from "./grid.js";
import { ageDigits, formatRule, lifeLikeRule, parseRule, ruleOfBytes } from "./rule.js";
import { step } from "./stepper.js";

/** @typedef {{x: number, y: number, width: number, height: number}} View */
/** @typedef {{width: number, height: number, edge: string, rule: string}} Shape */
/** @typedef {{frame: number, seq: number, generation: number, population: number}} Stamp */
/**
 * `canStep` is false where the edge or rule is from a later release, and `shape` has a stand-in for it.
 * @typedef {Stamp & {view: View, shape: Shape, grid: Grid, canStep?: boolean}} Picture
 */

/** The kinds of frame: the one that leaves every cell wild, and the one with colours. */
export const SNAPSHOTS = [1, 3];
export const DELTAS = [2, 4];

const GAPS = 0;
const MASKS = 1;
const RUNS = 0;
/** In place of the mask of births, it says that a number of states and a table follow. */
const TABLE = 1;
const EDGES = ["torus", "dead", "plane"];
const MAX_SIDE = 16384;
const MAX_VIEW_CELLS = 2 ** 25;
const MAX_STEPS = 256;
const MAX_WORK = 2 ** 26;

/** A frame is damaged, or does not lead to the server's cells. */
export class FrameError extends Error {}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Picture}
 * @throws {FrameError}
 */
export function decodeSnapshot(buffer) {
  const reader = new Reader(buffer);
  const { stamp, sum, coloured } = readHeader(reader, SNAPSHOTS);
  const [width, height, edge] = reader.varints(3);
  const rule = readRule(reader);
  const shape = { width, height, edge: EDGES[edge] ?? "dead", rule: rule ? formatRule(rule) : "B3/S23" };
  const view = { x: reader.varint(), y: reader.varint(), width: reader.varint(), height: reader.varint() };
  const grid = gridFor(view, shape);
  flipCells(reader, grid);
  if (rule) flipAges(reader, grid, rule);
  const colourSum = coloured ? reader.checksum() : 0;
  if (coloured) readColours(reader, grid, grid.words);
  verify(reader, grid, sum, colourSum);
  return { ...stamp, view, shape, grid, canStep: rule !== null && edge < EDGES.length };
}

/**
 * Changes the picture's grid in place, and returns the delta's stamp.
 * @param {ArrayBuffer} buffer
 * @param {Picture} picture
 * @returns {Stamp}
 * @throws {FrameError}
 */
export function applyDelta(buffer, { frame, shape, grid, canStep }) {
  const reader = new Reader(buffer);
  const { stamp, sum, coloured } = readHeader(reader, DELTAS);
  demand(stamp.frame === frame + 1, "a frame is missing");
  const steps = reader.varint();
  demand(steps <= MAX_STEPS && steps * grid.width * grid.height <= MAX_WORK, "too many steps");
  demand(steps === 0 || canStep === true, "steps under an unknown edge or rule");
  if (!coloured) grid.colours = null;
  const wraps = shape.edge === "torus" && grid.width === shape.width && grid.height === shape.height;
  const rule = parseRule(shape.rule);
  if (steps > 0) step(grid, rule, { wrapX: wraps, wrapY: wraps }, steps);
  const guess = coloured ? grid.words.slice() : null;
  flipCells(reader, grid);
  flipAges(reader, grid, rule);
  const colourSum = coloured ? reader.checksum() : 0;
  if (guess) mendColours(reader, grid, guess);
  verify(reader, grid, sum, colourSum);
  return stamp;
}

/**
 * An empty grid for a view, unless no server would send that view.
 * @param {View} view
 * @param {Shape} shape
 */
export function gridFor({ x, y, width, height }, shape) {
  const inside = x + width <= shape.width && y + height <= shape.height;
  const small = Math.max(width, height) <= MAX_SIDE && width * height <= MAX_VIEW_CELLS;
  demand(width > 0 && height > 0 && inside && small, "an impossible view");
  return new Grid(width, height);
}

/**
 * @param {boolean} holds
 * @param {string} fault
 */
export function demand(holds, fault) {
  if (!holds) throw new FrameError(fault);
}

/**
 * @param {Reader} reader
 * @param {number[]} kinds
 */
function readHeader(reader, kinds) {
  const kind = reader.byte();
  demand(kinds.includes(kind), "another kind of frame");
  const sum = reader.checksum();
  const [frame, seq, generation, population] = reader.varints(4);
  return { sum, stamp: { frame, seq, generation, population }, coloured: kind === kinds[1] };
}

/**
 * Null for a rule from a later release.
 * @param {Reader} reader
 */
function readRule(reader) {
  const [first, second] = reader.varints(2);
  const table = first === TABLE && Array.from({ length: 64 }, () => reader.byte());
  try {
    return table ? ruleOfBytes(table, second) : lifeLikeRule(first, second);
  } catch {
    return null;
  }
}

/**
 * Reads a frame's part for the dying cells, which a rule with two states does not have.
 * @param {Reader} reader
 * @param {Grid} grid
 * @param {import("./rule.js").Rule} rule
 */
function flipAges(reader, grid, rule) {
  if (rule.states === 2) return;
  const sum = reader.checksum();
  for (const plane of grid.agePlanes(ageDigits(rule))) flipCells(reader, plane);
  const noneLives = grid.ages.every(({ words }) => words.every((word, index) => (word & grid.words[index]) === 0));
  demand(noneLives && dyingChecksum(grid) === sum, "the dying cells differ from the server's");
}

/**
 * @param {Reader} reader
 * @param {Grid} grid
 * @param {number} sum
 * @param {number} colourSum
 */
function verify(reader, grid, sum, colourSum) {
  demand(reader.done(), "bytes follow its end");
  demand(checksum(grid) === sum && colourChecksum(grid) === colourSum, "the cells differ from the server's");
}

/**
 * Reads which cells change colour though they did not flip, and then the colours of both kinds.
 * @param {Reader} reader
 * @param {Grid} grid
 * @param {Uint32Array} guess its words before the flips
 */
function mendColours(reader, grid, guess) {
  const mended = new Grid(grid.width, grid.height);
  flipCells(reader, mended);
  for (let index = 0; index < guess.length; index++) mended.words[index] |= guess[index] ^ grid.words[index];
  readColours(reader, grid, mended.words);
}

/**
 * Gives those of some cells that are alive the colours with which a frame ends, and makes the others wild.
 * @param {Reader} reader
 * @param {Grid} grid
 * @param {Uint32Array} cells
 */
function readColours(reader, grid, cells) {
  const { words, stride, width, height } = grid;
  grid.colours ??= new Uint8Array(width * height);
  const allWild = reader.done();
  demand(allWild || reader.byte() === RUNS, "an unknown coding of colours");
  let colour = 0;
  let runLength = allWild ? Infinity : 0;
  for (let y = 0, index = 0; y < height; y++) {
    for (let column = 0; column < stride; column++, index++) {
      for (let left = cells[index] | 0; left !== 0; left &= left - 1) {
        const bit = lowestBit(left);
        const alive = (words[index] >>> bit) & 1;
        if (alive && runLength === 0) {
          const run = reader.varint();
          colour = run & 15;
          runLength = Math.floor(run / 16) + 1;
          demand(colour <= 8, "an unknown colour");
        }
        grid.colours[y * width + column * 32 + bit] = alive * colour;
        runLength -= alive;
      }
    }
  }
  demand(allWild || runLength === 0, "the colours are for another number of cells");
}

/**
 * Reads a set of cells, and flips them.
 * @param {Reader} reader
 * @param {Grid} grid
 */
function flipCells(reader, grid) {
  const coding = reader.byte();
  demand(coding === GAPS || coding === MASKS, "an unknown coding of cells");
  (coding === GAPS ? flipGaps : flipMasks)(reader, grid);
}

/**
 * @param {Reader} reader
 * @param {Grid} grid
 */
function flipGaps(reader, { words, stride, width, height }) {
  for (let count = reader.varint(), index = -1; count > 0; count--) {
    index += reader.varint() + 1;
    demand(index < width * height, "a cell lies outside");
    const x = index % width;
    words[((index - x) / width) * stride + (x >>> 5)] ^= 1 << x;
  }
}

/**
 * @param {Reader} reader
 * @param {Grid} grid
 */
function flipMasks(reader, { words, stride, width, height }) {
  const columns = Math.ceil(width / 64);
  const strips = columns * Math.ceil(height / 8);
  for (let first = 0; first < strips; first += 8) {
    for (let group = reader.byte(); group !== 0; group &= group - 1) {
      const strip = first + lowestBit(group);
      const [left, top] = [(strip % columns) * 64, Math.floor(strip / columns) * 8];
      for (let blocks = reader.byte(); blocks !== 0; blocks &= blocks - 1) {
        const x = left + lowestBit(blocks) * 8;
        for (let rows = reader.byte(); rows !== 0; rows &= rows - 1) {
          const y = top + lowestBit(rows);
          const cells = reader.byte();
          demand(y < height && x + 32 - Math.clz32(cells) <= width, "a cell lies outside");
          words[y * stride + (x >>> 5)] ^= cells << x;
        }
      }
    }
  }
}

class Reader {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.bytes = new Uint8Array(buffer);
    this.at = 0;
  }

  byte() {
    demand(this.at < this.bytes.length, "it ends too soon");
    return this.bytes[this.at++];
  }

  done() {
    return this.at === this.bytes.length;
  }

  checksum() {
    return (this.byte() | (this.byte() << 8) | (this.byte() << 16) | (this.byte() << 24)) >>> 0;
  }

  varint() {
    let number = 0;
    for (let weight = 1; weight < 2 ** 56; weight *= 128) {
      const byte = this.byte();
      number += (byte & 0x7f) * weight;
      if (byte < 0x80) return number;
    }
    throw new FrameError("a number is too large");
  }

  /** @param {number} count */
  varints(count) {
    return Array.from({ length: count }, () => this.varint());
  }
}
