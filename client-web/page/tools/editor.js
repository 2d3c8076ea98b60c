/** The tools, and what each does with a press, a drag and a release. Pointer and keyboard both come through here. */

import { Emitter } from "../base/emitter.js";
import { centredOn, contains, covers, intersect, line, spanning, whole } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { attempt, refuse } from "../machine/notices.js";
import { isFavourite } from "../patterns/favourites.js";
import { cellsAt, crop, turned } from "../patterns/pattern.js";
import { MOST_CELLS } from "./edits.js";
import { Launcher } from "./launcher.js";

/** @import { Cell, Point, Rect } from "../base/geometry.js" */
/** @import { Scene } from "../glass/scene.js" */
/** @import { Jar } from "../link/jar.js" */
/** @import { Favourite } from "../patterns/favourites.js" */
/** @import { Grid } from "../wire/grid.js" */
/** @import { Pattern, Turn } from "../patterns/pattern.js" */
/** @import { Edits } from "./edits.js" */
/** @typedef {"spark" | Favourite | "pen" | "eraser" | "select" | "hand"} Tool */
/** @typedef {{tool: Tool | "sign", start: Point, last: Point, moved: boolean}} Press */

/**
 * `aim` is the cell pointed at, `sign` a sign that has been put down, and `change` everything else.
 * @typedef {{change: void, aim: void, sign: Point & {sign: string}}} Events
 */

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
  /** @type {{cells: Map<number, Cell>, alive: boolean} | null} */
  stroke = null;
  /** @type {Rect | null} */
  selection = null;
  /**
   * A pattern waiting to be dropped, with the cell that it is centred on, and whether it is more than one edit holds.
   * @type {(Pattern & {at: Point, tooLarge: boolean}) | null}
   */
  ghost = null;
  /** @type {Press | null} */
  #press = null;
  /** Whether the aim has moved since the last release. A lifted finger leaves its aim behind. */
  #hovering = false;
  #launcher;
  #jar;
  #scene;
  #edits;

  /**
   * @param {Jar} jar
   * @param {Scene} scene
   * @param {Edits} edits
   */
  constructor(jar, scene, edits) {
    super();
    this.#launcher = new Launcher(jar, scene, edits);
    this.#jar = jar;
    this.#scene = scene;
    this.#edits = edits;
    scene.on("picture", () => this.selection && !covers(this.#bounds, this.selection) && this.select(null));
    jar.on("status", () => this.emit("change"));
  }

  /**
   * What a press does now.
   * @returns {Tool | "sign"}
   */
  get tool() {
    return this.sign ? "sign" : (this.chosen ?? (this.#jar.isLively ? "spark" : "pen"));
  }

  /** Whether the tool drops something at a tap, so that a drag only aims it. */
  get launches() {
    return this.tool === "spark" || isFavourite(this.tool);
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
    if (ghost) return { grid: ghost.grid, box: centredOn(ghost.at, ghost.grid) };
    const press = this.#press;
    const name = press ? launchedBy(press) : this.tool;
    const cell = press?.start ?? (this.#hovering && !this.#edits.obstacle ? this.aim : null);
    return cell && isFavourite(name) ? this.#launcher.preview(name, cell) : null;
  }

  get #bounds() {
    return whole(this.#scene.picture?.shape ?? { width: 0, height: 0 });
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
    this.selection = null;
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
    if (cell && this.ghost) this.ghost.at = cell;
    if (cell && this.#press) this.#drag(this.#press, cell);
    this.emit("aim");
  }

  /** Begins a stroke, a selection or a flick at the aim. */
  press() {
    const { aim, tool } = this;
    if (!aim || this.ghost || tool === "hand") return;
    const { obstacle } = this.#edits;
    if (obstacle && tool !== "select" && tool !== "sign") return refuse(obstacle);
    if (tool === "pen" || tool === "eraser") {
      this.stroke = { cells: new Map(), alive: tool === "pen" };
      this.#paint(aim);
    } else {
      this.selection = null;
    }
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
    if (stroke.alive && !press.moved) attempt(this.#edits.toggle(press.start));
    else attempt(this.#edits.set({ cells: [...stroke.cells.values()], alive: stroke.alive }));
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
    const { ghost } = this;
    if (!ghost) return;
    this.dismiss();
    const dropped = await attempt(this.#edits.stamp(ghost.grid, centredOn(ghost.at, ghost.grid)));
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

  /** @param {Turn} turn for the ghost or the favourite in hand, or else for the selected cells where they lie */
  async turn(turn) {
    if (this.ghost) {
      this.ghost = { ...this.ghost, grid: turned(this.ghost.grid, turn) };
      return this.emit("change");
    }
    if (isFavourite(this.tool) && !this.selection) {
      this.#launcher.turn(turn);
      return this.emit("change");
    }
    const grid = this.selected();
    const from = this.selection;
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
   * @param {Press} press
   * @param {Point} cell
   */
  #drag(press, cell) {
    const isAway = cell.x !== press.start.x || cell.y !== press.start.y;
    press.moved ||= isAway;
    if (this.stroke) {
      for (const between of line(press.last, cell)) this.#paint(between);
    } else if (press.tool === "select") {
      this.select(spanning(press.start, cell));
    } else if (press.tool !== "sign" && isAway) {
      this.#launcher.direction = { x: cell.x - press.start.x, y: cell.y - press.start.y };
    }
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

/**
 * The tool of a press, except that a flick of the spark sends a glider.
 * @param {Press} press
 */
function launchedBy({ tool, moved }) {
  return tool === "spark" && moved ? "glider" : tool;
}

/** The most cells of a selection that are all named when it is erased. */
const MOST_SWEPT = 4096;

/**
 * The cells to kill to empty a selection. In a running jar they will have moved on by then, so a small one is swept whole.
 * @param {Grid} grid
 * @param {Rect} box
 * @returns {Cell[]}
 */
function cellsToErase(grid, box) {
  const area = box.width * box.height;
  if (area > MOST_SWEPT) return cellsAt(grid, box);
  return Array.from({ length: area }, (_, at) => [box.x + (at % box.width), box.y + Math.floor(at / box.width)]);
}
