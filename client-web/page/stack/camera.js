/**
 * A camera that circles the stack. In its world, x and y are those of the cells and z counts down from the top
 * layer, into the past.
 */

import { clamp } from "../base/geometry.js";

/** @typedef {[number, number, number]} Vector */

/** Well off the diagonal, along which half of all gliders would look upright. */
const HOME = { turn: -0.36, tilt: 0.5, zoom: 1 };
const LOWEST_TILT = -0.25;
const MIN_ZOOM = 0.6;
const MAX_ZOOM = 8;
/** In diagonals of the stack: far enough that pillars stay nearly upright. */
const DISTANCE = 2.2;
const FILL = 0.86;
/** Perspective makes the near foot of the case hang low, so the picture is raised by this much of its half. */
const LIFT = 0.07;

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class OrbitCamera {
  turn = HOME.turn;
  tilt = HOME.tilt;
  zoom = HOME.zoom;

  /**
   * @param {number} turn radians
   * @param {number} tilt radians
   */
  orbit(turn, tilt) {
    this.turn += turn;
    this.tilt = clamp(this.tilt + tilt, LOWEST_TILT, Math.PI / 2);
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = clamp(this.zoom * factor, MIN_ZOOM, MAX_ZOOM);
  }

  /**
   * Moves to a point of the way from straight above, where the stack looks like the flat jar, to the home view.
   * @param {number} progress 0 to 1
   */
  swoop(progress) {
    const eased = progress * progress * (3 - 2 * progress);
    this.turn = HOME.turn * eased;
    this.tilt = HOME.tilt + (Math.PI / 2 - HOME.tilt) * (1 - eased);
    this.zoom = HOME.zoom;
  }

  /**
   * How a box of this size, with a corner at the origin, falls on a screen.
   * @param {Vector} size
   * @param {number} aspect the screen's width over its height
   */
  lens(size, aspect) {
    const sin = Math.sin(this.turn);
    const cos = Math.cos(this.turn);
    const rise = Math.sin(this.tilt);
    const run = Math.cos(this.tilt);
    const right = [cos, -sin, 0];
    const up = [-sin * rise, -cos * rise, -run];
    const ahead = [-sin * run, -cos * run, rise];

    const diagonal = Math.hypot(...size);
    const distance = DISTANCE * diagonal;
    const eye = /** @type {Vector} */ (size.map((side, axis) => side / 2 - ahead[axis] * distance));
    // Fitted to the cylinder that the box sweeps, so that turning it does not change its size.
    const across = Math.hypot(size[0], size[1]);
    const tall = across * Math.abs(rise) + size[2] * run;
    const focus = 2 * distance * FILL * this.zoom * Math.min(aspect / across, 1 / tall);
    const near = distance - diagonal;
    const far = distance + diagonal;

    /** @type {(axis: number[], scale: number, offset?: number) => number[]} */
    const row = (axis, scale, offset = 0) => [...axis.map((part) => part * scale), offset - dot(axis, eye) * scale];
    const rows = [
      row(right, focus / aspect),
      row(
        up.map((part, axis) => part * focus + ahead[axis] * LIFT),
        1,
      ),
      row(ahead, (far + near) / (far - near), (-2 * far * near) / (far - near)),
      row(ahead, 1),
    ];
    return {
      eye,
      /** Row by row, to clip space. */
      matrix: rows.flat(),
      /** Cell widths across the screen's height, at the box's centre. */
      span: (2 * distance) / focus,
      /**
       * Where a point is on the screen, from 0 to 1 rightwards and downwards.
       * @param {number[]} point
       */
      project(point) {
        const [x, y, , w] = rows.map((part) => dot(part, point) + part[3]);
        return [(1 + x / w) / 2, (1 - y / w) / 2];
      },
    };
  }
}

/** @typedef {ReturnType<OrbitCamera["lens"]>} Lens */
