/** Moves a camera by drag, wheel, pinch and keys. */

/** @import { OrbitCamera } from "./camera.js" */

const RADIANS_A_PIXEL = 0.007;
const KEY_RADIANS = 0.12;
const KEY_ZOOM = 1.2;
const WHEEL_PIXELS_A_DOUBLING = 400;
const PIXELS_A_WHEEL_LINE = 30;

/** @type {Record<string, (camera: OrbitCamera) => void>} */
const KEYS = {
  ArrowLeft: (camera) => camera.orbit(KEY_RADIANS, 0),
  ArrowRight: (camera) => camera.orbit(-KEY_RADIANS, 0),
  ArrowUp: (camera) => camera.orbit(0, -KEY_RADIANS),
  ArrowDown: (camera) => camera.orbit(0, KEY_RADIANS),
  "]": (camera) => camera.magnify(KEY_ZOOM),
  "[": (camera) => camera.magnify(1 / KEY_ZOOM),
  f: (camera) => camera.swoop(1),
};

/**
 * @param {HTMLElement} surface
 * @param {OrbitCamera} camera
 * @param {() => void} onMove
 */
export function attachOrbit(surface, camera, onMove) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  });
  surface.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) camera.magnify(gap(event, other) / gap(last, other));
    else camera.orbit((last.x - event.x) * RADIANS_A_PIXEL, (event.y - last.y) * RADIANS_A_PIXEL);
    onMove();
  });
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_A_WHEEL_LINE);
      camera.magnify(2 ** (-pixels / WHEEL_PIXELS_A_DOUBLING));
      onMove();
    },
    { passive: false },
  );
  surface.addEventListener("keydown", (event) => {
    const move = KEYS[event.key];
    if (!move || event.metaKey || event.ctrlKey !== event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    move(camera);
    onMove();
  });
}

/** @type {(a: PointerEvent, b: PointerEvent) => number} */
function gap(a, b) {
  return Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
}
