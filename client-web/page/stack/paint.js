/** The whole picture: the cubes in a glass case, with a scale of generations down one edge. */

import { palette } from "../glass/palette.js";
import { formatNumber } from "../lang/index.js";

/** @import { OrbitCamera, Lens, Vector } from "./camera.js" */
/** @import { Cubes } from "./cubes.js" */
/** @import { Layer } from "./layers.js" */

/**
 * @typedef {object} StackPicture
 * @property {Layer[]} layers newest first
 * @property {number} depth how many layers the case holds
 * @property {Vector} size of the case, in cells
 * @property {Lens} lens
 * @property {boolean} byColour whether cubes show whose they are, rather than how long they have stood
 * @property {ReturnType<typeof stackColours>} colours
 */

/** @typedef {{layers: Layer[], depth: number, width: number, height: number, byColour: boolean}} Contents */

/** In cells. The thinner, the more a trail slants. */
const LAYER_THICKNESS = 0.8;
const FLOOR_TILE = 16;
const LAYERS_A_TICK = 10;

/** @param {Element} host */
function stackColours(host) {
  const style = getComputedStyle(host);
  /** @param {string} name */
  const read = (name) => style.getPropertyValue(`--stack-${name}`).trim();
  return { ...palette(), fresh: read("fresh"), steady: read("steady"), lively: read("lively"), faded: read("faded") };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{contents: Contents, camera: OrbitCamera, cubes: Cubes, host: Element}} parts
 */
export function paintStack(pen, { contents, camera, cubes, host }) {
  const { width, height } = pen.canvas;
  const { layers, depth, byColour } = contents;
  // A small jar gets thinner layers, or its stack would be a chimney.
  const tallest = 1.25 * Math.max(contents.width, contents.height);
  /** @type {Vector} */
  const size = [contents.width, contents.height, Math.min(depth * LAYER_THICKNESS, tallest)];
  const picture = {
    layers,
    depth,
    size,
    byColour,
    lens: camera.lens(size, width / height),
    colours: stackColours(host),
  };

  paintBackdrop(pen, picture);
  if (layers.length === 0) return;
  pen.lineWidth = devicePixelRatio;
  pen.strokeStyle = picture.colours.ink;
  paintCase(pen, picture);
  pen.globalAlpha = 1;
  pen.drawImage(cubes.draw(picture, width, height), 0, 0, width, height);
  paintScale(pen, picture);
  pen.globalAlpha = 1;
}

/** @typedef {(pen: CanvasRenderingContext2D, picture: StackPicture) => void} Painter */

/** @type {Painter} */
function paintBackdrop(pen, { colours }) {
  const x = pen.canvas.width / 2;
  const y = pen.canvas.height / 2;
  const light = pen.createRadialGradient(x, y, 0, x, y, Math.hypot(x, y));
  light.addColorStop(0.35, colours.paper);
  light.addColorStop(1, colours.void);
  pen.fillStyle = light;
  pen.fillRect(0, 0, 2 * x, 2 * y);
}

/** @type {Painter} */
function paintCase(pen, picture) {
  const [width, height, floor] = picture.size;
  /** @type {(from: number[], to: number[], alpha: number) => void} */
  const line = (from, to, alpha) => trace(pen, picture, [from, to], alpha);
  for (let x = FLOOR_TILE; x < width; x += FLOOR_TILE) line([x, 0, floor], [x, height, floor], 0.08);
  for (let y = FLOOR_TILE; y < height; y += FLOOR_TILE) line([0, y, floor], [width, y, floor], 0.08);
  for (const [x, y] of corners(picture.size, 0)) line([x, y, 0], [x, y, floor], 0.2);
  trace(pen, picture, [...corners(picture.size, floor), [0, 0, floor]], 0.2);
  trace(pen, picture, [...corners(picture.size, 0), [0, 0, 0]], 0.5);
}

/** @type {Painter} */
function paintScale(pen, picture) {
  const { layers, depth, size } = picture;
  const [[x, y]] = corners(size, 0).sort((a, b) => onScreen(pen, picture, a)[0] - onScreen(pen, picture, b)[0]);
  const unit = devicePixelRatio;
  pen.font = `${11 * unit}px ui-monospace, Menlo, Consolas, monospace`;
  pen.textAlign = "right";
  pen.textBaseline = "middle";
  pen.fillStyle = picture.colours.ink;
  let taken = -Infinity;
  for (let index = 0; index < layers.length; index += LAYERS_A_TICK) {
    const [left, top] = onScreen(pen, picture, [x, y, (index * size[2]) / depth]);
    if (top - taken < 14 * unit) continue;
    taken = top;
    const label = formatNumber(layers[index].generation);
    pen.globalAlpha = 1 - (0.5 * index) / depth;
    pen.fillRect(left - 5 * unit, top, 5 * unit, unit);
    pen.fillText(label, Math.max(left - 8 * unit, pen.measureText(label).width + 4 * unit), top);
  }
}

/**
 * @param {Vector} size
 * @param {number} z
 */
function corners([width, height], z) {
  return [0, 1, 2, 3].map((corner) => [corner === 1 || corner === 2 ? width : 0, corner < 2 ? 0 : height, z]);
}

/** @type {(pen: CanvasRenderingContext2D, picture: StackPicture, point: number[]) => [number, number]} */
function onScreen(pen, { lens }, point) {
  const [x, y] = lens.project(point);
  return [x * pen.canvas.width, y * pen.canvas.height];
}

/** @type {(pen: CanvasRenderingContext2D, picture: StackPicture, points: number[][], alpha: number) => void} */
function trace(pen, picture, points, alpha) {
  pen.globalAlpha = alpha;
  pen.beginPath();
  for (const point of points) pen.lineTo(...onScreen(pen, picture, point));
  pen.stroke();
}
