// Steps colours. Only cells that are born or die are visited, so ash costs little.

import { lowestBit } from "./grid.js";

/** What a byte of `colours` adds to a count of votes, which has four bits for each colour. Its top half is ignored. */
const VOTES = Int32Array.from({ length: 256 }, (_, byte) => (byte & 15 ? 1 << (4 * (byte & 15) - 4) : 0));

/**
 * Gives each newborn the commonest colour around it, and takes the colour from the dead.
 * @param {{width: number, height: number, stride: number}} size
 * @param {Uint8Array} colours
 * @param {Int32Array} before the live cells a generation ago
 * @param {Int32Array} after the live cells now
 * @param {boolean} wrapX
 * @param {boolean} wrapY
 */
export function inherit({ width, height, stride }, colours, before, after, wrapX, wrapY) {
  // A newborn's colour waits in the top half of its byte, where it has no vote, until all have been chosen.
  for (let y = 0, index = 0; y < height; y++) {
    const innerRow = y > 0 && y < height - 1;
    for (let column = 0; column < stride; column++, index++) {
      for (let born = after[index] & ~before[index]; born !== 0; born &= born - 1) {
        const x = column * 32 + lowestBit(born);
        const at = y * width + x;
        const inner = innerRow && x > 0 && x < width - 1;
        const votes = inner ? votesAround(colours, at, width) : votesAtRim(colours, x, y, width, height, wrapX, wrapY);
        colours[at] = winner(votes) << 4;
      }
    }
  }
  for (let y = 0, index = 0; y < height; y++) {
    for (let column = 0; column < stride; column++, index++) {
      for (let flips = after[index] ^ before[index]; flips !== 0; flips &= flips - 1) {
        colours[y * width + column * 32 + lowestBit(flips)] >>= 4;
      }
    }
  }
}

/**
 * @param {Uint8Array} colours
 * @param {number} at a cell that is not on the rim
 * @param {number} width
 */
function votesAround(colours, at, width) {
  const up = at - width;
  const down = at + width;
  const above = VOTES[colours[up - 1]] + VOTES[colours[up]] + VOTES[colours[up + 1]];
  const below = VOTES[colours[down - 1]] + VOTES[colours[down]] + VOTES[colours[down + 1]];
  return (above + VOTES[colours[at - 1]] + VOTES[colours[at + 1]] + below) | 0;
}

/**
 * The newborn itself is counted too, but has no vote.
 * @param {Uint8Array} colours
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 * @param {boolean} wrapX
 * @param {boolean} wrapY
 */
function votesAtRim(colours, x, y, width, height, wrapX, wrapY) {
  let votes = 0;
  for (let row = y - 1; row <= y + 1; row++) {
    for (let column = x - 1; column <= x + 1; column++) {
      if ((wrapX || (column >= 0 && column < width)) && (wrapY || (row >= 0 && row < height))) {
        votes = (votes + VOTES[colours[((row + height) % height) * width + ((column + width) % width)]]) | 0;
      }
    }
  }
  return votes;
}

/**
 * The colour with the most votes, or 0 for a tie or no votes.
 * @param {number} votes
 */
function winner(votes) {
  let best = 0;
  let most = 0;
  for (let left = votes; left !== 0; ) {
    const shift = lowestBit(left) & ~3;
    const count = (left >>> shift) & 15;
    if (count >= most) best = count > most ? (shift >> 2) + 1 : 0;
    most = Math.max(most, count);
    left ^= count << shift;
  }
  return best;
}
