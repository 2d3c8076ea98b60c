/** This visitor's changes to cells: those that the jar has yet to confirm, and the way back from those that it has. */

import { Emitter } from "../base/emitter.js";
import { covers, modulo, whole } from "../base/geometry.js";
import { isAlive } from "../glass/scene.js";
import { t } from "../lang/index.js";
import { blocked } from "../link/messages.js";
import { cellsAt } from "../patterns/pattern.js";
import { writeRle } from "../patterns/rle.js";

/** @import { Cell, Point } from "../base/geometry.js" */
/** @import { Scene } from "../glass/scene.js" */
/** @import { Jar } from "../link/jar.js" */
/** @import { Grid } from "../wire/grid.js" */
/** @typedef {{cells: Cell[], alive: boolean}} Change */

/** What surely fits in one message of 1 MiB, as coordinates and as RLE. */
export const MOST_CELLS = 50_000;
const MOST_UNDOS = 50;

/** @typedef {{change: void}} Events */

/** @extends {Emitter<Events>} */
export class Edits extends Emitter {
  /** Sent, and not yet seen in a frame. @type {Set<Change>} */
  pending = new Set();
  /** For each edit of this generation, the changes that take it back. @type {Change[][]} */
  #undos = [];
  #generation = -1;
  #jar;
  #scene;

  /**
   * @param {Jar} jar
   * @param {Scene} scene
   */
  constructor(jar, scene) {
    super();
    this.#jar = jar;
    this.#scene = scene;
    jar.on("frame", () => jar.replica.generation !== this.#generation && this.#forget());
    jar.on("status", () => this.#forget());
    jar.on("log", (entries) => entries.some(({ undo }) => undo) && this.#forget());
  }

  /** Why cells cannot be changed now, or null. */
  get obstacle() {
    return this.#scene.held ? t("forbidden.held") : this.#jar.forbids("set");
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  /** @param {Point} cell */
  toggle({ x, y }) {
    const alive = !this.#expectation()([x, y]);
    return this.#apply([{ cells: [[x, y]], alive }], { type: "toggle", x, y });
  }

  /** @param {...Change} changes made in this order, and undone as one */
  set(...changes) {
    return this.#apply(changes.filter(({ cells }) => cells.length > 0));
  }

  /**
   * @param {Grid} grid
   * @param {Point} origin
   * @param {string} [name] by which the log knows it
   */
  async stamp(grid, origin, name) {
    const shape = this.#jar.status;
    if (grid.population() > MOST_CELLS) throw blocked(t("ghost.tooLarge"));
    if (!shape || (shape.edge !== "torus" && !covers(whole(shape), { ...whole(grid), x: origin.x, y: origin.y }))) {
      throw blocked(this.obstacle ?? t("ghost.overEdge"));
    }
    /** @type {(cell: Cell) => Cell} */
    const wrap = ([x, y]) => [modulo(x, shape.width), modulo(y, shape.height)];
    const [x, y] = wrap([origin.x, origin.y]);
    const cells = cellsAt(grid, origin).map(wrap);
    await this.#apply([{ cells, alive: true }], { type: "stamp", pattern: writeRle(grid, null, name), x, y });
  }

  async undo() {
    // Taken off at once, so that a second press undoes the edit before it.
    const undos = this.#undos;
    const changes = undos.pop();
    if (!changes) throw blocked(t("undo.nothing"));
    await this.#send(changes).catch((refusal) => {
      undos.push(changes);
      this.emit("change");
      throw refusal;
    });
  }

  /**
   * @param {Change[]} changes
   * @param {{type: string} & Record<string, unknown>} [command] that makes the one change, where `set` should not
   */
  async #apply(changes, command) {
    const touched = changes.flatMap(({ cells }) => cells);
    const expected = this.#expectation();
    const before = [true, false].map((alive) => ({
      alive,
      cells: touched.filter((cell) => expected(cell) === alive),
    }));
    const { generation } = this.#jar.replica;
    await this.#send(changes, command);
    if (this.#jar.status?.running || generation !== this.#jar.replica.generation || touched.length === 0) return;
    this.#generation = generation;
    this.#undos = [...this.#undos, before.filter(({ cells }) => cells.length > 0)].slice(-MOST_UNDOS);
    this.emit("change");
  }

  /**
   * @param {Change[]} changes
   * @param {{type: string} & Record<string, unknown>} [command]
   */
  async #send(changes, command) {
    const message = this.obstacle ?? (changes.some(({ cells }) => cells.length > MOST_CELLS) && t("edit.tooMany"));
    if (message) throw blocked(message);
    for (const change of changes) this.pending.add(change);
    this.emit("change");
    try {
      await Promise.all(changes.map((change) => this.#jar.command(command ?? { type: "set", ...change })));
    } finally {
      for (const change of changes) this.pending.delete(change);
      this.emit("change");
    }
  }

  /**
   * Tells whether a cell will be alive once the pending changes are in.
   * @returns {(cell: Cell) => boolean}
   */
  #expectation() {
    const { picture } = this.#scene;
    const wanted = new Map([...this.pending].flatMap(({ cells, alive }) => cells.map((cell) => [String(cell), alive])));
    return ([x, y]) => wanted.get(`${x},${y}`) ?? (picture !== null && isAlive(picture, { x, y }));
  }

  #forget() {
    const had = this.canUndo;
    this.#undos = [];
    if (had) this.emit("change");
  }
}
