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
  " ": "step",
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

/** Keys that switch something to and fro, and so do it once however long they are held. */
const SWITCHES = ["f", "m", "c"];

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
  const { editor, camera, scene, drawers, glass } = app;

  let shiftDragging = false;

  /** @type {Record<string, () => unknown>} */
  const actions = {
    "+": () => turnDial("speed", 1),
    "=": () => turnDial("speed", 1),
    "-": () => turnDial("speed", -1),
    "<": () => editor.turn("left"),
    ">": () => editor.turn("right"),
    x: () => editor.turn("flipX"),
    y: () => editor.turn("flipY"),
    b: () => attempt(import("../glass/history.js").then(({ stepBack }) => stepBack(app))),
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
    const from = editor.ghost?.at ?? cursor();
    const { x, y } = from ? { x: from.x + dx, y: from.y + dy } : camera.centre;
    const cell = {
      x: clamp(Math.floor(x), 0, camera.jar.width - 1),
      y: clamp(Math.floor(y), 0, camera.jar.height - 1),
    };
    editor.aimAt(cell, true);
    if (!contains(camera.visible, cell)) camera.goTo(cell);
  }

  function draw() {
    if (editor.ghost) return editor.drop();
    if (!cursor()) return moveCursor([0, 0]);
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
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Escape") return target.closest("dialog") ? undefined : backOut;
    if (isTyping(event)) return;
    // Behind a wide drawer nothing may be changed unseen, but a key that is still on show keeps its shortcut.
    if (drawers.hidesGlass && !(WITHOUT_GLASS.includes(key) && byId("run").offsetParent) && key !== "?") return;
    // AltGr, which many layouts need for brackets, reports as Ctrl and Alt together.
    if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) {
      if (event.altKey || event.shiftKey) return;
      if (key === "a" && target === glass.canvas) return () => editor.select(whole(camera.jar));
      return key === "z" ? () => byId("undo").click() : undefined;
    }
    const free = target === document.body || target === glass.canvas;
    if (!free && (key === "Enter" || key === " " || (key in ARROWS && target.closest("#drawer, input")))) return;
    if (key in ARROWS) {
      return () => {
        glass.canvas.focus();
        // Shift drags, as a held mouse button does.
        if (event.shiftKey && !editor.pressed) {
          editor.press();
          shiftDragging = true;
        }
        moveCursor(ARROWS[key]);
      };
    }
    if (event.repeat && SWITCHES.includes(key)) return;
    if (key === "Enter" && (editor.ghost || editor.sign)) return draw;
    return key in CONTROLS ? () => byId(CONTROLS[key]).click() : actions[key];
  }

  document.addEventListener("keydown", (event) => {
    // A browser that fills in a field sends a keydown without a key.
    const action = event.defaultPrevented || !event.key ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });

  function endShiftDrag() {
    if (shiftDragging && editor.pressed) editor.release();
    shiftDragging = false;
  }
  document.addEventListener("keyup", ({ key }) => key === "Shift" && endShiftDrag());
  addEventListener("blur", endShiftDrag);
}
