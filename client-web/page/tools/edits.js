/** This visitor's changes to cells, each of them one command, and those that the jar has yet to confirm. */

import { Emitter } from "../base/emitter.js";
import { contains, covers, modulo, whole } from "../base/geometry.js";
import { isAlive } from "../glass/scene.js";
import { t } from "../lang/index.js";
import { blocked } from "../link/messages.js";
import { cellsAt } from "../patterns/pattern.js";
import { writeEdit } from "../patterns/rle.js";

/** @import { App } from "../app.js" */
/** @import { Cell, Point, Rect } from "../base/geometry.js" */
/** @import { Grid } from "../wire/grid.js" */
/** @import { Command } from "./deeds.js" */
/** @typedef {{cells: Cell[], alive: boolean}} Change whose cells may run past a torus's seam */
/** @typedef {{isUndo?: boolean, onUndone?: () => void}} Options */

/** What surely fits in one message of 1 MiB, as coordinates and as RLE. */
export const MOST_CELLS = 50_000;

/** @typedef {{change: void}} Events */

/** @extends {Emitter<Events>} */
export class Edits extends Emitter {
  /** Sent, and not yet seen in a frame. @type {Set<Change>} */
  pending = new Set();
  #jar;
  #scene;
  #deeds;

  /** @param {App} app */
  constructor({ jar, scene, deeds }) {
    super();
    this.#jar = jar;
    this.#scene = scene;
    this.#deeds = deeds;
  }

  /** Why cells cannot be changed now, or null. */
  get obstacle() {
    return this.#scene.held ? t("forbidden.held") : this.#jar.forbids("set");
  }

  /** @param {Point} cell */
  toggle({ x, y }) {
    return this.#deeds.next(() =>
      this.send({ type: "toggle", x, y }, [{ cells: [[x, y]], alive: !this.#expectation()([x, y]) }]),
    );
  }

  /** @param {Change} change */
  set(change) {
    return this.#deeds.next(() => this.send({ type: "set", ...change }, [change]));
  }

  /**
   * @param {Grid} grid
   * @param {Point} origin
   * @param {string} [name] by which the log knows it
   */
  stamp(grid, origin, name) {
    return this.#deeds.next(() => {
      const corner = this.cornerOf({ ...whole(grid), x: origin.x, y: origin.y });
      const command = { type: "stamp", pattern: writeEdit(grid, this.#jar.status, name), ...corner };
      return this.send(command, [{ cells: cellsAt(grid, origin), alive: true }]);
    });
  }

  /**
   * A rectangle's corner as a command takes it. Throws a `Refusal` where it hangs over a dead edge.
   * @param {Rect} box
   */
  cornerOf(box) {
    const { shape } = this.#jar.replica;
    if (shape.edge !== "torus" && !covers(whole(shape), box)) throw blocked(this.obstacle ?? t("ghost.overEdge"));
    const [x, y] = this.wrap([box.x, box.y]);
    return { x, y };
  }

  /** @type {(cell: Cell) => Cell} */
  wrap = ([x, y]) => [modulo(x, this.#jar.replica.shape.width), modulo(y, this.#jar.replica.shape.height)];

  /**
   * Gives an edit's command, in the course of a gesture. Rejects with a `Refusal`.
   * @param {Command} command
   * @param {Change[] | null} changes that it makes, or null where they are not known
   * @param {Options} [options]
   */
  async send(command, changes, { isUndo = false, onUndone } = {}) {
    const { obstacle } = this;
    if (obstacle) throw blocked(obstacle);
    const jar = this.#jar;
    const { generation } = jar.replica;
    const effect = changes && !jar.status?.running ? this.#effectOf(changes) : undefined;
    const shown = (changes ?? []).map(({ cells, alive }) => ({ cells: cells.map(this.wrap), alive }));
    for (const change of shown) this.pending.add(change);
    this.emit("change");
    try {
      const ack = await this.#deeds.give(command);
      const cells = ack.generation === generation ? effect : undefined;
      // Whoever may not turn back time has no other way back than cell by cell.
      if (!isUndo && (cells || !jar.forbids("restore"))) this.#deeds.note(ack, { kind: "edit", cells, onUndone });
      return ack;
    } finally {
      for (const change of shown) this.pending.delete(change);
      this.emit("change");
    }
  }

  /** @param {Change[]} changes */
  #effectOf(changes) {
    const { view, shape } = this.#jar.replica;
    const isSeen = (/** @type {Cell} */ [x, y]) => contains(view, { x, y });
    if (!changes.every(({ cells }) => cells.map(this.wrap).every(isSeen))) return;
    const expected = this.#expectation();
    const [born, died] = [true, false].map((alive) =>
      changes
        .flatMap((change) => (change.alive === alive ? change.cells : []))
        .filter((cell) => expected(cell) !== alive),
    );
    return { born, died, colour: this.#jar.ownColour, width: shape.width, height: shape.height };
  }

  /**
   * Tells whether a cell will be alive once the pending changes are in.
   * @returns {(cell: Cell) => boolean}
   */
  #expectation() {
    const { picture } = this.#scene;
    const wanted = new Map([...this.pending].flatMap(({ cells, alive }) => cells.map((cell) => [String(cell), alive])));
    return (cell) => {
      const [x, y] = this.wrap(cell);
      return wanted.get(`${x},${y}`) ?? (picture !== null && isAlive(picture, { x, y }));
    };
  }
}
