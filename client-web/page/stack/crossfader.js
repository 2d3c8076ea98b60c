/**
 * Decides when the stack is painted. New contents come in beats, each fading into the next, so that no jar can make
 * it flash and the cubes are drawn a few times a second at most. A camera in the hand is followed at once.
 */

import { context2d, h } from "../base/dom.js";
import { CALM_INTERVAL_MS } from "../base/flash.js";
import { wantsCalm } from "../base/screen.js";

const STILL_BEAT_MS = 1000;
/** On a slow device the beats are further apart, so that the page still answers. */
const MOST_TIME_PAINTING = 1 / 4;

export class Crossfader {
  #screen;
  #next = context2d(h("canvas"));
  #source;
  #hasNews = false;
  #hasMoved = false;
  #beatAt = -Infinity;
  #paintingMs = 0;
  /** How much of the next picture is on the screen, from 0 to 1. */
  #shown = 1;
  #frame = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {object} source
   * @param {() => void} source.advance takes up the newest contents
   * @param {(pen: CanvasRenderingContext2D, now: number) => void} source.paint
   */
  constructor(canvas, source) {
    this.#screen = context2d(canvas);
    this.#source = source;
  }

  contentsChanged() {
    this.#hasNews = true;
    this.#wake();
  }

  viewChanged() {
    this.#hasMoved = true;
    this.#wake();
  }

  stop() {
    cancelAnimationFrame(this.#frame);
  }

  #wake() {
    this.#frame ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** @param {number} now */
  #tick(now) {
    this.#frame = 0;
    const moved = this.#hasMoved;
    const interval = Math.max(wantsCalm() ? STILL_BEAT_MS : CALM_INTERVAL_MS, this.#paintingMs / MOST_TIME_PAINTING);
    const beat = this.#hasNews && now - this.#beatAt >= interval;
    this.#hasMoved = false;
    if (beat) {
      this.#show(1);
      this.#hasNews = false;
      this.#beatAt = now;
      this.#source.advance();
    }
    if (beat || moved) {
      const { width, height } = this.#screen.canvas;
      const next = this.#next.canvas;
      if (next.width !== width || next.height !== height) Object.assign(next, { width, height });
      const began = performance.now();
      this.#source.paint(this.#next, now);
      this.#paintingMs = performance.now() - began;
      this.#shown = 0;
    }
    this.#show(moved ? 1 : Math.min(1, (now - this.#beatAt) / CALM_INTERVAL_MS));
    if (this.#hasNews || this.#shown < 1) this.#wake();
  }

  /** @param {number} share */
  #show(share) {
    if (share <= this.#shown) return;
    this.#screen.globalAlpha = (share - this.#shown) / (1 - this.#shown);
    this.#screen.drawImage(this.#next.canvas, 0, 0);
    this.#shown = share;
  }
}
