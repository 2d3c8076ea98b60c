/** What will become of one cell in the next generation, and why. */

import { contains, modulo, whole } from "../base/geometry.js";
import { runnableRule } from "../link/stepping.js";
import { CENTRE, countOf } from "../wire/rule.js";

/** @import { Point } from "../base/geometry.js" */
/** @import { Picture } from "../glass/scene.js" */

/**
 * @typedef {object} Fate
 * @property {boolean} alive
 * @property {boolean} next
 * @property {number} neighbours the live ones among those that the rule counts
 * @property {number[] | null} needs the counts with which it would be alive next; null where it matters how they lie
 * @property {number} fading the generations until it is dead, if it is dying, and else 0
 * @property {"born" | "empty" | "survives" | "lonely" | "crowded" | "dies" | "fades"} reason
 */

/**
 * The cell of the jar at a place that may lie over its edge; null beyond a dead one.
 * @param {Picture["shape"]} shape
 * @param {Point} place
 * @returns {Point | null}
 */
export function wrapped(shape, { x, y }) {
  if (shape.edge !== "torus") return contains(whole(shape), { x, y }) ? { x, y } : null;
  return { x: modulo(x, shape.width), y: modulo(y, shape.height) };
}

/**
 * @param {Pick<Picture, "view" | "grid" | "shape">} picture
 * @param {Point} place
 * @param {Pick<Picture, "view" | "grid">[]} [beyond] other parts of the same moment
 * @returns {Fate | null} null outside the jar, where the picture lacks a neighbour, and under an unknown rule
 */
export function fateOf(picture, place, beyond = []) {
  const { shape } = picture;
  const rule = runnableRule(shape);
  if (!rule || !wrapped(shape, place)) return null;
  const nine = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => wrapped(shape, { x: place.x + dx, y: place.y + dy })));
  const partWith = (/** @type {Point} */ cell) => [picture, ...beyond].find(({ view }) => contains(view, cell));
  if (nine.some((cell) => cell && !partWith(cell))) return null;
  const states = nine.map((cell) => {
    const part = cell && partWith(cell);
    return cell && part ? part.grid.state(cell.x - part.view.x, cell.y - part.view.y) : 0;
  });
  const block = states.reduce((cells, state) => 2 * cells + Number(state === 1), 0);
  const alive = (block & CENTRE) !== 0;
  const neighbours = countOf(block & rule.neighbours);
  const fading = states[4] > 1 ? rule.states - states[4] : 0;
  const next = fading === 0 && rule.table[block] === 1;

  const counts = rule[alive ? "survival" : "birth"];
  const needs = rule.totalistic ? [0, 1, 2, 3, 4, 5, 6, 7, 8].filter((count) => (counts >> count) & 1) : null;
  const fate = { alive, next, neighbours, needs, fading };
  if (fading > 0) return { ...fate, reason: "fades" };
  if (!alive) return { ...fate, reason: next ? "born" : "empty" };
  if (next) return { ...fate, reason: "survives" };
  if (needs && neighbours < needs[0]) return { ...fate, reason: "lonely" };
  return { ...fate, reason: needs && neighbours > needs[needs.length - 1] ? "crowded" : "dies" };
}
