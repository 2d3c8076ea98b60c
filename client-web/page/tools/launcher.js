/** Sparks and favourites: patterns that land at a tap, with no ghost to place first. */

import { contains, whole } from "../base/geometry.js";
import { aimed } from "../patterns/favourites.js";
import { chooseSpark, clearestPlace, placeAbout } from "../patterns/spark.js";

/** @import { App } from "../app.js" */
/** @import { Point } from "../base/geometry.js" */
/** @import { Picture } from "../glass/scene.js" */
/** @import { Favourite } from "../patterns/favourites.js" */

/** A tap this soon after the last, and this many cells from it, is a double click or a held key. */
const REPEAT = { ms: 450, cells: 4 };

export class Launcher {
  /** The way that the last flick went, which a plain tap follows. @type {Point} */
  direction = { x: 2, y: 1 };
  #last = { x: 0, y: 0, at: -Infinity };
  #jar;
  #scene;
  #edits;
  #deeds;

  /** @param {App} app */
  constructor({ jar, scene, edits, deeds }) {
    this.#jar = jar;
    this.#scene = scene;
    this.#edits = edits;
    this.#deeds = deeds;
  }

  /**
   * A favourite as it would land at a tap on a cell.
   * @param {Favourite} name
   * @param {Point} cell
   */
  preview(name, cell) {
    const { picture } = this.#scene;
    return picture && contains(whole(picture.shape), cell) ? this.#place(name, cell, picture) : null;
  }

  /** @param {import("../patterns/pattern.js").Turn} turn */
  turn(turn) {
    const { x, y } = this.direction;
    const turns = { right: { x: -y, y: x }, left: { x: y, y: -x }, flipX: { x: -x, y }, flipY: { x, y: -y } };
    this.direction = turns[turn];
  }

  /**
   * Drops a pattern, and wakes a jar that had stopped by itself. Rejects with a `Refusal`.
   * @param {Favourite | "spark"} name
   * @param {Point} cell
   */
  async launch(name, cell) {
    const jar = this.#jar;
    const { picture } = this.#scene;
    if (!picture || !contains(whole(picture.shape), cell) || this.#isRepeat(cell)) return;
    const mostCells = jar.allowance.left(performance.now());
    const { grid, box } =
      name === "spark" ? chooseSpark(picture, cell, { mostCells }) : this.#place(name, cell, picture);
    await this.#edits.stamp(grid, box, name);
    if (jar.status?.rested && !jar.status.running) await this.#deeds.give({ type: "start" });
  }

  /**
   * @param {Favourite} name
   * @param {Point} cell
   * @param {Picture} picture
   */
  #place(name, cell, picture) {
    const { grid, heading } = aimed(name, this.direction);
    // In a jar that someone has stopped, the place is exactly the one chosen.
    const mayMove = heading !== null && this.#jar.isLively;
    return { grid, heading, box: mayMove ? clearestPlace(picture, cell, grid) : placeAbout(picture.shape, cell, grid) };
  }

  /**
   * A second pattern on top of the first would only put it out.
   * @param {Point} cell
   */
  #isRepeat({ x, y }) {
    const last = this.#last;
    this.#last = { x, y, at: performance.now() };
    return this.#last.at - last.at < REPEAT.ms && Math.hypot(x - last.x, y - last.y) < REPEAT.cells;
  }
}
