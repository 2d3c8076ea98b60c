/** An overview: a coarse picture of a jar, or of a part of one. */

/** @import { Rect } from "../base/geometry.js" */
/**
 * @typedef {Rect & {scale: number, columns: number, rows: number, density: Uint8Array, colours: Uint8Array,
 *   live_box: Rect | null}} Overview `colours` is empty where every cell is wild
 */
/** @typedef {Omit<Overview, "density" | "colours"> & {density: string, colours?: string}} Answer of the `overview` route */

/** A plane is nearly all empty, so its faintest block is drawn as if it were this dense, out of 255. */
const FAINTEST_ON_PLANE = 72;

/**
 * @param {Answer} answer
 * @param {boolean} isOfPlane
 * @returns {Overview}
 */
export function readOverview(answer, isOfPlane) {
  const density = decodeBase64(answer.density);
  const lifted = (/** @type {number} */ shade) => shade && Math.min(255, FAINTEST_ON_PLANE + 2 * shade);
  return { ...answer, density: isOfPlane ? density.map(lifted) : density, colours: decodeBase64(answer.colours ?? "") };
}

/**
 * Whether a block that touches a rectangle has any life.
 * @param {Overview} overview
 * @param {Rect} rect
 */
export function hasLifeIn({ x, y, scale, columns, density }, rect) {
  return density.some((shade, at) => {
    const [left, top] = [x + (at % columns) * scale, y + Math.floor(at / columns) * scale];
    const isAcross = left < rect.x + rect.width && left + scale > rect.x;
    return shade > 0 && isAcross && top < rect.y + rect.height && top + scale > rect.y;
  });
}

/** @param {string} text */
function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
