/** The tools, and what each does with a press, a drag and a release. Pointer and keyboard both come through here. */

import { Emitter } from "../base/emitter.js";
import { contains, covers, intersect, line, spanning, whole } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { attempt, refuse } from "../machine/notices.js";
import { cellsAt, crop, turned } from "../patterns/pattern.js";
import { MOST_CELLS } from "./edits.js";

/** @import { Cell, Point, Rect } from "../base/geometry.js" */
/** @import { Scene } from "../glass/scene.js" */
/** @import { Pattern, Turn } from "../patterns/pattern.js" */
/** @import { Edits } from "./edits.js" */
/** @typedef {"pen" | "eraser" | "select" | "hand"} Tool */

/**
 * `aim` is the cell pointed at; `change` is everything else.
 * @typedef {{change: void, aim: void}} Events
 */

/** @extends {Emitter<Events>} */
export class Editor extends Emitter {
  /** @type {Tool} */
  tool = "pen";
  /** The cell under the pointer or the keyboard's cursor, which may lie outside the jar. @type {Point | null} */
  aim = null;
  /** Whether the keyboard moved the aim last. */
  aimedByKeys = false;
  /** @type {{cells: Map<number, Cell>, alive: boolean} | null} */
  stroke = null;
  /** @type {Rect | null} */
  selection = null;
  /**
   * A pattern waiting to be dropped, with the cell that it is centred on, and whether it is more than one edit holds.
   * @type {(Pattern & {at: Point, tooLarge: boolean}) | null}
   */
  ghost = null;
  /** @type {{start: Point, last: Point, moved: boolean} | null} */
  #press = null;
  #scene;
  #edits;

  /**
   * @param {Scene} scene
   * @param {Edits} edits
   */
  constructor(scene, edits) {
    super();
    this.#scene = scene;
    this.#edits = edits;
    scene.on("picture", () => this.selection && !covers(this.#bounds, this.selection) && this.select(null));
  }

  get pressed() {
    return this.#press !== null;
  }

  /** The cells that the ghost would cover. */
  get ghostBox() {
    if (!this.ghost) return null;
    const { at, grid } = this.ghost;
    return { x: at.x - (grid.width >> 1), y: at.y - (grid.height >> 1), width: grid.width, height: grid.height };
  }

  get #bounds() {
    return whole(this.#scene.picture?.shape ?? { width: 0, height: 0 });
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.tool = tool;
    this.dismiss();
  }

  /** Lets go of the stroke, the ghost and the selection. */
  dismiss() {
    this.ghost = this.selection = null;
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
    if (cell && this.ghost) this.ghost.at = cell;
    if (cell && this.#press) this.#drag(this.#press, cell);
    this.emit("aim");
  }

  /** Begins a stroke or a selection at the aim. */
  press() {
    const { aim, tool } = this;
    if (!aim || this.ghost || tool === "hand") return;
    if (tool === "select") {
      this.selection = null;
    } else {
      const { obstacle } = this.#edits;
      if (obstacle) return refuse(obstacle);
      this.stroke = { cells: new Map(), alive: tool === "pen" };
      this.#paint(aim);
    }
    this.#press = { start: aim, last: aim, moved: false };
    this.emit("change");
  }

  /** A stroke goes as one command, because single cells would die one by one in a running jar. */
  release() {
    const { stroke } = this;
    const press = this.#press;
    this.cancel();
    if (!stroke || !press || stroke.cells.size === 0) return;
    if (stroke.alive && !press.moved) attempt(this.#edits.toggle(press.start));
    else attempt(this.#edits.set({ cells: [...stroke.cells.values()], alive: stroke.alive }));
  }

  cancel() {
    this.#press = this.stroke = null;
    this.emit("change");
  }

  /** @param {Rect | null} cells */
  select(cells) {
    const within = cells && intersect(cells, this.#bounds);
    this.selection = within?.width && within.height ? within : null;
    this.emit("change");
  }

  /**
   * @param {Pattern} pattern
   * @param {Point} at
   */
  pickUp(pattern, at) {
    this.dismiss();
    this.ghost = { ...pattern, at, tooLarge: pattern.grid.population() > MOST_CELLS };
    this.emit("change");
  }

  async drop() {
    const { ghost, ghostBox } = this;
    if (!ghost || !ghostBox) return;
    this.dismiss();
    const dropped = await attempt(this.#edits.stamp(ghost.grid, { x: ghostBox.x, y: ghostBox.y }));
    // A refused pattern stays in hand, to try elsewhere or later.
    if (dropped === null && !this.ghost) this.pickUp(ghost, ghost.at);
  }

  /** The selected cells, or null after saying why they cannot be had. */
  selected() {
    const { picture } = this.#scene;
    if (picture && this.selection && covers(picture.view, this.selection)) return crop(picture, this.selection);
    refuse(t(this.selection ? "selection.outOfView" : "selection.none"));
    return null;
  }

  async erase() {
    const grid = this.selected();
    if (grid && this.selection)
      await attempt(this.#edits.set({ cells: cellsToErase(grid, this.selection), alive: false }));
  }

  /** @param {Turn} turn for the ghost, or else for the selected cells where they lie */
  async turn(turn) {
    if (this.ghost) {
      this.ghost = { ...this.ghost, grid: turned(this.ghost.grid, turn) };
      return this.emit("change");
    }
    const [grid, from] = [this.selected(), this.selection];
    if (!grid || !from) return;
    const result = turned(grid, turn);
    const { width, height } = result;
    // Truncating, rather than rounding down, brings four turns back to the same place.
    const to = {
      x: from.x + Math.trunc((from.width - width) / 2),
      y: from.y + Math.trunc((from.height - height) / 2),
      width,
      height,
    };
    if (!covers(this.#bounds, to)) return refuse(t("selection.noRoom"));
    const done = this.#edits.set(
      { cells: cellsToErase(grid, from), alive: false },
      { cells: cellsAt(result, to), alive: true },
    );
    if ((await attempt(done)) !== null && this.selection === from) this.select(to);
  }

  /**
   * @param {{start: Point, last: Point, moved: boolean}} press
   * @param {Point} cell
   */
  #drag(press, cell) {
    press.moved ||= cell.x !== press.start.x || cell.y !== press.start.y;
    if (this.stroke) for (const between of line(press.last, cell)) this.#paint(between);
    else this.select(spanning(press.start, cell));
    press.last = cell;
  }

  /** @param {Point} cell */
  #paint(cell) {
    const bounds = this.#bounds;
    if (this.stroke && this.stroke.cells.size < MOST_CELLS && contains(bounds, cell)) {
      this.stroke.cells.set(cell.y * bounds.width + cell.x, [cell.x, cell.y]);
    }
  }
}

/** The most cells of a selection that are all named when it is erased. */
const MOST_SWEPT = 4096;

/**
 * The cells to kill to empty a selection. In a running jar they will have moved on by then, so a small one is swept whole.
 * @param {import("../wire/grid.js").Grid} grid
 * @param {Rect} box
 * @returns {Cell[]}
 */
function cellsToErase(grid, box) {
  const area = box.width * box.height;
  if (area > MOST_SWEPT) return cellsAt(grid, box);
  return Array.from({ length: area }, (_, at) => [box.x + (at % box.width), box.y + Math.floor(at / box.width)]);
}
