/**
 * Notices when a large area of the glass would flash more than three times a second. Probes are spread over the glass,
 * and one flickers when its cell flips or changes colour again sooner than that allows.
 */

/** @import { Camera } from "./camera.js" */
/** @import { Picture } from "./scene.js" */

/** In CSS pixels. */
const PROBE_PITCH = 8;
/** Probes along a tile. Two tiles by two make about the area that WCAG 2.3.1 judges. */
const TILE = 16;
const QUICK_MS = 190;
const HOLD_MS = 700;
/**
 * WCAG draws the line at a quarter of that area, and exempts fine patterns. Coarse cells get a wide margin. So do quick
 * pictures, each of which shows only a few of the probes that are flickering.
 */
const SHARE = { strict: 0.09, usual: 0.2 };
/** In CSS pixels. */
const FINE_CELL = 3.5;
const COARSE_CELL = 12;
const QUICK_PICTURES_MS = 70;

export class FlashGuard {
  #states = new Uint8Array(0);
  #flippedAt = new Float64Array(0);
  #until = -Infinity;
  #moved = true;
  #observedAt = -Infinity;

  /** After a move, each probe lies over another cell. */
  cameraMoved() {
    this.#moved = true;
  }

  /** @param {number} now */
  isAlarmed(now) {
    return now < this.#until;
  }

  /**
   * @param {Picture} picture one that would be shown now
   * @param {Camera} camera
   * @param {number} now
   */
  observe({ view, grid }, camera, now) {
    const pitch = PROBE_PITCH * camera.ratio;
    const columns = Math.ceil(camera.width / pitch);
    const rows = Math.ceil(camera.height / pitch);
    if (this.#states.length !== columns * rows) {
      this.#states = new Uint8Array(columns * rows);
      this.#flippedAt = new Float64Array(columns * rows).fill(-Infinity);
    }
    // A spare column and row of tiles let every 2×2 sum be taken without a bounds check.
    const across = Math.ceil(columns / TILE) + 1;
    const flickering = new Uint16Array(across * (Math.ceil(rows / TILE) + 1));
    const { origin, scale } = camera;
    for (let row = 0, probe = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, probe++) {
        // Probes on a regular lattice could miss a regular pattern altogether.
        const scatter = Math.imul(probe, 0x9e3779b1);
        const x = Math.floor(((column + (scatter >>> 24) / 256) * pitch - origin.x) / scale) - view.x;
        const y = Math.floor(((row + ((scatter >>> 16) & 255) / 256) * pitch - origin.y) / scale) - view.y;
        const state = grid.get(x, y) ? 1 + grid.colour(x, y) : 0;
        if (state === this.#states[probe]) continue;
        this.#states[probe] = state;
        if (this.#moved) continue;
        if (now - this.#flippedAt[probe] < QUICK_MS)
          flickering[Math.floor(row / TILE) * across + Math.floor(column / TILE)]++;
        this.#flippedAt[probe] = now;
      }
    }
    if (this.#moved && this.isAlarmed(now)) this.#until = now + HOLD_MS;
    this.#moved = false;
    const isStrict = camera.cellSize >= (now - this.#observedAt < QUICK_PICTURES_MS ? FINE_CELL : COARSE_CELL);
    this.#observedAt = now;
    const limit = 4 * TILE * TILE * (isStrict ? SHARE.strict : SHARE.usual);
    for (let tile = 0; tile + across + 1 < flickering.length; tile++) {
      const sum = flickering[tile] + flickering[tile + 1] + flickering[tile + across] + flickering[tile + across + 1];
      if (sum > limit) this.#until = now + HOLD_MS;
    }
  }
}
