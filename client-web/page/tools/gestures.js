/** Mouse, pen and fingers on the glass. */

import { contains, copiesOf } from "../base/geometry.js";

/** @import { App } from "../app.js" */
/** @import { Point } from "../base/geometry.js" */

/** @typedef {"tool" | "pan" | "nudge" | "aim" | "drop"} Kind `nudge` drags the selection; the last two are for a ghost */

/** In CSS pixels: a press that wanders less is still a click, even where that crosses into the next cell. */
const SLOP = { mouse: 3, touch: 8 };
/** A flick must go further, so that a hasty tap is still a spark. */
const LEAST_FLICK = 16;
/** A press this soon after a release, and this near to it, is the second half of a double click or tap. */
const DOUBLE = { ms: 500, mouse: 5, touch: 24 };
const WHEEL_ZOOM = 0.002;
/** A trackpad's pinch arrives as a wheel event with Ctrl held, in much smaller steps. */
const PINCH_ZOOM = 0.01;
const LINE_PIXELS = 32;

/** @param {App} app */
export function mountGestures({ glass, scene, camera, coverage, editor, edits }) {
  const { canvas } = glass;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** `ghostWas` is where the ghost hovered before. @type {{kind: Kind, start: Point, dragging: boolean, ghostWas?: Point} | null} */
  let gesture = null;
  /** The last release anywhere on the page, unless it was a tool's. @type {PointerEvent | null} */
  let otherRelease = null;

  /**
   * The first click dropped a ghost, zoomed in, or pressed a key that has since gone. The second must not edit.
   * @param {PointerEvent} event
   */
  function isAftermath(event) {
    const reach = DOUBLE[event.pointerType === "touch" ? "touch" : "mouse"];
    return (
      otherRelease && event.timeStamp - otherRelease.timeStamp < DOUBLE.ms && distance(event, otherRelease) < reach
    );
  }
  addEventListener(
    "pointerup",
    (event) => {
      const isAiming = gesture?.kind === "tool" || gesture?.kind === "aim" || gesture?.dragging;
      otherRelease = isAiming ? null : event;
    },
    true,
  );

  // On a phone the bar lies over the dock, and Drop leaves a knob under the finger.
  addEventListener(
    "pointerdown",
    (event) => {
      const hasGone = otherRelease?.target instanceof Element && !otherRelease.target.isConnected;
      if (hasGone && isAftermath(event)) event.stopPropagation();
    },
    true,
  );

  /**
   * @param {PointerEvent} event
   * @param {Point} cell
   * @returns {Kind}
   */
  function kindOf(event, cell) {
    const { ghost, tool } = editor;
    if (pointers.size > 1 || event.button !== 0 || isAftermath(event)) return "pan";
    // A finger hides what is under it, so it only moves the ghost, and the Drop key does the rest.
    if (ghost) return event.pointerType === "touch" || (ghost.pinned && !contains(ghost.box, cell)) ? "aim" : "drop";
    if (tool === "sign") return "tool";
    // A finger has no arrow keys.
    if (tool === "select" && event.pointerType === "touch" && isSelected(cell) && !edits.obstacle) return "nudge";
    return tool === "hand" || coverage.far || editor.tooFine ? "pan" : "tool";
  }

  /** @param {Point} cell */
  function isSelected(cell) {
    const box = editor.moved?.box ?? editor.selection;
    return box && scene.picture && copiesOf(box, scene.picture.shape).some((copy) => contains(copy, cell));
  }

  /** Puts back what a finger has dragged, when that turns out to be the start of a pinch, or is called off. */
  function takeBackDrag() {
    if (gesture?.ghostWas) editor.ghost?.moveTo(gesture.ghostWas);
    if (gesture?.kind === "nudge" && editor.selection) editor.select({ ...editor.selection });
    editor.cancel();
  }

  canvas.addEventListener("pointerdown", (event) => {
    const start = glass.pixelOf(event);
    const cell = camera.cellAt(start);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, start);
    takeBackDrag();
    const dragging = pointers.size > 1 || event.button !== 0;
    const kind = kindOf(event, cell);
    gesture = { kind, start, dragging, ghostWas: kind === "aim" ? editor.ghost?.at : undefined };
    if (!dragging && (!editor.ghost || kind === "drop")) editor.aimAt(cell);
    if (kind === "tool") editor.press();
  });

  /** @param {PointerEvent} event */
  function carryGhost(event) {
    if (!editor.ghost) return;
    editor.ghost.pinned = false;
    editor.ghost.moveTo(camera.cellAt(glass.pixelOf(event)));
  }

  canvas.addEventListener("pointermove", (event) => {
    const pixel = glass.pixelOf(event);
    const last = pointers.get(event.pointerId);
    if (!gesture || !last) return editor.aimAt(camera.cellAt(pixel));
    // A second mouse button sends no pointerdown of its own.
    if (event.pointerType === "mouse" && event.buttons & 6 && gesture.kind !== "pan") {
      editor.cancel();
      gesture = { ...gesture, kind: "pan", dragging: true };
    }
    const mayFlick = gesture.kind === "tool" && editor.launches;
    const slop = mayFlick ? LEAST_FLICK : SLOP[event.pointerType === "touch" ? "touch" : "mouse"];
    gesture.dragging ||= distance(gesture.start, pixel) > slop * camera.ratio;
    if (!gesture.dragging) return;
    pointers.set(event.pointerId, pixel);
    if (gesture.kind === "pan") return pan(event.pointerId, last, pixel);
    if (gesture.kind === "nudge") return nudge(camera.cellAt(last), camera.cellAt(pixel));
    if (gesture.kind !== "tool") return carryGhost(event);
    // A quick curve arrives as one event with its path folded inside.
    for (const part of event.getCoalescedEvents?.() ?? []) editor.aimAt(camera.cellAt(glass.pixelOf(part)));
    editor.aimAt(camera.cellAt(pixel));
  });

  /** @type {(from: Point, to: Point) => void} */
  const nudge = (from, to) => distance(from, to) > 0 && editor.nudge([to.x - from.x, to.y - from.y]);

  /**
   * @param {number} id
   * @param {Point} from
   * @param {Point} to
   */
  function pan(id, from, to) {
    const other = [...pointers].find(([otherId]) => otherId !== id)?.[1];
    const share = other ? 0.5 : 1;
    camera.panBy((to.x - from.x) * share, (to.y - from.y) * share);
    if (other && distance(other, from) > 0) {
      camera.zoomBy(distance(other, to) / distance(other, from), { x: (other.x + to.x) / 2, y: (other.y + to.y) / 2 });
    }
  }

  canvas.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || pointers.size > 0 || !gesture) return;
    const { kind, dragging, start } = gesture;
    gesture = null;
    if (kind === "tool") editor.release();
    else if (kind === "nudge" && dragging) editor.settle();
    else if (kind === "nudge") editor.select(null);
    else if (kind === "aim") carryGhost(event);
    else if (kind === "drop") editor.ghost?.drop();
    else if (!dragging && (coverage.far || editor.tooFine)) camera.zoomBy(4, start);
  });

  canvas.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    takeBackDrag();
    if (pointers.size === 0) gesture = null;
  });
  // A lifted finger leaves its aim behind, for the magnifier and the labels.
  canvas.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && editor.aimAt(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
      const pixel = glass.pixelOf(event);
      const strength = event.ctrlKey && Math.abs(pixels) < 50 ? PINCH_ZOOM : WHEEL_ZOOM;
      camera.zoomBy(Math.exp(-pixels * strength), pixel);
      if (!editor.ghost) editor.aimAt(camera.cellAt(pixel));
    },
    { passive: false },
  );
}

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
