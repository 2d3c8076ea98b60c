/** Asking the server what a pattern is, and putting its answer into words. */

import { t, wordFor } from "../lang/index.js";
import { requestJson } from "../link/http.js";
import { writeRle } from "./rle.js";

/** @import { Grid } from "../wire/grid.js" */

/**
 * @typedef {object} Identity
 * @property {string} kind
 * @property {string | null} [name]
 * @property {number | null} [period]
 * @property {number | null} [dx]
 * @property {number | null} [dy]
 * @property {number | null} [lifespan]
 */

/**
 * @param {Grid} grid
 * @param {string} rule
 * @param {string} key a keeper's, for whom the server looks longer
 * @returns {Promise<Identity>}
 */
export function identify(grid, rule, key) {
  return requestJson("/api/identify", { body: writeRle(grid, rule), query: { rule }, key });
}

/**
 * A speed as Life's literature writes it: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`.
 * @param {number} dx
 * @param {number} dy
 * @param {number} period
 */
export function speedOf(dx, dy, period) {
  const [far, near] = [Math.abs(dx), Math.abs(dy)].sort((a, b) => b - a);
  if (near !== 0 && near !== far) return `(${far},${near})c/${period}`;
  const common = greatestCommonDivisor(far, period);
  const fraction = `${far === common ? "" : far / common}c${period === common ? "" : `/${period / common}`}`;
  return t(near === 0 ? "speed.orthogonal" : "speed.diagonal", { fraction });
}

/**
 * All but the name, such as "spaceship · period 4 · c/4 diagonal".
 * @param {Identity} identity
 */
export function describe({ kind, period, dx, dy, lifespan }) {
  const facts = [wordFor("kind", kind)];
  if (period && period > 1) facts.push(t("object.period", { period }));
  if (period && (dx || dy)) facts.push(speedOf(dx ?? 0, dy ?? 0, period));
  if (lifespan) facts.push(t("object.lifespan", { count: lifespan }));
  return facts.join(" · ");
}

/** @type {(a: number, b: number) => number} */
const greatestCommonDivisor = (a, b) => (b === 0 ? a : greatestCommonDivisor(b, a % b));
