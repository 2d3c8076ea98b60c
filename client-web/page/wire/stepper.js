// Steps 32 cells at a time: neighbour counts are added bit by bit across whole words.

import { fade } from "./fade.js";
import { inherit } from "./inherit.js";
import { lookUp } from "./lookup.js";
import { ALL_EIGHT, parseRule } from "./rule.js";

/** @import { Grid } from "./grid.js" */
/** @import { Rule } from "./rule.js" */

/**
 * For each cell of a row, the live cells among it and the two beside it: a word of ones, then a word of twos.
 * @typedef {Int32Array} Sums
 */

const LIFE = parseRule("B3/S23");

/**
 * Advances a grid, its colours and its dying cells in place. Where it does not wrap, the cells outside are dead.
 * @param {Grid} grid
 * @param {Rule} rule
 * @param {{wrapX?: boolean, wrapY?: boolean}} wrap
 * @param {number} [generations]
 */
export function step(grid, rule, { wrapX = false, wrapY = false }, generations = 1) {
  if (grid.words.length === 0) return;
  // Signed words stay small integers to the compiler.
  const cells = new Int32Array(grid.words.buffer, grid.words.byteOffset, grid.words.length);
  const onlyCounts = rule.totalistic && rule.neighbours === ALL_EIGHT;
  const before = grid.colours || rule.states > 2 || !onlyCounts ? new Int32Array(cells.length) : null;
  for (let generation = 0; generation < generations; generation++) {
    before?.set(cells);
    if (before && !onlyCounts) lookUp(grid, rule.table, before, cells, wrapX, wrapY);
    else countUp(grid, rule, cells, wrapX, wrapY);
    if (before && rule.states > 2) fade(grid, rule, before, cells);
    if (before && grid.colours) inherit(grid, grid.colours, before, cells, wrapX, wrapY);
  }
}

/**
 * Steps a rule that counts all eight neighbours.
 * @param {Grid} size
 * @param {Rule} rule
 * @param {Int32Array} cells
 * @param {boolean} wrapX
 * @param {boolean} wrapY
 */
function countUp({ width, height, stride }, rule, cells, wrapX, wrapY) {
  const outcomes = rule.birth === LIFE.birth && rule.survival === LIFE.survival ? null : outcomesOf(rule);
  let [above, here, below, past] = Array.from({ length: 4 }, () => new Int32Array(2 * stride));
  sumRow(here, cells, 0, width, wrapX);
  if (wrapY) {
    sumRow(above, cells, (height - 1) * stride, width, wrapX);
    past.set(here);
  }
  for (let start = 0; start < cells.length; start += stride) {
    if (start + stride < cells.length) sumRow(below, cells, start + stride, width, wrapX);
    else below.set(past);
    if (outcomes) ruleRow(cells, start, above, here, below, outcomes);
    else lifeRow(cells, start, above, here, below);
    cells[start + stride - 1] &= -1 >>> -width;
    const spare = above;
    above = here;
    here = below;
    below = spare;
  }
}

/**
 * @param {Sums} sums
 * @param {Int32Array} cells
 * @param {number} start the row's first word
 * @param {number} width
 * @param {boolean} wrap
 */
function sumRow(sums, cells, start, width, wrap) {
  const last = (width - 1) >>> 5;
  let word = cells[start];
  const rightEnd = wrap ? (word & 1) << (width - 1) : 0;
  let fromLeft = wrap ? (cells[start + last] >>> (width - 1)) & 1 : 0;
  for (let column = 0; column <= last; column++) {
    const next = column < last ? cells[start + column + 1] : 0;
    const left = (word << 1) | fromLeft;
    const right = (word >>> 1) | (column < last ? next << 31 : rightEnd);
    sums[2 * column] = left ^ word ^ right;
    sums[2 * column + 1] = (left & right) | ((left ^ right) & word);
    fromLeft = word >>> 31;
    word = next;
  }
}

/**
 * In Life a cell lives if its 3×3 block holds three, or if it is alive and the block holds four.
 * @param {Int32Array} cells
 * @param {number} start
 * @param {Sums} above
 * @param {Sums} here
 * @param {Sums} below
 */
function lifeRow(cells, start, above, here, below) {
  for (let at = 0, index = start; at < here.length; at += 2, index++) {
    const outer = above[at] ^ below[at];
    const ones = outer ^ here[at];
    const carry = (above[at] & below[at]) | (outer & here[at]);
    const outerTwos = above[at + 1] ^ below[at + 1];
    const twos = outerTwos ^ here[at + 1] ^ carry;
    const fours = (above[at + 1] & below[at + 1]) ^ (outerTwos & here[at + 1]) ^ ((outerTwos ^ here[at + 1]) & carry);
    cells[index] = (ones & twos & ~fours) | (cells[index] & fours & ~(ones | twos));
  }
}

/**
 * @param {Int32Array} cells
 * @param {number} start
 * @param {Sums} above
 * @param {Sums} here
 * @param {Sums} below
 * @param {Int32Array} outcomes
 */
function ruleRow(cells, start, above, here, below, outcomes) {
  for (let at = 0, index = start; at < here.length; at += 2, index++) {
    const ones = above[at] ^ here[at] ^ below[at];
    const carry = majority(above[at], here[at], below[at]);
    const pairs = above[at + 1] ^ here[at + 1] ^ below[at + 1];
    const quads = majority(above[at + 1], here[at + 1], below[at + 1]);
    const [twos, fours, eights] = [pairs ^ carry, quads ^ (pairs & carry), quads & pairs & carry];
    const alive = cells[index];
    let next = 0;
    for (let term = 0; term < outcomes.length; term += 6) {
      const low = (ones ^ outcomes[term]) | (twos ^ outcomes[term + 1]);
      const high = (fours ^ outcomes[term + 2]) | (eights ^ outcomes[term + 3]);
      next |= ~(low | high) & ((~alive & outcomes[term + 4]) | (alive & outcomes[term + 5]));
    }
    cells[index] = next;
  }
}

/**
 * @param {number} a
 * @param {number} b
 * @param {number} c
 */
function majority(a, b, c) {
  return (a & b) | ((a ^ b) & c);
}

/**
 * For each total of a 3×3 block that can leave its centre alive, six words of all ones or all zeros: the total's four
 * bits, whether a dead centre is born, and whether a live one survives.
 * @param {Rule} rule
 */
function outcomesOf({ birth, survival }) {
  const words = [];
  for (let total = 1; total <= 9; total++) {
    const [born, survives] = [birth >> total, survival >> (total - 1)];
    if ((born | survives) & 1) words.push(total, total >> 1, total >> 2, total >> 3, born, survives);
  }
  return Int32Array.from(words, (word) => -(word & 1));
}
