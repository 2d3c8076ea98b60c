/** The keyboard: Golly's keys, and a cell cursor so that drawing needs no mouse. */

import { byId } from "../base/dom.js";
import { ARROWS, clamp, contains, whole } from "../base/geometry.js";
import { turnDial } from "../machine/dial.js";
import { attempt } from "../machine/notices.js";
import { goToNewestSign } from "../machine/signs.js";

/** @import { App } from "../app.js" */

/** Keys that press a control of the machine, by the control's id. @type {Record<string, string>} */
const CONTROLS = {
  Enter: "run",
  "[": "zoom-out",
  "]": "zoom-in",
  f: "fit",
  a: "tool-spark",
  1: "tool-glider",
  2: "tool-spaceship",
  3: "tool-gun",
  4: "tool-acorn",
  c: "pick-colour",
  m: "pick-sign",
  p: "tool-pen",
  e: "tool-eraser",
  s: "tool-select",
  h: "tool-hand",
  z: "undo",
  "?": "open-help",
};

/** Inputs that have no use for letters, and so leave them to the shortcuts. */
const WORDLESS = "[type=checkbox], [type=radio], [type=range]";

/** Keys that act once, however long they are held. */
const SWITCHES = ["f", "m", "c", "d", "o", "r", "j", "Delete", "Backspace"];
/** Keys that repeat no faster than the jar answers, so that they end when they are let go. */
const PACED = ["z", "n"];
/** Keys that move the selected cells for as long as they are held. The jar hears of it when they are let go. */
const MOVES = ["<", ">", "x", "y", "Shift", "Escape", ...Object.keys(ARROWS)];
/** With Shift, an arrow takes a ghost this far. */
const LONG_NUDGE = 10;
/** In CSS pixels: where cells are too small to edit, the cursor zooms in to this. */
const CURSOR_CELL = 8;

const WITHOUT_GLASS = ["Enter", " ", "+", "=", "-"];

/**
 * Whether an event belongs to a control that takes text, or to a question that is being asked.
 * @param {Event} event
 */
export function isTyping({ target }) {
  return target instanceof Element && target.closest(`input:not(${WORDLESS}), textarea, select, dialog`) !== null;
}

/** @param {App} app */
export function mountKeys(app) {
  const { editor, edits, deeds, camera, coverage, scene, drawers, glass } = app;

  let shiftDragging = false;
  /** What a click left the focus on. Unlike a control that was reached by keyboard, it has no claim on the keys. */
  let clicked = /** @type {Element | null} */ (null);
  addEventListener("click", ({ detail, target }) => {
    if (detail === 0 || (target instanceof Element && target.closest("dialog"))) return;
    const { activeElement } = document;
    // A question gives the focus back to the key that raised it.
    clicked = activeElement?.closest("dialog") && target instanceof Element ? target.closest("button") : activeElement;
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Tab" && !document.querySelector("dialog[open]")) clicked = null;
  });

  /** @type {Record<string, (event: KeyboardEvent) => unknown>} */
  const actions = {
    " ": ({ repeat }) => attempt(deeds.step(1, repeat)),
    "+": () => turnDial("speed", 1),
    "=": () => turnDial("speed", 1),
    "-": () => turnDial("speed", -1),
    "<": () => editor.turn("left"),
    ">": () => editor.turn("right"),
    x: () => editor.turn("flipX"),
    y: () => editor.turn("flipY"),
    b: () => attempt(import("../glass/history.js").then(({ stepBack }) => stepBack(app))),
    r: () => attempt(deeds.reset()),
    n: ({ repeat }) => attempt(deeds.step(deeds.stride, repeat)),
    j: () => drawers.open("time").then(() => document.getElementById("go-to")?.focus()),
    ".": () => editor.use(({ advanceInHand }) => advanceInHand(app)),
    ",": () => editor.ghost && editor.use(() => editor.ghost?.retreat()),
    o: () => editor.ghost?.nextMode(),
    l: () => scene.goLive(),
    d: () => draw(),
    g: () => goToNewestSign(),
    Delete: () => editor.erase(),
    Backspace: () => editor.erase(),
  };

  function cursor() {
    const { aim } = editor;
    return aim && contains(whole(camera.jar), aim) ? aim : null;
  }

  /** @param {[number, number]} step */
  function moveCursor([dx, dy]) {
    const from = cursor();
    const { x, y } = from ? { x: from.x + dx, y: from.y + dy } : camera.centre;
    const cell = {
      x: clamp(Math.floor(x), 0, camera.jar.width - 1),
      y: clamp(Math.floor(y), 0, camera.jar.height - 1),
    };
    editor.aimAt(cell, true);
    if (editor.tooFine) camera.reveal(cell, CURSOR_CELL);
    else if (!contains(camera.visible, cell)) camera.goTo(cell);
  }

  /** @param {KeyboardEvent} event */
  function arrow({ key, shiftKey }) {
    const [dx, dy] = ARROWS[key];
    glass.canvas.focus();
    if (editor.ghost) return editor.nudge(shiftKey ? [dx * LONG_NUDGE, dy * LONG_NUDGE] : [dx, dy]);
    if (editor.selection && !shiftKey && !editor.pressed && !edits.obstacle) return editor.nudge([dx, dy]);
    // Shift drags, as a held mouse button does.
    if (shiftKey && !editor.pressed) {
      editor.press();
      shiftDragging = true;
    }
    moveCursor([dx, dy]);
  }

  function draw() {
    if (editor.ghost) return editor.ghost.drop();
    if (!cursor() || editor.tooFine) return moveCursor([0, 0]);
    editor.press();
    editor.release();
  }

  /** Lets go of one thing at a time. */
  function backOut() {
    if (editor.ghost || editor.sign || editor.selection || editor.pressed) editor.dismiss();
    else if (drawers.current) drawers.close();
    else scene.goLive();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {(() => unknown) | undefined}
   */
  function actionFor(event) {
    const target = /** @type {Element} */ (event.target);
    const key = keyOf(event);
    if (key === "Escape") return target.closest("dialog") ? undefined : backOut;
    if (isTyping(event)) return;
    // Behind a wide drawer nothing may be changed unseen, but a key that is still on show keeps its shortcut.
    if (drawers.hidesGlass && !(WITHOUT_GLASS.includes(key) && byId("run").offsetParent) && key !== "?") return;
    const isMouseFocus = target === clicked && !(drawers.hidesGlass && target.closest("#drawer"));
    const free = target === document.body || target === glass.canvas || isMouseFocus;
    if (event.repeat && PACED.includes(key) && deeds.busy) return () => {};
    // AltGr, which many layouts need for brackets, reports as Ctrl and Alt together.
    if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) {
      if (event.altKey || event.shiftKey) return;
      if (key === "a" && free) return () => attempt(coverage.extent().then((all) => editor.select(all)));
      return key === "z" ? () => byId("undo").click() : undefined;
    }
    if (key in ARROWS) {
      const isInHand = free && (editor.ghost || editor.selection);
      const isTaken = target.closest("input:not([type=checkbox])") || (target.closest("#drawer, input") && !isInHand);
      return isTaken ? undefined : () => arrow(event);
    }
    if (!free && (key === "Enter" || key === " ")) return;
    if (event.repeat && (SWITCHES.includes(key) || key === "Enter")) return () => {};
    if (key === "Enter" && (editor.ghost || editor.sign)) return draw;
    return key in CONTROLS ? () => byId(CONTROLS[key]).click() : actions[key] && (() => actions[key](event));
  }

  document.addEventListener("keydown", (event) => {
    // A browser that fills in a field sends a keydown without a key.
    const action = event.defaultPrevented || !event.key ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!editor.moved || MOVES.includes(keyOf(event))) return action();
    // Whatever comes next comes after the move.
    editor.settle();
    editor.use(action);
  });

  function endShiftDrag() {
    if (shiftDragging && editor.pressed) editor.release();
    shiftDragging = false;
  }
  document.addEventListener("keyup", ({ key }) =>
    key === "Shift" && shiftDragging ? endShiftDrag() : editor.settle(),
  );
  addEventListener("blur", () => {
    endShiftDrag();
    editor.settle();
  });
}

/** @param {KeyboardEvent} event */
function keyOf({ key }) {
  return key.length === 1 ? key.toLowerCase() : key;
}
