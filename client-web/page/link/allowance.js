/** The cells that this visitor may still edit. The server says so with each edit; in between, the page counts on. */

const MINUTE_MS = 60_000;

export class Allowance {
  /** Cells a minute, which is also the most that can be saved up; 0 where there is no allowance. */
  limit = 0;
  /** Null while it is full. @type {{left: number, at: number} | null} */
  #reported = null;

  /**
   * @param {number | undefined} left as the server gives it; nothing where the allowance is full, or there is none
   * @param {number} now
   */
  report(left, now) {
    this.#reported = left === undefined ? null : { left, at: now };
  }

  /** @param {number} now */
  left(now) {
    if (this.limit === 0) return Infinity;
    if (!this.#reported) return this.limit;
    return Math.min(this.limit, this.#reported.left + ((now - this.#reported.at) * this.limit) / MINUTE_MS);
  }

  /**
   * @param {number} cells
   * @param {number} now
   */
  secondsUntil(cells, now) {
    return Math.max(0, Math.ceil(((cells - this.left(now)) * 60) / this.limit));
  }
}
