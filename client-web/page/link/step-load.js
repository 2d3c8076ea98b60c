/** Notices a device that cannot keep up with predicted frames, which it has to step itself. */

const WINDOW_MS = 2000;
const BEARABLE_SHARE = 0.6;
const BAD_WINDOWS = 2;

export class StepLoad {
  #since = 0;
  #busyMs = 0;
  #badWindows = 0;

  /**
   * Records one frame's work.
   * @param {number} start
   * @param {number} end
   * @returns {boolean} whether stepping has taken most of the time for too long to be a hiccup
   */
  isTooMuch(start, end) {
    this.#busyMs += end - start;
    if (end - this.#since >= WINDOW_MS) {
      this.#badWindows = this.#busyMs > BEARABLE_SHARE * (end - this.#since) ? this.#badWindows + 1 : 0;
      this.#since = end;
      this.#busyMs = 0;
    }
    return this.#badWindows >= BAD_WINDOWS;
  }
}
