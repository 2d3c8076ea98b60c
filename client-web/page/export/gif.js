/** Writes looping GIF89a files with up to sixteen colours. */

const PIXEL_BITS = 4;
const COLOURS = 1 << PIXEL_BITS;
const CLEAR_CODE = COLOURS;
const END_CODE = COLOURS + 1;
const MAX_CODES = 4096;
const MAX_BLOCK = 255;
const TRAILER = 0x3b;

/** @param {string} text */
const ascii = (text) => [...text].map((letter) => letter.charCodeAt(0));
/** @param {number} value */
const uint16 = (value) => [value & 0xff, value >> 8];

export class GifWriter {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #parts = [];
  #size;

  /**
   * @param {number} width
   * @param {number} height
   * @param {number[][]} palette colours as red, green and blue
   */
  constructor(width, height, palette) {
    this.#size = [...uint16(width), ...uint16(height)];
    const hasPalette = 0xf0 | (PIXEL_BITS - 1);
    const loopForEver = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, ...uint16(0), 0];
    const table = Array.from({ length: COLOURS }, (_, index) => palette[index] ?? [0, 0, 0]).flat();
    this.#parts.push(Uint8Array.of(...ascii("GIF89a"), ...this.#size, hasPalette, 0, 0, ...table, ...loopForEver));
  }

  /**
   * @param {Uint8Array} pixels palette indices, row by row
   * @param {number} delayMs how long the frame stays up
   */
  addFrame(pixels, delayMs) {
    // Browsers play anything shorter than two hundredths of a second at a tenth.
    const hundredths = Math.min(0xffff, Math.max(2, Math.round(delayMs / 10)));
    const timing = [0x21, 0xf9, 4, 0x04, ...uint16(hundredths), 0, 0];
    const place = [0x2c, ...uint16(0), ...uint16(0), ...this.#size, 0];
    this.#parts.push(Uint8Array.of(...timing, ...place, PIXEL_BITS), inBlocks(compress(pixels)));
  }

  finish() {
    return new Blob([...this.#parts, Uint8Array.of(TRAILER)], { type: "image/gif" });
  }
}

/**
 * GIF's variable-width LZW.
 * @param {Uint8Array} pixels
 */
function compress(pixels) {
  /** @type {number[]} */
  const bytes = [];
  // The code of each known string followed by each colour, or 0 where that is not known yet.
  const longer = new Uint16Array(MAX_CODES * COLOURS);
  let nextCode = END_CODE + 1;
  let pending = 0;
  let pendingBits = 0;

  /** @param {number} code */
  function emit(code) {
    pending |= code << pendingBits;
    pendingBits += 32 - Math.clz32(nextCode - 1);
    for (; pendingBits >= 8; pendingBits -= 8, pending >>= 8) bytes.push(pending & 0xff);
  }

  emit(CLEAR_CODE);
  let code = pixels[0];
  for (let at = 1; at < pixels.length; at++) {
    const slot = code * COLOURS + pixels[at];
    if (longer[slot]) {
      code = longer[slot];
      continue;
    }
    emit(code);
    code = pixels[at];
    if (nextCode < MAX_CODES) {
      longer[slot] = nextCode++;
    } else {
      emit(CLEAR_CODE);
      longer.fill(0);
      nextCode = END_CODE + 1;
    }
  }
  emit(code);
  // A decoder learns a string from the last code too, which may widen the one that follows.
  nextCode = Math.min(MAX_CODES, nextCode + 1);
  emit(END_CODE);
  if (pendingBits > 0) bytes.push(pending);
  return bytes;
}

/**
 * Cuts data into blocks that each begin with their length, the last being empty.
 * @param {number[]} bytes
 */
function inBlocks(bytes) {
  const blocks = new Uint8Array(bytes.length + Math.ceil(bytes.length / MAX_BLOCK) + 1);
  for (let from = 0, to = 0; from < bytes.length; from += MAX_BLOCK, to += MAX_BLOCK + 1) {
    const block = bytes.slice(from, from + MAX_BLOCK);
    blocks[to] = block.length;
    blocks.set(block, to + 1);
  }
  return blocks;
}
