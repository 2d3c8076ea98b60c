/** A pattern in hand: where it hovers, how it is turned and advanced, and how it joins the cells beneath it. */

import { centredOn, clamp, contains, whole, widen } from "../../base/geometry.js";
import { t } from "../../lang/index.js";
import { blocked } from "../../link/messages.js";
import { runnableRule } from "../../link/stepping.js";
import { attempt } from "../../machine/notices.js";
import { trimmed, turned } from "../../patterns/pattern.js";
import { step } from "../../wire/stepper.js";
import { MOST_CELLS } from "../edits.js";
import { patch, rewrite } from "./rewrite.js";

/** @import { App } from "../../app.js" */
/** @import { Cell, Point } from "../../base/geometry.js" */
/** @import { Pattern, Turn } from "../../patterns/pattern.js" */
/** @import { Grid } from "../../wire/grid.js" */

/** `or` adds its cells, `xor` flips those under them, and `copy` also kills those under its dead ones. */
const MODES = /** @type {const} */ (["or", "xor", "copy"]);
/** A pointer that stays on a cell for this long is aiming, and not on its way somewhere. */
const REST_MS = 200;
const MOST_PHASES_BACK = 100;
const LARGEST_ADVANCED = 2048 * 2048;

/** As in Golly, it stays for the next pattern. @type {(typeof MODES)[number]} */
let mode = "or";

export class Ghost {
  /** Whether it has been placed exactly, so that a passing pointer leaves it alone. */
  pinned = false;
  /** The generations by which it has been advanced. */
  phase = 0;
  /** The cell that it is centred on. @type {Point} */
  at;
  /** Where it was last aimed. */
  #aimed;
  #movedAt = Infinity;
  /** Its earlier phases, each with the way back to its centre. @type {{grid: Grid, shift: Cell}[]} */
  #earlier = [];
  #app;

  /**
   * @param {App} app
   * @param {Pattern} pattern
   * @param {Point} [at]
   */
  constructor(app, { grid, name = null }, at = { x: 0, y: 0 }) {
    this.#app = app;
    this.grid = grid;
    this.name = name;
    /** Whether it is more than one edit holds. */
    this.tooLarge = grid.population() > MOST_CELLS;
    this.at = at;
    this.#aimed = at;
  }

  get box() {
    return centredOn(this.at, this.grid);
  }

  get mode() {
    return mode;
  }

  nextMode() {
    mode = MODES[(MODES.indexOf(mode) + 1) % MODES.length];
    this.#app.editor.emit("change");
  }

  /**
   * Follows a pointer. When that leaves the glass, as it must to reach Drop, the ghost returns to where it was aimed.
   * @param {Point | null} cell
   */
  follow(cell) {
    if (this.pinned) return;
    const now = performance.now();
    if (now - this.#movedAt >= REST_MS) this.#aimed = this.at;
    this.#movedAt = cell ? now : Infinity;
    this.at = cell ?? this.#aimed;
  }

  /** @param {Point} at its centre */
  moveTo(at) {
    this.at = at;
    this.#aimed = at;
    this.#app.editor.emit("aim");
  }

  /** @param {Point} corner */
  placeAt({ x, y }) {
    this.moveTo({ x: x + (this.grid.width >> 1), y: y + (this.grid.height >> 1) });
  }

  /** @param {Cell} step */
  nudge([dx, dy]) {
    const { camera } = this.#app;
    const { width, height } = camera.jar;
    this.pinned = true;
    this.moveTo({ x: clamp(this.at.x + dx, 0, width - 1), y: clamp(this.at.y + dy, 0, height - 1) });
    if (!contains(camera.visible, this.at)) camera.goTo(this.at);
  }

  /** @param {Turn} turn */
  turn(turn) {
    this.#earlier = [];
    this.#become(turned(this.grid, turn), [0, 0], 0);
  }

  /** Runs it for a generation by itself, under the jar's rule. Throws a `Refusal` where it cannot. */
  advance() {
    const { grid } = this;
    const rule = runnableRule(this.#app.jar.replica.shape);
    if (!rule) throw blocked(t("rule.cannotRun"));
    if (this.tooLarge || grid.width * grid.height > LARGEST_ADVANCED) throw blocked(t("ghost.tooLargeToRun"));
    const room = grid.crop(widen(whole(grid), 1));
    step(room, rule, {});
    const next = trimmed(room);
    if (!next) throw blocked(t("ghost.diesOut"));
    const { x, y, width, height } = next.box;
    const [dx, dy] = [x + (width >> 1) - (room.width >> 1), y + (height >> 1) - (room.height >> 1)];
    this.#earlier.push({ grid, shift: [-dx, -dy] });
    if (this.#earlier.length > MOST_PHASES_BACK) this.#earlier.shift();
    this.#become(next.grid, [dx, dy], 1);
  }

  /** Takes back the last `advance`. */
  retreat() {
    const earlier = this.#earlier.pop();
    if (!earlier) throw blocked(t("ghost.noEarlier"));
    this.#become(earlier.grid, earlier.shift, -1);
  }

  async drop() {
    const { editor } = this.#app;
    editor.dismiss();
    // A refused pattern stays in hand, to try elsewhere or later.
    if ((await attempt(this.#land())) === null && !editor.ghost) editor.pickUp(this);
  }

  async #land() {
    const app = this.#app;
    const { grid, box } = this;
    if (this.tooLarge) throw blocked(t("ghost.tooLarge"));
    if (mode === "or") return app.edits.stamp(grid, box);
    if (mode === "copy") return app.deeds.alone(async () => patch(app, box, grid));
    const flip = (/** @type {Grid} */ cells) => {
      for (const [x, y, state] of grid.states()) cells.setState(x, y, cells.get(x, y) ? 0 : state);
    };
    return app.deeds.alone(() => rewrite(app, box, flip));
  }

  /**
   * @param {Grid} grid
   * @param {Cell} shift of its centre
   * @param {number} generations
   */
  #become(grid, [dx, dy], generations) {
    this.grid = grid;
    this.phase += generations;
    this.tooLarge = grid.population() > MOST_CELLS;
    this.moveTo({ x: this.at.x + dx, y: this.at.y + dy });
    this.#app.editor.emit("change");
  }
}

/**
 * Advances the ghost. A glider, spaceship, gun or acorn that is about to land becomes one first.
 * @param {App} app
 */
export function advanceInHand(app) {
  const { editor } = app;
  const { inHand } = editor;
  if (!inHand) throw blocked(t("ghost.none"));
  if (!editor.ghost) {
    const ghost = new Ghost(app, { grid: inHand.grid, name: t(`tool.${editor.tool}`) });
    ghost.placeAt(inHand.box);
    editor.pickUp(ghost);
  }
  editor.ghost?.advance();
}
