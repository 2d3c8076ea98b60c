/** A lesson's board, to draw on with a mouse, a finger or the keys. */

import { context2d, h } from "../base/dom.js";
import { ARROWS, line } from "../base/geometry.js";
import { keepSharp } from "../base/screen.js";
import { t } from "../lang/index.js";
import { mayDraw } from "./course.js";
import { paintBoard } from "./paint.js";
import { holds } from "./world.js";

/** @import { Attempt } from "./attempt.js" */
/** @import { Cell } from "../base/geometry.js" */

export class Board {
  #canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": t("lessons.board") });
  #spoken = h("p", { class: "unseen", "aria-live": "polite" });
  element = h("div", { class: "lesson-board" }, this.#canvas, this.#spoken);
  #attempt;
  #onEdit;
  /** @type {Cell} */
  #cursor;
  /** @type {{last: Cell, alive: boolean} | null} */
  #stroke = null;
  destroy = keepSharp(this.#canvas, () => this.paint());

  /**
   * @param {Attempt} attempt
   * @param {() => void} onEdit called after the board has changed or rewound the attempt
   */
  constructor(attempt, onEdit) {
    this.#attempt = attempt;
    this.#onEdit = onEdit;
    const { board, closeUp, zone } = attempt.lesson;
    const area = zone ?? closeUp ?? board;
    this.#cursor = [area.x + Math.floor(area.width / 2), area.y + Math.floor(area.height / 2)];

    const canvas = this.#canvas;
    canvas.style.aspectRatio = `${board.width} / ${board.height}`;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", () => {
      this.#stroke = null;
    });
    canvas.addEventListener("keydown", (event) => this.#key(event));
    for (const type of ["focus", "blur"]) canvas.addEventListener(type, () => this.paint());
  }

  paint() {
    paintBoard(context2d(this.#canvas), this.#attempt, this.#canvas.matches(":focus-visible") ? this.#cursor : null);
  }

  /** The area, in CSS pixels, in which the last generation changed the picture. */
  changedPixels() {
    const { now, before, view } = this.#attempt;
    const changed = [...now.cells(), ...before.cells()].filter(
      (cell) => holds(view, cell) && now.has(cell) !== before.has(cell),
    );
    return changed.length * (this.#canvas.clientWidth / view.width) ** 2;
  }

  /**
   * Flips a cell. During playback the drawing comes back first, since the cell was chosen on another picture.
   * @param {Cell} cell
   * @returns {boolean} whether it was the drawing that was touched
   */
  #flip(cell) {
    const attempt = this.#attempt;
    const wasDrawing = attempt.isDrawing;
    if (wasDrawing) attempt.draw(cell, !attempt.now.has(cell));
    else attempt.rewind();
    this.#onEdit();
    return wasDrawing;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const cell = this.#cellAt(event);
    const alive = !this.#attempt.now.has(cell);
    if (!this.#flip(cell)) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#stroke = { last: cell, alive };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#stroke || !event.isPrimary) return;
    const { last, alive } = this.#stroke;
    const cell = this.#cellAt(event);
    const fresh = line({ x: last[0], y: last[1] }, { x: cell[0], y: cell[1] }).slice(1);
    for (const { x, y } of fresh) this.#attempt.draw([x, y], alive);
    this.#stroke.last = cell;
    if (fresh.length > 0) this.#onEdit();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    const { lesson } = this.#attempt;
    if (arrow) {
      /** @type {Cell} */
      const next = [this.#cursor[0] + arrow[0], this.#cursor[1] + arrow[1]];
      if (holds(lesson.closeUp ?? lesson.board, next)) this.#cursor = next;
      this.paint();
    } else {
      this.#flip(this.#cursor);
    }
    const { now, view } = this.#attempt;
    const [x, y] = this.#cursor;
    const place = { column: x - view.x + 1, row: y - view.y + 1, count: now.neighbours(this.#cursor) };
    const state = t(now.has(this.#cursor) ? "lessons.cell.alive" : "lessons.cell.empty", place);
    this.#spoken.textContent = mayDraw(lesson, this.#cursor) ? state : `${state} ${t("lessons.cell.fixed")}`;
  }

  /**
   * @param {PointerEvent} event
   * @returns {Cell}
   */
  #cellAt({ clientX, clientY }) {
    const { view } = this.#attempt;
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return [
      view.x + Math.floor(((clientX - left) / width) * view.width),
      view.y + Math.floor(((clientY - top) / height) * view.height),
    ];
  }
}
