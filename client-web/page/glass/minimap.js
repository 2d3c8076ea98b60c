/** A small map of the whole jar, or of a plane's life, for a visitor who has zoomed in or panned. Pressing it moves the camera. */

import { throttled } from "../base/animation.js";
import { byId, context2d } from "../base/dom.js";
import { boundsOf, covers, isPlane, whole } from "../base/geometry.js";
import { palette, paletteEvents } from "./palette.js";
import { Raster } from "./raster.js";

/** @import { App } from "../app.js" */
/** @import { Cell, Rect } from "../base/geometry.js" */

const SIDE = 128;
/** Seldom enough never to flash. */
const REDRAW_MS = 500;
/** In the map's pixels: how far a block of a plane is spread, so that a far colony can be seen and pressed. */
const SPREAD = 2;

/** @param {App} app */
export function mountMinimap({ scene, camera, coverage }) {
  const map = byId("minimap");
  const canvas = byId("minimap-cells", HTMLCanvasElement);
  const frame = byId("minimap-frame");
  const raster = new Raster();
  /** The cells that it stands for. They stay the same under a pointer that is steering. */
  let region = whole(camera.jar);
  let isSteering = false;

  function redraw() {
    const { picture } = scene;
    if (map.hidden || !picture) return;
    const overview = coverage.overviews?.map;
    const context = context2d(canvas);
    context.clearRect(0, 0, canvas.width, canvas.height);
    if (covers(picture.view, whole(camera.jar))) raster.paintWhole(picture.grid, SIDE, palette().cells.live);
    else if (overview) raster.paintOverview(overview, palette().cells.live);
    else return;
    if (overview && isPlane(camera.jar)) return drawInRegion(overview);
    Object.assign(canvas, { width: raster.canvas.width, height: raster.canvas.height });
    context.drawImage(raster.canvas, 0, 0);
  }

  /** @param {Rect} cells that the raster shows */
  function drawInRegion({ x, y, width, height }) {
    Object.assign(canvas, { width: SIDE, height: SIDE });
    const context = context2d(canvas);
    const scale = SIDE / region.width;
    const [left, top] = [(x - region.x) * scale, (y - region.y) * scale];
    const [wide, high] = [Math.max(1, width * scale), Math.max(1, height * scale)];
    // From afar, all the life is one dot.
    if (Math.max(wide, high) < 2 * SPREAD) {
      context.fillStyle = palette().ink;
      return context.fillRect(left - SPREAD, top - SPREAD, 2 * SPREAD, 2 * SPREAD);
    }
    for (let shift = 0; shift < SPREAD ** 2; shift++) {
      context.drawImage(raster.canvas, left - (shift % SPREAD), top - Math.floor(shift / SPREAD), wide, high);
    }
  }

  const redrawSoon = throttled(redraw, REDRAW_MS);

  function place() {
    const { visible, jar, framing } = camera;
    const life = coverage.overviews?.map?.live_box;
    const showsAll = isPlane(jar)
      ? !life || covers(visible, life)
      : visible.width * visible.height > 0.8 * jar.width * jar.height;
    const wasHidden = map.hidden;
    map.hidden = !isSteering && (framing !== "free" || showsAll);
    if (!isSteering) region = isPlane(jar) ? squareAbout(visible, camera.life ?? visible) : whole(jar);
    const longest = Math.max(region.width, region.height);
    map.style.setProperty("--wide", String(region.width / longest));
    map.style.setProperty("--high", String(region.height / longest));
    frame.style.left = `${(100 * (visible.x - region.x)) / region.width}%`;
    frame.style.top = `${(100 * (visible.y - region.y)) / region.height}%`;
    frame.style.width = `${(100 * visible.width) / region.width}%`;
    frame.style.height = `${(100 * visible.height) / region.height}%`;
    if (wasHidden) redraw();
    else if (isPlane(jar)) redrawSoon();
  }

  camera.on("move", place);
  scene.on("picture", redrawSoon);
  coverage.on("change", () => {
    place();
    redrawSoon();
  });
  paletteEvents.on("change", redraw);
  place();

  /** @param {PointerEvent} event */
  function steer(event) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const x = region.x + ((event.clientX - left) / width) * region.width;
    const y = region.y + ((event.clientY - top) / height) * region.height;
    // One pixel of the map may be more than the glass holds, and the visitor would land on bare ground.
    const leastShown = isPlane(camera.jar) ? region.width / 8 : 0;
    const widest = Math.min(camera.width, camera.height) / camera.ratio / leastShown;
    camera.goTo({ x, y }, widest < camera.cellSize ? widest : undefined);
  }
  map.addEventListener("pointerdown", (event) => {
    map.setPointerCapture(event.pointerId);
    isSteering = true;
    steer(event);
  });
  map.addEventListener("pointermove", (event) => isSteering && steer(event));
  map.addEventListener("lostpointercapture", () => {
    isSteering = false;
    place();
  });
}

/**
 * A square that holds some rectangles, with room to spare.
 * @param {...Rect} rects
 */
function squareAbout(...rects) {
  /** @type {(rect: Rect) => Cell[]} */
  const corners = ({ x, y, width, height }) => [
    [x, y],
    [x + width, y + height],
  ];
  const { x, y, width, height } = boundsOf(rects.flatMap(corners)) ?? rects[0];
  const side = 1.15 * Math.max(width, height);
  return { x: x + (width - side) / 2, y: y + (height - side) / 2, width: side, height: side };
}
