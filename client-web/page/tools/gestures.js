/** Mouse, pen and fingers on the glass. */

/** @import { App } from "../app.js" */
/** @import { Point } from "../base/geometry.js" */

/** In CSS pixels: a press that wanders less is still a click, even where that crosses into the next cell. */
const SLOP = { mouse: 3, touch: 8 };
/** A flick must go further, so that a hasty tap is still a spark. */
const LEAST_FLICK = 16;
const WHEEL_ZOOM = 0.002;
/** A trackpad's pinch arrives as a wheel event with Ctrl held, in much smaller steps. */
const PINCH_ZOOM = 0.01;
const LINE_PIXELS = 32;

/** @param {App} app */
export function mountGestures({ glass, camera, coverage, editor }) {
  const { canvas } = glass;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {{kind: "tool" | "pan" | "ghost", start: Point, dragging: boolean} | null} */
  let gesture = null;

  /** @param {PointerEvent} event */
  function kindOf(event) {
    if (pointers.size > 1 || event.button !== 0) return "pan";
    if (editor.ghost) return "ghost";
    if (editor.tool === "sign") return "tool";
    return editor.tool === "hand" || coverage.far ? "pan" : "tool";
  }

  canvas.addEventListener("pointerdown", (event) => {
    const start = glass.pixelOf(event);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, start);
    editor.cancel();
    gesture = { kind: kindOf(event), start, dragging: pointers.size > 1 || event.button !== 0 };
    if (!gesture.dragging) editor.aimAt(camera.cellAt(start));
    if (gesture.kind === "tool") editor.press();
  });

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
    // A quick curve arrives as one event with its path folded inside.
    for (const part of event.getCoalescedEvents?.() ?? []) editor.aimAt(camera.cellAt(glass.pixelOf(part)));
    editor.aimAt(camera.cellAt(pixel));
  });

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
    // A finger hides what is under it, so it only moves the ghost, and the Drop key does the rest.
    else if (kind === "ghost" && event.pointerType !== "touch") editor.drop();
    else if (kind === "pan" && !dragging && coverage.far) camera.zoomBy(4, start);
  });

  canvas.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    if (pointers.size === 0) gesture = null;
    editor.cancel();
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
      editor.aimAt(camera.cellAt(pixel));
    },
    { passive: false },
  );
}

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
