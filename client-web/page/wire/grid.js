/** A rectangle of cells, one bit each. */
export class Grid {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    /** Words in a row. */
    this.stride = (width + 31) >>> 5;
    /** Row-major. Cell x is bit x % 32 of word x >> 5, and the bits past the width are zero. */
    this.words = new Uint32Array(this.stride * height);
  }

  /**
   * Cells outside are dead.
   * @param {number} x
   * @param {number} y
   */
  get(x, y) {
    return this.#holds(x, y) && ((this.words[y * this.stride + (x >>> 5)] >>> x) & 1) === 1;
  }

  /**
   * Cells outside are ignored.
   * @param {number} x
   * @param {number} y
   * @param {boolean} alive
   */
  set(x, y, alive) {
    if (!this.#holds(x, y)) return;
    const index = y * this.stride + (x >>> 5);
    this.words[index] = alive ? this.words[index] | (1 << x) : this.words[index] & ~(1 << x);
  }

  population() {
    const { words } = this;
    let count = 0;
    for (let index = 0; index < words.length; index++) count += countBits(words[index]);
    return count;
  }

  clone() {
    const copy = new Grid(this.width, this.height);
    copy.words.set(this.words);
    return copy;
  }

  /**
   * The live cells, in row-major order.
   * @returns {Generator<[number, number]>}
   */
  *cells() {
    const { words, stride } = this;
    for (let index = 0; index < words.length; index++) {
      for (let word = words[index] | 0; word !== 0; word &= word - 1) {
        yield [(index % stride) * 32 + lowestBit(word), Math.floor(index / stride)];
      }
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #holds(x, y) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }
}

/**
 * The position of the lowest set bit of a word that has one.
 * @param {number} word
 */
export function lowestBit(word) {
  return 31 - Math.clz32(word & -word);
}

/** @param {number} word */
function countBits(word) {
  const pairs = (word | 0) - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
