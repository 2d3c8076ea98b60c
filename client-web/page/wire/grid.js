/** A rectangle of cells, one bit each, and their colours: 0 for wild, or 1 to 8. Some may be dying. */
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
    /** @type {Uint8Array | null} A byte for each cell at y * width + x, 0 for the dead. May be null if all are wild. */
    this.colours = null;
    /** @type {Grid[]} For each binary digit of the ages of dying cells, those that have it. An age is a state less 1. */
    this.ages = [];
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
   * Cells that are dead or outside are wild.
   * @param {number} x
   * @param {number} y
   */
  colour(x, y) {
    return this.colours && this.#holds(x, y) ? this.colours[y * this.width + x] : 0;
  }

  /**
   * Cells outside are ignored. One that was dying is so no more.
   * @param {number} x
   * @param {number} y
   * @param {boolean} alive
   * @param {number} [colour] replaces the cell's own
   */
  set(x, y, alive, colour = 0) {
    if (!this.#holds(x, y)) return;
    const index = y * this.stride + (x >>> 5);
    this.words[index] = alive ? this.words[index] | (1 << x) : this.words[index] & ~(1 << x);
    for (const plane of this.ages) plane.set(x, y, false);
    if (alive && colour > 0) this.colours ??= new Uint8Array(this.width * this.height);
    if (this.colours) this.colours[y * this.width + x] = alive ? colour : 0;
  }

  /**
   * 0 for a cell that is dead or outside, 1 for a live one, and more for a dying one.
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  state(x, y) {
    const age = this.ages.reduceRight((sum, plane) => 2 * sum + Number(plane.get(x, y)), 0);
    return age > 0 ? age + 1 : Number(this.get(x, y));
  }

  /**
   * The inverse of `state`.
   * @param {number} x
   * @param {number} y
   * @param {number} state
   * @param {number} [colour] of a live cell
   */
  setState(x, y, state, colour = 0) {
    this.set(x, y, state === 1, colour);
    if (state > 1) this.setDying(x, y, state);
  }

  /**
   * Gives a cell that is not alive a state from 2 up. With 0, a cell is not dying.
   * @param {number} x
   * @param {number} y
   * @param {number} state
   */
  setDying(x, y, state) {
    const age = Math.max(0, state - 1);
    const planes = this.agePlanes(32 - Math.clz32(age));
    for (const [digit, plane] of planes.entries()) plane.set(x, y, ((age >> digit) & 1) === 1);
  }

  /**
   * Its `ages`, with room for at least this many digits.
   * @param {number} digits
   */
  agePlanes(digits) {
    while (this.ages.length < digits) this.ages.push(new Grid(this.width, this.height));
    return this.ages;
  }

  /**
   * The cells that are alive or dying, each with its state, in row-major order.
   * @returns {Generator<[number, number, number]>}
   */
  *states() {
    for (const [x, y] of this.occupied().cells()) yield [x, y, this.state(x, y)];
  }

  /**
   * A grid, not to be changed, whose live cells are those that are alive or dying here.
   * @returns {Grid}
   */
  occupied() {
    if (this.ages.length === 0) return this;
    const occupied = new Grid(this.width, this.height);
    occupied.words = this.words.map((word, index) => this.ages.reduce((any, { words }) => any | words[index], word));
    return occupied;
  }

  population() {
    const { words } = this;
    let count = 0;
    for (let index = 0; index < words.length; index++) count += countBits(words[index]);
    return count;
  }

  /** How many live cells have each colour, wild first. */
  tally() {
    const tally = Array(9).fill(0);
    for (const [x, y] of this.cells()) tally[this.colour(x, y)]++;
    return tally;
  }

  /** @returns {Grid} */
  clone() {
    const copy = new Grid(this.width, this.height);
    copy.words.set(this.words);
    copy.colours = this.colours?.slice() ?? null;
    copy.ages = this.ages.map((plane) => plane.clone());
    return copy;
  }

  /**
   * A copy of a rectangle. Whatever part of it lies outside is dead.
   * @param {{x: number, y: number, width: number, height: number}} part
   * @returns {Grid}
   */
  crop(part) {
    const { x: left, y: top, width, height } = part;
    const copy = new Grid(width, height);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        if (this.get(left + x, top + y)) copy.set(x, y, true, this.colour(left + x, top + y));
      }
    }
    copy.ages = this.ages.map((plane) => plane.crop(part));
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
