/** A small map of the whole jar, shown once the visitor has zoomed in or panned. Pressing it moves the camera. */

import { throttled } from "../base/animation.js";
import { byId, context2d } from "../base/dom.js";
import { covers, whole } from "../base/geometry.js";
import { palette, paletteEvents } from "./palette.js";
import { Raster } from "./raster.js";

/** @import { App } from "../app.js" */

const SIDE = 128;
/** Seldom enough never to flash. */
const REDRAW_MS = 500;

/** @param {App} app */
export function mountMinimap({ scene, camera, coverage }) {
  const map = byId("minimap");
  const canvas = byId("minimap-cells", HTMLCanvasElement);
  const frame = byId("minimap-frame");
  const raster = new Raster();

  function redraw() {
    const { picture } = scene;
    if (map.hidden || !picture) return;
    const { overview } = coverage;
    const context = context2d(canvas);
    context.clearRect(0, 0, canvas.width, canvas.height);
    if (covers(picture.view, whole(camera.jar))) raster.paintWhole(picture.grid, SIDE, palette().cells.live);
    else if (overview) raster.paintOverview(overview, palette().cells.live);
    else return;
    Object.assign(canvas, { width: raster.canvas.width, height: raster.canvas.height });
    context.drawImage(raster.canvas, 0, 0);
  }

  const redrawSoon = throttled(redraw, REDRAW_MS);

  camera.on("move", () => {
    const { visible, jar } = camera;
    const wasHidden = map.hidden;
    map.hidden = camera.framing !== "free" || visible.width * visible.height > 0.8 * jar.width * jar.height;
    const longest = Math.max(jar.width, jar.height);
    map.style.setProperty("--wide", String(jar.width / longest));
    map.style.setProperty("--high", String(jar.height / longest));
    frame.style.left = `${(100 * visible.x) / jar.width}%`;
    frame.style.top = `${(100 * visible.y) / jar.height}%`;
    frame.style.width = `${(100 * visible.width) / jar.width}%`;
    frame.style.height = `${(100 * visible.height) / jar.height}%`;
    if (wasHidden) redraw();
  });
  scene.on("picture", redrawSoon);
  coverage.on("change", redrawSoon);
  paletteEvents.on("change", redraw);

  /** @param {PointerEvent} event */
  function steer(event) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    camera.goTo({
      x: ((event.clientX - left) / width) * camera.jar.width,
      y: ((event.clientY - top) / height) * camera.jar.height,
    });
  }
  map.addEventListener("pointerdown", (event) => {
    map.setPointerCapture(event.pointerId);
    steer(event);
  });
  map.addEventListener("pointermove", (event) => map.hasPointerCapture(event.pointerId) && steer(event));
}
