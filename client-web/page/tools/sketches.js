/** Edits in the making: tells the others of this visitor's, and keeps theirs for the glass to draw. */

import { throttled } from "../base/animation.js";
import { Emitter } from "../base/emitter.js";
import { boundsOf, contains, intersect, whole } from "../base/geometry.js";
import { cellsAt } from "../patterns/pattern.js";

/** @import { Jar } from "../link/jar.js" */
/** @import { Person, Sketch } from "../link/messages.js" */
/** @import { Editor } from "./editor.js" */

/** The server's limit. Of a longer stroke the newest cells are sent, inside its outline. */
const MOST_CELLS = 128;
const SEND_EVERY_MS = 120;
/** The server forgets a sketch after five seconds, and need not say so. */
const LIFE_MS = 6000;

/** @typedef {{change: void}} Events */

/** @extends {Emitter<Events>} */
export class Sketches extends Emitter {
  /** @type {(Person & Sketch)[]} */
  others = [];
  #expiry = 0;
  #sent = "{}";

  /**
   * @param {Jar} jar
   * @param {Editor} editor
   */
  constructor(jar, editor) {
    super();
    jar.on("hands", ({ sketches = [] }) => this.#show(sketches.filter(({ id }) => id !== jar.you.id)));
    jar.on("link", () => this.#show([]));
    const tellSoon = throttled(() => this.#tell(jar, editor), SEND_EVERY_MS);
    editor.on(["aim", "change"], tellSoon);
  }

  /** @param {(Person & Sketch)[]} sketches */
  #show(sketches) {
    if (sketches.length === 0 && this.others.length === 0) return;
    this.others = sketches;
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.#show([]), LIFE_MS);
    this.emit("change");
  }

  /**
   * @param {Jar} jar
   * @param {Editor} editor
   */
  #tell(jar, editor) {
    if (!jar.status || jar.presence.count < 2 || jar.forbids("set")) return;
    const sketch = sketchOf(editor, jar.status);
    const text = JSON.stringify(sketch);
    if (text === this.#sent) return;
    this.#sent = text;
    // A lost sketch is not worth a word.
    jar.send({ type: "sketch", ...sketch }).catch(() => {});
  }
}

/**
 * @param {Editor} editor
 * @param {{width: number, height: number}} jarSize
 * @returns {Sketch}
 */
function sketchOf({ stroke, inHand, ghost }, jarSize) {
  if (stroke?.cells.size) {
    const cells = [...stroke.cells.values()];
    const outline = cells.length > MOST_CELLS ? boundsOf(cells) : null;
    return { cells: cells.slice(-MOST_CELLS), alive: stroke.alive, outline };
  }
  if (!inHand) return {};
  const bounds = whole(jarSize);
  const outline = intersect(inHand.box, bounds);
  if (outline.width === 0 || outline.height === 0) return {};
  if (ghost?.tooLarge || inHand.grid.population() > MOST_CELLS) return { outline };
  return {
    cells: cellsAt(inHand.grid, inHand.box).filter(([x, y]) => contains(bounds, { x, y })),
    alive: true,
    outline,
  };
}
