/** One pupil's go at one lesson: the drawing, and the playback that leaves it untouched. */

import { mayDraw } from "./course.js";
import { LessonWorld, LIFE } from "./world.js";

/** @import { Lesson } from "./course.js" */
/** @import { Cell } from "../base/geometry.js" */

export class Attempt {
  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.cells = lesson.start;
    this.rule = LIFE;
    this.now = new LessonWorld(this.cells);
    /** The generation before, against which births and deaths are shown. */
    this.before = this.now;
  }

  get isDrawing() {
    return this.now.generation === 0;
  }

  get view() {
    return (this.isDrawing && this.lesson.closeUp) || this.lesson.board;
  }

  /**
   * @param {Cell} cell passed over where the lesson does not allow drawing
   * @param {boolean} alive
   */
  draw(cell, alive) {
    if (!mayDraw(this.lesson, cell)) return;
    const others = this.cells.filter(([x, y]) => x !== cell[0] || y !== cell[1]);
    this.cells = alive ? [...others, cell] : others;
    this.rewind();
  }

  /** Removes all that the pupil could have drawn. */
  clear() {
    this.cells = this.cells.filter((cell) => !mayDraw(this.lesson, cell));
    this.rewind();
  }

  /** @param {string} rule */
  useRule(rule) {
    this.rule = rule;
    this.rewind();
  }

  rewind() {
    this.now = new LessonWorld(this.cells, this.rule);
    this.before = this.now;
  }

  step() {
    this.before = this.now;
    this.now = this.now.clone().step();
  }
}
