/** Pictures of a grid to keep: a PNG of now, or a GIF of what happens next. */

import { countChanges, safeInterval } from "../base/flash.js";
import { t } from "../lang/index.js";
import { blocked } from "../link/messages.js";
import { dyingChecksum } from "../wire/checksum.js";
import { step } from "../wire/stepper.js";
import { GifWriter } from "./gif.js";
import { colourTable, rasterize } from "./raster.js";

/** @import { Grid } from "../wire/grid.js" */
/** @import { Colours } from "./raster.js" */

/** The largest canvas that phones allow is 4,096 pixels square. */
const MAX_PIXELS = 4096 * 4096;
const MAX_SIDE = 16_384;
/** All frames of a GIF together: a few seconds of work. */
const MAX_GIF_PIXELS = 2 ** 29;
const MAX_GENERATIONS = 1000;

/** The longer side that a picture aims for where no scale is given. */
const PNG_SIDE = 1024;
const GIF_SIDE = 640;
const MAX_FITTED_SCALE = 24;

/**
 * @param {Grid} grid
 * @param {Colours} colours
 * @returns {Promise<Blob>} rejected with a `Refusal` where the picture would be too large
 */
export async function exportPng(grid, colours) {
  const scale = fittedScale(grid, PNG_SIDE);
  const { width, height } = pictureSize(grid, scale);
  const opaque = Uint8Array.from(colourTable(colours).flatMap((colour) => [...colour, 255]));
  const words = new Uint32Array(opaque.buffer);
  const image = new ImageData(width, height);
  const output = new Uint32Array(image.data.buffer);
  const pixels = rasterize(grid, grid, scale, colours);
  for (let at = 0; at < pixels.length; at++) output[at] = words[pixels[at]];

  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas.convertToBlob({ type: "image/png" });
}

/**
 * Runs a copy of the grid, one frame a generation. If the pattern comes back to its start the animation ends there, so
 * that it loops without a seam. Frames that would break the flash limit stay up longer than `delayMs`.
 * @param {Grid} grid
 * @param {Parameters<typeof step>[1]} rule
 * @param {Parameters<typeof step>[2]} wrap
 * @param {{generations: number, scale?: number, delayMs?: number, colours: Colours}} options `scale` is pixels a cell
 * @returns {Promise<Blob>} rejected with a `Refusal` where the animation would be too large
 */
export async function exportGif(grid, rule, wrap, options) {
  const { generations, scale = fittedScale(grid, GIF_SIDE), delayMs = 100, colours } = options;
  const { width, height } = pictureSize(grid, scale);
  const most = Math.min(MAX_GENERATIONS, Math.floor(MAX_GIF_PIXELS / (width * height)));
  if (!Number.isInteger(generations) || generations < 1 || generations > most) {
    throw blocked(t("export.generations", { most }));
  }

  const first = grid.clone();
  /** @param {Grid} cells */
  const following = (cells) => {
    const next = cells.clone();
    step(next, rule, wrap);
    return next;
  };

  // In a loop the last frame comes before the first, whose births and deaths are shown against it.
  let frames = 1;
  let last = first;
  let next = following(first);
  while (frames < generations && !isSame(next, first)) {
    last = next;
    next = following(next);
    frames++;
  }
  let before = isSame(next, first) ? last : first;

  const gif = new GifWriter(width, height, colourTable(colours));
  for (let frame = 0, now = first; frame < frames; frame++) {
    next = following(now);
    gif.addFrame(
      rasterize(now, before, scale, colours),
      safeInterval(countChanges(now, next) * scale * scale, delayMs),
    );
    before = now;
    now = next;
    await yieldToBrowser();
  }
  return gif.finish();
}

/**
 * Whether two grids of one size have the same cells, in the same colours.
 * @param {Grid} a
 * @param {Grid} b
 */
function isSame(a, b) {
  const hasSameColours = () => [...a.cells()].every(([x, y]) => a.colour(x, y) === b.colour(x, y));
  return countChanges(a, b) === 0 && dyingChecksum(a) === dyingChecksum(b) && hasSameColours();
}

/**
 * @param {Grid} grid
 * @param {number} side
 */
function fittedScale(grid, side) {
  return Math.max(1, Math.min(MAX_FITTED_SCALE, Math.floor(side / Math.max(grid.width, grid.height))));
}

/**
 * @param {Grid} grid
 * @param {number} scale
 */
function pictureSize(grid, scale) {
  const width = grid.width * scale;
  const height = grid.height * scale;
  if (width * height > MAX_PIXELS || Math.max(width, height) > MAX_SIDE) {
    throw blocked(t("export.tooLarge", { width, height }));
  }
  return { width, height };
}

/** Ends the task. A timer would do, but hidden tabs run only one a second. */
function yieldToBrowser() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
