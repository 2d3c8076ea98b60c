// Steps a rule in which it matters how the neighbours lie, by looking each cell up. Empty stretches are passed over.

/**
 * Writes the next generation of `before` into `cells`.
 * @param {{width: number, height: number, stride: number}} size
 * @param {Uint8Array} table
 * @param {Int32Array} before
 * @param {Int32Array} cells
 * @param {boolean} wrapX
 * @param {boolean} wrapY
 */
export function lookUp({ width, height, stride }, table, before, cells, wrapX, wrapY) {
  let [above, here, below] = Array.from({ length: 3 }, () => new Int32Array(stride + 2));
  /** @type {(row: Int32Array, y: number) => void} */
  const load = (row, y) => {
    row.fill(0);
    if (wrapY || (y >= 0 && y < height)) padRow(row, before, ((y + height) % height) * stride, width, wrapX);
  };
  load(here, -1);
  load(below, 0);
  for (let y = 0; y < height; y++) {
    [above, here, below] = [here, below, above];
    load(below, y + 1);
    for (let column = 0; column < stride; column++) {
      cells[y * stride + column] = nextWord(table, above, here, below, column + 1);
    }
    cells[(y + 1) * stride - 1] &= -1 >>> -width;
  }
}

/**
 * Copies a row between two more words, and puts the cells that it wraps round to just outside its ends.
 * @param {Int32Array} row
 * @param {Int32Array} cells
 * @param {number} start
 * @param {number} width
 * @param {boolean} wrap
 */
function padRow(row, cells, start, width, wrap) {
  const stride = row.length - 2;
  for (let column = 0; column < stride; column++) row[column + 1] = cells[start + column];
  if (!wrap) return;
  row[0] = (row[stride] >>> (width - 1)) << 31;
  row[1 + (width >>> 5)] |= (row[1] & 1) << width;
}

/**
 * @param {Uint8Array} table
 * @param {Int32Array} above
 * @param {Int32Array} here
 * @param {Int32Array} below
 * @param {number} at
 */
function nextWord(table, above, here, below, at) {
  // For each cell, the cell to its east and those above and below that.
  const top = (above[at] >>> 1) | (above[at + 1] << 31);
  const middle = (here[at] >>> 1) | (here[at + 1] << 31);
  const bottom = (below[at] >>> 1) | (below[at + 1] << 31);
  const west = ((above[at - 1] >>> 31) << 6) | ((here[at - 1] >>> 31) << 3) | (below[at - 1] >>> 31);
  let block = (west << 1) | ((above[at] & 1) << 6) | ((here[at] & 1) << 3) | (below[at] & 1);
  if ((block | top | middle | bottom) === 0) return 0;
  let next = 0;
  for (let bit = 0; bit < 32; bit++) {
    const east = (((top >>> bit) & 1) << 6) | (((middle >>> bit) & 1) << 3) | ((bottom >>> bit) & 1);
    block = ((block << 1) & 0o666) | east;
    next |= table[block] << bit;
  }
  return next;
}
