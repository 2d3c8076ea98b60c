// Steps the dying cells of a Generations rule, 32 at a time.

import { ageDigits } from "./rule.js";

/**
 * Keeps dying cells from being born, makes each a generation older, and adds those that have just died.
 * @param {import("./grid.js").Grid} grid
 * @param {import("./rule.js").Rule} rule
 * @param {Int32Array} before the live cells a generation ago
 * @param {Int32Array} cells those that the rule's table lets live now
 */
export function fade(grid, rule, before, cells) {
  const oldest = rule.states - 2;
  const planes = grid.agePlanes(ageDigits(rule)).map(({ words }) => new Int32Array(words.buffer));
  for (let index = 0; index < cells.length; index++) {
    let dying = 0;
    let younger = 0;
    for (let digit = 0; digit < planes.length; digit++) {
      dying |= planes[digit][index];
      younger |= planes[digit][index] ^ -((oldest >> digit) & 1);
    }
    cells[index] &= ~dying;
    let carry = dying | (before[index] & ~cells[index]);
    for (let digit = 0; digit < planes.length; digit++) {
      const word = planes[digit][index];
      planes[digit][index] = (word ^ carry) & younger;
      carry &= word;
    }
  }
}
