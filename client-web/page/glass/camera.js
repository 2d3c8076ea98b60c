/** Which cells lie where on the glass. It counts in device pixels, so that cells can be whole pixels wide. */

import { Emitter } from "../base/emitter.js";
import { clamp, intersect, isPlane, ORIGIN, whole } from "../base/geometry.js";

/** @import { Point, Rect } from "../base/geometry.js" */

/** In CSS pixels. */
const LARGEST_CELL = 96;
const FIT_MARGIN = 5;
/** A jar with no side longer than this is a board, where each cell counts: it is never cropped. */
const BOARD_SIDE = 64;
/** Nor is one of which less than this share would be left. */
const LEAST_SHOWN = 0.3;
/** Cells of whole pixels may leave this share of the glass bare, rather than crop a great deal more. */
const FILL_SLACK = 0.04;
/** What a plane opens on: a soup at the origin, and some ground around it. */
const HOME = { x: ORIGIN - 80, y: ORIGIN - 80, width: 160, height: 160 };

/** @typedef {{move: void, fit: void}} Events */

/** @extends {Emitter<Events>} */
export class Camera extends Emitter {
  width = 1;
  height = 1;
  /** Device pixels to a CSS pixel. */
  ratio = 1;
  jar = { width: 1, height: 1 };
  /**
   * What it goes on doing when sizes change: fill the glass with cells, show the whole jar, or stay where it was put.
   * @type {"filled" | "whole" | "free"}
   */
  framing = "filled";
  /** What stands for the whole of a plane: its life, where any is known. @type {Rect | null} */
  life = null;
  /** The place at the middle of the glass, in cells. */
  centre = { x: 0.5, y: 0.5 };
  /** The cell size wished for. It changes smoothly, and `scale` follows in steps. */
  #zoom = 1;

  /** Device pixels to a cell: whole from four up. Below that, rounding would waste up to half of the glass. */
  get scale() {
    return this.#zoom >= 4 ? Math.floor(this.#zoom) : this.#zoom;
  }

  /** CSS pixels to a cell. */
  get cellSize() {
    return this.scale / this.ratio;
  }

  /** The pixel at which cell (0, 0) begins. */
  get origin() {
    const { centre, scale } = this;
    return { x: Math.round(this.width / 2 - centre.x * scale), y: Math.round(this.height / 2 - centre.y * scale) };
  }

  /** The jar's cells that are at least partly on the glass. */
  get visible() {
    const first = this.cellAt({ x: 0, y: 0 });
    const last = this.cellAt({ x: this.width - 1, y: this.height - 1 });
    return intersect({ ...first, width: last.x - first.x + 1, height: last.y - first.y + 1 }, whole(this.jar));
  }

  /** The cell at the middle of the glass. */
  get middle() {
    return { x: Math.floor(this.centre.x), y: Math.floor(this.centre.y) };
  }

  /** @param {Point} pixel */
  cellAt(pixel) {
    const { origin, scale } = this;
    return { x: Math.floor((pixel.x - origin.x) / scale), y: Math.floor((pixel.y - origin.y) / scale) };
  }

  /**
   * @param {Rect} cells
   * @returns {[number, number, number, number]} left, top, width and height, as a canvas takes them
   */
  pixelsOf({ x, y, width, height }) {
    const { origin, scale } = this;
    return [origin.x + x * scale, origin.y + y * scale, width * scale, height * scale];
  }

  /**
   * The middle of a cell, in CSS pixels from the top-left of the glass.
   * @param {Point} cell
   */
  placeOf({ x, y }) {
    const { origin, scale, ratio } = this;
    return { x: (origin.x + (x + 0.5) * scale) / ratio, y: (origin.y + (y + 0.5) * scale) / ratio };
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} ratio
   */
  resize(width, height, ratio) {
    this.#zoom *= ratio / this.ratio;
    Object.assign(this, { width, height, ratio });
    this.#reframe();
  }

  /** @param {{width: number, height: number}} size */
  setJar({ width, height }) {
    if (width === this.jar.width && height === this.jar.height) return;
    // A resized jar keeps its cells about the centre, and so does the camera.
    this.centre.x += (width >> 1) - (this.jar.width >> 1);
    this.centre.y += (height >> 1) - (this.jar.height >> 1);
    if (isPlane(this.jar) && this.framing === "free") this.framing = "filled";
    this.jar = { width, height };
    this.#reframe();
  }

  fit() {
    this.#reframe("whole");
    this.emit("fit");
  }

  /** Stops following the life of a plane, which would move the cells under a visitor's hand. */
  stay() {
    if (isPlane(this.jar)) this.#settle();
  }

  /** Fills the glass with cells, at the price of the jar's far sides. On a plane it leads to the origin. */
  fill() {
    const cells = isPlane(this.jar) ? HOME : whole(this.jar);
    const { x, y, width, height } = cells;
    const covering = Math.max(this.width / width, this.height / height);
    const zoom = covering >= 4 ? Math.ceil(covering * (1 - FILL_SLACK)) : covering;
    const shown = (this.width * this.height) / (width * height * zoom * zoom);
    this.#zoom = Math.max(width, height) <= BOARD_SIDE || shown < LEAST_SHOWN ? this.#zoomToHold(cells) : zoom;
    this.centre = { x: x + width / 2, y: y + height / 2 };
    this.#settle("filled");
  }

  /**
   * Brings a cell as near to the middle as it can come without baring the glass.
   * @param {Point} cell
   * @param {number} leastCellSize in CSS pixels
   */
  reveal(cell, leastCellSize) {
    this.#zoom = Math.max(this.#zoom, leastCellSize * this.ratio);
    /** @type {(place: number, pixels: number, side: number) => number} */
    const along = (place, pixels, side) => {
      const reach = Math.min(side, pixels / this.scale) / 2;
      return clamp(place + 0.5, reach, side - reach);
    };
    this.goTo({ x: along(cell.x, this.width, this.jar.width), y: along(cell.y, this.height, this.jar.height) });
  }

  /**
   * @param {Rect} cells to fill the glass with
   * @param {boolean} [isAll] whether they are all that there is to see
   */
  show(cells, isAll = cells.width >= this.jar.width && cells.height >= this.jar.height) {
    this.#zoom = this.#zoomToHold(cells);
    this.centre = { x: cells.x + cells.width / 2, y: cells.y + cells.height / 2 };
    this.#settle(isAll ? "whole" : "free");
  }

  /**
   * @param {Point} centre
   * @param {number} [cellSize] in CSS pixels
   */
  goTo(centre, cellSize) {
    this.centre = { ...centre };
    if (cellSize) this.#zoom = this.#bounded(cellSize * this.ratio);
    this.#settle();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  panBy(dx, dy) {
    this.goTo({ x: this.centre.x - dx / this.scale, y: this.centre.y - dy / this.scale });
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] stays over the same place
   */
  zoomBy(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const before = this.scale;
    this.#zoom = this.#bounded(this.#zoom * factor);
    const shift = 1 / before - 1 / this.scale;
    this.centre.x += (pixel.x - this.width / 2) * shift;
    this.centre.y += (pixel.y - this.height / 2) * shift;
    this.#settle();
  }

  /** @param {{width: number, height: number}} cells */
  #zoomToHold(cells) {
    const room = (/** @type {number} */ side) => Math.max(1, side - 2 * FIT_MARGIN * this.ratio);
    return Math.min(room(this.width) / cells.width, room(this.height) / cells.height, LARGEST_CELL * this.ratio);
  }

  /** @param {number} zoom */
  #bounded(zoom) {
    return clamp(zoom, this.#zoomToHold(this.jar) / 2, LARGEST_CELL * this.ratio);
  }

  #reframe(framing = this.framing) {
    if (framing === "filled") this.fill();
    else if (framing === "whole") this.show(isPlane(this.jar) ? (this.life ?? HOME) : whole(this.jar), true);
    else this.#settle();
  }

  /**
   * The middle of the glass stays over the jar, so nobody gets lost.
   * @param {Camera["framing"]} [framing]
   */
  #settle(framing = "free") {
    this.framing = framing;
    this.centre = { x: clamp(this.centre.x, 0, this.jar.width), y: clamp(this.centre.y, 0, this.jar.height) };
    this.emit("move");
  }
}
