// Steps 32 cells at a time: neighbour counts are added bit by bit across whole words.

import { inherit } from "./inherit.js";

/** @import { Grid } from "./grid.js" */

/**
 * Bit n of each mask stands for n live neighbours.
 * @typedef {{birth: number, survival: number}} Rule
 */

/**
 * For each cell of a row, the live cells among it and the two beside it: a word of ones, then a word of twos.
 * @typedef {Int32Array} Sums
 */

/**
 * Reads a rule as the server spells it.
 * @param {string} text such as "B3/S23"
 * @returns {Rule}
 */
export function parseRule(text) {
  const match = /^B([1-8]*)\/S([0-8]*)$/i.exec(text.trim());
  if (!match) throw new RangeError(`expected a rule such as B3/S23, without B0: ${text}`);
  const mask = (/** @type {string} */ digits) => [...digits].reduce((bits, digit) => bits | (1 << Number(digit)), 0);
  return { birth: mask(match[1]), survival: mask(match[2]) };
}

/**
 * The inverse of `parseRule`.
 * @param {Rule} rule
 */
export function formatRule({ birth, survival }) {
  const digits = (/** @type {number} */ mask) => [..."012345678"].filter((_, n) => (mask >> n) & 1).join("");
  return `B${digits(birth)}/S${digits(survival)}`;
}

const LIFE = parseRule("B3/S23");

/**
 * Advances a grid and its colours in place. Where it does not wrap, the cells outside are dead.
 * @param {Grid} grid
 * @param {Rule} rule
 * @param {{wrapX?: boolean, wrapY?: boolean}} wrap
 * @param {number} [generations]
 */
export function step(grid, rule, { wrapX = false, wrapY = false }, generations = 1) {
  const { width, height, stride, colours } = grid;
  if (grid.words.length === 0) return;
  // Signed words stay small integers to the compiler.
  const cells = new Int32Array(grid.words.buffer, grid.words.byteOffset, grid.words.length);
  const isLife = rule.birth === LIFE.birth && rule.survival === LIFE.survival;
  const outcomes = outcomesOf(rule);
  let [above, here, below, past] = Array.from({ length: 4 }, () => new Int32Array(2 * stride));
  const before = colours && new Int32Array(cells.length);

  for (let generation = 0; generation < generations; generation++) {
    before?.set(cells);
    sumRow(here, cells, 0, width, wrapX);
    if (wrapY) {
      sumRow(above, cells, (height - 1) * stride, width, wrapX);
      past.set(here);
    } else {
      above.fill(0);
    }
    for (let start = 0; start < cells.length; start += stride) {
      if (start + stride < cells.length) sumRow(below, cells, start + stride, width, wrapX);
      else below.set(past);
      if (isLife) lifeRow(cells, start, above, here, below);
      else ruleRow(cells, start, above, here, below, outcomes);
      cells[start + stride - 1] &= -1 >>> -width;
      const spare = above;
      above = here;
      here = below;
      below = spare;
    }
    if (colours && before) inherit(grid, colours, before, cells, wrapX, wrapY);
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
