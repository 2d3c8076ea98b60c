/** The tools, and what each does with a press, a drag and a release. Pointer and keyboard both come through here. */

import { Emitter } from "../base/emitter.js";
import { contains, copiesOf, covers, intersect, line, spanning, whole } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { blocked } from "../link/messages.js";
import { attempt, refuse } from "../machine/notices.js";
import { isFavourite } from "../patterns/favourites.js";
import { cellsIn } from "../patterns/pattern.js";
import { MOST_CELLS } from "./edits.js";
import { Launcher } from "./launcher.js";

/** @import { App } from "../app.js" */
/** @import { Cell, Point, Rect } from "../base/geometry.js" */
/** @import { Favourite } from "../patterns/favourites.js" */
/** @import { Grid } from "../wire/grid.js" */
/** @import { Turn } from "../patterns/pattern.js" */
/** @import { Ghost } from "./workbench/ghost.js" */
/** @typedef {"spark" | Favourite | "pen" | "eraser" | "select" | "hand"} Tool */
/** @typedef {{tool: Tool | "sign", start: Point, last: Point, moved: boolean}} Press */

/**
 * `aim` is the cell pointed at, `sign` a sign that has been put down, and `change` everything else.
 * @typedef {{change: void, aim: void, sign: Point & {sign: string}}} Events
 */

/** In CSS pixels: under this size a cell cannot be aimed at. What a tap launches need only be seen. */
const LEAST_CELL = { drawing: 2, launching: 1 };

/** @extends {Emitter<Events>} */
export class Editor extends Emitter {
  /** Null until the visitor picks a tool. @type {Tool | null} */
  chosen = null;
  /** The sign that the next tap puts down, whatever the tool. @type {string | null} */
  sign = null;
  /** The cell under the pointer or the keyboard's cursor, which may lie outside the jar. @type {Point | null} */
  aim = null;
  /** Whether the keyboard moved the aim last. */
  aimedByKeys = false;
  /** @type {{cells: Map<string, Cell>, alive: boolean} | null} */
  stroke = null;
  /** @type {Rect | null} */
  selection = null;
  /** The selected cells as they will lie once the jar has caught up. @type {{grid: Grid, box: Rect} | null} */
  moved = null;
  /** A pattern waiting to be dropped. @type {Ghost | null} */
  ghost = null;
  /** @type {Press | null} */
  #press = null;
  /** Whether the aim has moved since the last release. A lifted finger leaves its aim behind. */
  #hovering = false;
  #launcher;
  #app;

  /** @param {App} app */
  constructor(app) {
    super();
    const { jar, scene, camera } = app;
    this.#app = app;
    this.#launcher = new Launcher(app);
    scene.on(
      "picture",
      (kind) => kind === "jump" && this.selection && !this.#fits(this.selection) && this.select(null),
    );
    jar.on("status", () => this.emit("change"));
    let { tooFine } = this;
    camera.on("move", () => {
      if (tooFine !== this.tooFine) this.emit("change");
    });
    this.on("change", () => {
      tooFine = this.tooFine;
    });
  }

  /**
   * What a press does now.
   * @returns {Tool | "sign"}
   */
  get tool() {
    return this.sign ? "sign" : (this.chosen ?? (this.#app.jar.isLively ? "spark" : "pen"));
  }

  /** Whether the tool drops something at a tap, so that a drag only aims it. */
  get launches() {
    return this.tool === "spark" || isFavourite(this.tool);
  }

  /** Whether the cells are too small for the tool, so that a tap zooms in instead. */
  get tooFine() {
    const draws = this.tool === "pen" || this.tool === "eraser";
    const least = draws ? LEAST_CELL.drawing : this.launches ? LEAST_CELL.launching : 0;
    return !this.ghost && this.#app.camera.cellSize < least;
  }

  get pressed() {
    return this.#press !== null;
  }

  /**
   * The pattern that is about to land, with the cells that it would cover: a ghost, a favourite, or a flick's glider.
   * @returns {{grid: Grid, box: Rect, heading?: Point | null} | null}
   */
  get inHand() {
    const { ghost } = this;
    if (ghost) return ghost;
    const press = this.#press;
    const name = press ? launchedBy(press) : this.tool;
    const cell = press?.start ?? (this.#hovering && !this.#app.edits.obstacle && !this.tooFine ? this.aim : null);
    return cell && isFavourite(name) ? this.#launcher.preview(name, cell) : null;
  }

  get #bounds() {
    return whole(this.#app.scene.picture?.shape ?? { width: 0, height: 0 });
  }

  /** @param {Tool | null} tool null leaves it to the jar again */
  choose(tool) {
    this.chosen = tool;
    this.dismiss();
  }

  /** @param {string} sign */
  pickUpSign(sign) {
    this.dismiss();
    this.sign = sign;
    this.emit("change");
  }

  /** Lets go of the stroke, the ghost, the sign and the selection. */
  dismiss() {
    this.ghost = null;
    this.sign = null;
    this.select(null);
    this.cancel();
  }

  /**
   * @param {Point | null} cell
   * @param {boolean} [byKeys]
   */
  aimAt(cell, byKeys = false) {
    if (cell?.x === this.aim?.x && cell?.y === this.aim?.y && byKeys === this.aimedByKeys) return;
    this.aim = cell;
    this.aimedByKeys = byKeys;
    this.#hovering = true;
    this.ghost?.follow(cell);
    if (cell && this.#press) this.#drag(this.#press, cell);
    this.emit("aim");
  }

  /** Begins a stroke, a selection or a flick at the aim. */
  press() {
    const { aim, tool } = this;
    if (!aim || this.ghost || tool === "hand" || this.tooFine) return;
    const { obstacle } = this.#app.edits;
    if (obstacle && tool !== "select" && tool !== "sign") return refuse(obstacle);
    if (tool === "pen" || tool === "eraser") {
      this.stroke = { cells: new Map(), alive: tool === "pen" };
      this.#paint(aim);
    } else {
      this.select(null);
    }
    this.#app.camera.stay();
    this.#press = { tool, start: aim, last: aim, moved: false };
    this.emit("change");
  }

  /** A stroke goes as one command, because single cells would die one by one in a running jar. */
  release() {
    const { stroke, sign } = this;
    const press = this.#press;
    this.#hovering = false;
    this.cancel();
    if (!press) return;
    const name = launchedBy(press);
    if (name === "spark" || isFavourite(name)) attempt(this.#launcher.launch(name, press.start));
    if (sign && contains(this.#bounds, press.last)) {
      this.dismiss();
      this.emit("sign", { ...press.last, sign });
    }
    if (!stroke || stroke.cells.size === 0) return;
    if (stroke.alive && !press.moved) attempt(this.#app.edits.toggle(press.start));
    else attempt(this.#app.edits.set({ cells: [...stroke.cells.values()], alive: stroke.alive }));
  }

  /** Drops a spark, whatever the tool. @param {Point} cell */
  sparkAt(cell) {
    return attempt(this.#launcher.launch("spark", cell));
  }

  cancel() {
    this.#press = null;
    this.stroke = null;
    this.emit("change");
  }

  /** @param {Rect | null} cells which on a torus may run past the seam */
  select(cells) {
    const shape = this.#app.scene.picture?.shape;
    const wrapped = cells && shape && copiesOf(cells, shape)[0];
    const within = wrapped && (this.#fits(wrapped) ? wrapped : intersect(cells, this.#bounds));
    this.selection = within?.width && within.height ? within : null;
    this.showMoved(null);
  }

  /** @param {Editor["moved"]} moved */
  showMoved(moved) {
    this.moved = moved;
    this.emit("change");
  }

  /** @param {Ghost} ghost */
  pickUp(ghost) {
    this.dismiss();
    this.#app.camera.stay();
    this.ghost = ghost;
    this.emit("change");
  }

  /** The selected cells. Throws a `Refusal` where they cannot be had. */
  selected() {
    const { picture } = this.#app.scene;
    const cells = picture && this.selection && cellsIn(picture, this.selection);
    if (!cells) throw blocked(t(this.selection ? "selection.outOfView" : "selection.none"));
    return cells;
  }

  /**
   * Does something with the rest of the editor, and explains it if that is refused.
   * @param {(workbench: Awaited<ReturnType<App["workbench"]>>) => unknown} work
   */
  use(work) {
    return attempt(this.#app.workbench().then(work));
  }

  /**
   * Offers a file, or pasted text, as a ghost.
   * @param {File | string} content
   * @param {Point | null} [at]
   */
  take(content, at) {
    return this.use(({ takeFile }) => takeFile(this.#app, content, at));
  }

  erase() {
    return this.use(({ eraseSelection }) => eraseSelection(this.#app));
  }

  /**
   * Turns the ghost, the selected cells or the favourite in hand.
   * @param {Turn} turn
   */
  turn(turn) {
    if (this.ghost) return this.ghost.turn(turn);
    if (this.selection || !isFavourite(this.tool))
      return this.use(({ moveSelection }) => moveSelection(this.#app, turn));
    this.#launcher.turn(turn);
    this.emit("change");
  }

  /** @param {Cell} step for the ghost, or else the selected cells */
  nudge(step) {
    if (this.ghost) this.ghost.nudge(step);
    else this.use(({ moveSelection }) => moveSelection(this.#app, step));
  }

  /** Ends a gesture that turned or nudged the selected cells, and sends it. */
  settle() {
    if (this.selection && this.#app.jar.link === "live") this.use(({ settleSelection }) => settleSelection(this.#app));
  }

  /** @param {Rect} box */
  #fits(box) {
    const bounds = this.#bounds;
    const wraps = this.#app.scene.picture?.shape.edge === "torus" && contains(bounds, box);
    return covers(bounds, wraps ? whole(box) : box);
  }

  /**
   * @param {Press} press
   * @param {Point} cell
   */
  #drag(press, cell) {
    const isAway = cell.x !== press.start.x || cell.y !== press.start.y;
    press.moved ||= isAway;
    if (this.stroke) {
      for (const between of line(press.last, cell)) this.#paint(between);
    } else if (press.tool === "select") {
      this.select(intersect(spanning(press.start, cell), this.#bounds));
    } else if (press.tool !== "sign" && isAway) {
      this.#launcher.direction = { x: cell.x - press.start.x, y: cell.y - press.start.y };
    }
    press.last = cell;
  }

  /** @param {Point} cell */
  #paint(cell) {
    const bounds = this.#bounds;
    if (this.stroke && this.stroke.cells.size < MOST_CELLS && contains(bounds, cell)) {
      this.stroke.cells.set(`${cell.x},${cell.y}`, [cell.x, cell.y]);
    }
  }
}

/**
 * The tool of a press, except that a flick of the spark sends a glider.
 * @param {Press} press
 */
function launchedBy({ tool, moved }) {
  return tool === "spark" && moved ? "glider" : tool;
}
