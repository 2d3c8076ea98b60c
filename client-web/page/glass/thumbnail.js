/** Small pictures for drawers. */

import { context2d, h } from "../base/dom.js";
import { readOverview } from "./overview.js";
import { palette } from "./palette.js";
import { Raster } from "./raster.js";

/** @import { Grid } from "../wire/grid.js" */

const LARGEST_CELL = 9;

/**
 * A pattern, centred on a square of screen.
 * @param {Grid} grid
 * @param {number} [side] in CSS pixels
 */
export function thumbnail(grid, side = 64) {
  const room = (side - 8) * devicePixelRatio;
  return framed(new Raster().paintWhole(grid, room, [palette().ink]), side, room);
}

/**
 * A jar, from the answer of its `overview` route.
 * @param {import("./overview.js").Answer} overview
 * @param {boolean} isOfPlane
 * @param {number} [side] in CSS pixels
 */
export function overviewThumbnail(overview, isOfPlane, side = 64) {
  const cells = new Raster().paintOverview(readOverview(overview, isOfPlane), palette().cells.live);
  return framed(cells, side, side * devicePixelRatio);
}

/**
 * @param {HTMLCanvasElement} cells one pixel each
 * @param {number} side
 * @param {number} room device pixels that the cells may fill
 */
function framed(cells, side, room) {
  const pixels = Math.round(side * devicePixelRatio);
  const canvas = h("canvas", { class: "thumbnail", width: pixels, height: pixels, "aria-hidden": "true" });
  canvas.style.width = `${side}px`;
  const fit = Math.min(room / Math.max(cells.width, cells.height), LARGEST_CELL * devicePixelRatio);
  const scale = fit >= 2 ? Math.floor(fit) : fit;
  const width = cells.width * scale;
  const height = cells.height * scale;
  const left = Math.round((pixels - width) / 2);
  const top = Math.round((pixels - height) / 2);
  const context = context2d(canvas);
  context.imageSmoothingEnabled = fit < 2;
  context.drawImage(cells, left, top, width, height);
  if (scale >= 4) {
    for (let at = scale - 1; at < width; at += scale) context.clearRect(left + at, top, 1, height);
    for (let at = scale - 1; at < height; at += scale) context.clearRect(left, top + at, width, 1);
  }
  return canvas;
}
