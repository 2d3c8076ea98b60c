/** The screen: keeps its canvases sized, and decides when a new picture may be shown. */

import { animate } from "../base/animation.js";
import { byId } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { Afterglow } from "./afterglow.js";
import { FlashGuard } from "./flash-guard.js";
import { Painter } from "./painter.js";
import { paletteEvents } from "./palette.js";

/** @import { Camera } from "./camera.js" */
/** @import { Coverage } from "./coverage.js" */
/** @import { Picture, Scene } from "./scene.js" */

/** A flash is two changes, so this spacing stays under three flashes a second whatever the cells do. */
const STEADY_MS = 220;
const CALM_MS = 600;

export class Glass {
  canvas = byId("cells", HTMLCanvasElement);
  /** Lies over the cells, for the editor's marks. */
  overlay = byId("marks", HTMLCanvasElement);
  /** Whether pictures are being held back to keep the glass from flashing. */
  steadied = false;

  #scene;
  #camera;
  #coverage;
  #painter;
  #afterglow = new Afterglow();
  #guard = new FlashGuard();
  /** How the newest picture, where it is not yet shown, relates to the one that is. @type {"step" | "jump" | null} */
  #waiting = null;
  #unobserved = false;
  #stale = true;
  #paintedFade = 1;
  #refresh = (/** @type {number} */ now) => this.#draw(now);

  /**
   * @param {Scene} scene
   * @param {Camera} camera
   * @param {Coverage} coverage
   */
  constructor(scene, camera, coverage) {
    this.#scene = scene;
    this.#camera = camera;
    this.#coverage = coverage;
    this.#painter = new Painter(this.canvas, camera);
    scene.on("picture", (kind) => {
      if (this.#waiting !== "jump") this.#waiting = kind;
      this.#unobserved = true;
      animate(this.#refresh);
    });
    camera.on("move", () => {
      this.#guard.cameraMoved();
      this.#repaint();
    });
    coverage.on("change", () => this.#repaint());
    paletteEvents.on("change", () => this.#repaint());
    new ResizeObserver(() => this.#measure()).observe(this.canvas);
    this.#followPixelRatio();
  }

  /**
   * Where an event happened, in the camera's pixels.
   * @param {{clientX: number, clientY: number}} event
   */
  pixelOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const { width, height } = this.#camera;
    return { x: ((clientX - box.left) * width) / box.width, y: ((clientY - box.top) * height) / box.height };
  }

  /** The ratio changes when a window moves to another monitor, without any change of size. */
  #followPixelRatio() {
    this.#measure();
    const current = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    current.addEventListener("change", () => this.#followPixelRatio(), { once: true });
  }

  #measure() {
    const box = this.canvas.getBoundingClientRect();
    const width = Math.max(1, Math.round(box.width * devicePixelRatio));
    const height = Math.max(1, Math.round(box.height * devicePixelRatio));
    for (const canvas of [this.canvas, this.overlay]) Object.assign(canvas, { width, height });
    this.#camera.resize(width, height, devicePixelRatio);
    // Resizing has blanked the canvas, and the next refresh would be one too late.
    this.#draw(performance.now());
  }

  #repaint() {
    this.#stale = true;
    animate(this.#refresh);
  }

  /** @param {number} now */
  #draw(now) {
    const { picture } = this.#scene;
    if (!picture) return false;
    if (this.#unobserved && preferences.motion !== "full") this.#guard.observe(picture, this.#camera, now);
    this.#unobserved = false;
    if (this.#waiting && this.#mayShow(picture, now)) {
      this.#afterglow.advance(picture, this.#waiting === "step", now);
      this.#waiting = null;
      this.#stale = true;
    }
    const { shown, earlier } = this.#afterglow;
    // The afterglow of cells under a CSS pixel wide would only blur them.
    const glows = preferences.motion !== "calm" && this.#camera.cellSize >= 1;
    const fade = glows ? this.#afterglow.fade(now) : 1;
    if (shown && (this.#stale || fade !== this.#paintedFade)) {
      this.#painter.paint(shown, glows ? earlier : [shown.grid, shown.grid], fade, this.#coverage);
    }
    this.#stale = false;
    this.#paintedFade = fade;
    return this.#waiting !== null || fade < 1;
  }

  /**
   * @param {Picture} picture
   * @param {number} now
   */
  #mayShow(picture, now) {
    const { shown, shownAt } = this.#afterglow;
    this.steadied = this.#guard.isAlarmed(now);
    if (!shown) return true;
    const generations = picture.generation - shown.generation;
    const calm = preferences.motion === "calm" && generations !== 0 && !this.#scene.held;
    const spacing = calm ? CALM_MS : this.steadied ? STEADY_MS : 0;
    // An odd number of generations is preferred, so that blinkers are still seen to blink.
    return now - shownAt >= (generations % 2 === 0 ? 1.6 : 1) * spacing || spacing === 0;
  }
}
