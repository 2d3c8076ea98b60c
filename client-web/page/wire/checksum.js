// The numbers with which a binary frame proves that the client has the server's cells and colours.

import { lowestBit } from "./grid.js";

/** @import { Grid } from "./grid.js" */

const WORDS_PER_ROW = 512;

/** @param {Grid} grid */
export function checksum({ words, stride, height }) {
  let sum = 0;
  for (let y = 0, index = 0; y < height; y++) {
    for (let column = 0; column < stride; column++, index++) {
      if (words[index] !== 0) sum = (sum + hash(words[index] | 0, column, y)) | 0;
    }
  }
  return sum >>> 0;
}

/** @param {Grid} grid */
export function dyingChecksum({ ages }) {
  return ages.reduceRight((sum, plane) => (2 * sum + checksum(plane)) >>> 0, 0);
}

/** @param {Grid} grid */
export function colourChecksum({ words, colours, stride, width, height }) {
  if (!colours) return 0;
  let sum = 0;
  for (let y = 0, index = 0; y < height; y++) {
    for (let column = 0; column < stride; column++, index++) {
      const live = words[index] | 0;
      if (live === 0) continue;
      let ones = 0;
      let twos = 0;
      let fours = 0;
      let wild = 0;
      for (let left = live; left !== 0; left &= left - 1) {
        const bit = lowestBit(left);
        // A wild cell gives -1, which has every digit, and is the only one with an eight.
        const digits = colours[y * width + column * 32 + bit] - 1;
        ones |= (digits & 1) << bit;
        twos |= ((digits >> 1) & 1) << bit;
        fours |= ((digits >> 2) & 1) << bit;
        wild |= ((digits >> 3) & 1) << bit;
      }
      const low = hash(ones ^ wild, column, y) + (hash(twos ^ wild, column, y) << 1);
      sum = (sum + low + (hash(fours ^ wild, column, y) << 2) + (hash(live ^ wild, column, y) << 3)) | 0;
    }
  }
  return sum >>> 0;
}

/**
 * @param {number} word
 * @param {number} column
 * @param {number} y
 */
function hash(word, column, y) {
  let mixed = Math.imul(word ^ Math.imul(y * WORDS_PER_ROW + column + 1, 0x9e3779b1), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  // An empty word gives 0, by a mask: which words are empty is too irregular for a branch.
  return (mixed ^ (mixed >>> 13)) & ((word | (0 - word)) >> 31);
}
