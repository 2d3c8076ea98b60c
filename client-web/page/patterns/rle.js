/** The one pattern format that the page reads and writes itself. The server converts all others, and checks them. */

import { boundsOf } from "../base/geometry.js";
import { Grid } from "../wire/grid.js";
import { knownRule } from "../wire/rule.js";

const LINE_LENGTH = 70;

/** Past `X`, a state has a small letter from `p` on before its capital. */
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWX";
const PAGES = ["", ..."pqrstuvwxy"];

/**
 * The cells of well-formed RLE, without the blank border.
 * @param {string} text
 */
export function readRle(text) {
  const box = boundsOfRle(text) ?? { x: 0, y: 0, width: 1, height: 1 };
  const grid = new Grid(box.width, box.height);
  for (const [x, y, state] of statesIn(text)) grid.setState(x - box.x, y - box.y, state);
  return grid;
}

/**
 * Where the cells of well-formed RLE lie, counted from its first row and column. Null if it has none.
 * @param {string} text
 */
export function boundsOfRle(text) {
  return boundsOf(statesIn(text));
}

/**
 * Each cell that is alive or dying, with its state.
 * @param {string} text
 * @returns {Generator<[number, number, number]>}
 */
function* statesIn(text) {
  const body = text.replace(/^\s*(#|x\s*=).*$/gm, "").split("!")[0];
  let x = 0;
  let y = 0;
  for (const [, digits, page, tag] of body.matchAll(/(\d*)\s*([p-y]?)([bo$.A-X])/g)) {
    const run = Number(digits || 1);
    const state = tag === "o" ? 1 : PAGES.indexOf(page) * CAPITALS.length + CAPITALS.indexOf(tag) + 1;
    if (tag === "$") [x, y] = [0, y + run];
    else if (state === 0) x += run;
    else for (const end = x + run; x < end; x++) yield [x, y, state];
  }
}

/**
 * @param {Grid} grid
 * @param {string | null} [rule] perhaps with a grid. Only those dying cells are written whose states it has.
 * @param {string} [name]
 */
export function writeRle(grid, rule, name) {
  const lines = [`x = ${grid.width}, y = ${grid.height}${rule ? `, rule = ${rule}` : ""}`, ""];
  if (name) lines.unshift(`#N ${name}`);
  /** @type {(count: number, tag: string) => void} */
  const put = (count, tag) => {
    if (count === 0) return;
    const run = count > 1 ? count + tag : tag;
    if (lines[lines.length - 1].length + run.length > LINE_LENGTH) lines.push("");
    lines[lines.length - 1] += run;
  };
  const states = (rule && knownRule(rule.split(":")[0])?.states) || 2;
  const tagOf = (/** @type {number} */ state) => {
    if (states === 2) return "bo"[state];
    return state === 0 ? "." : PAGES[Math.floor((state - 1) / 24)] + CAPITALS[(state - 1) % 24];
  };
  let nextX = 0;
  let row = 0;
  let run = { state: 1, length: 0 };
  for (const [x, y, state] of grid.states()) {
    if (state >= states) continue;
    if (y !== row || x !== nextX || state !== run.state) {
      put(run.length, tagOf(run.state));
      put(y - row, "$");
      put(y === row ? x - nextX : x, tagOf(0));
      run = { state, length: 0 };
    }
    [nextX, row] = [x + 1, y];
    run.length++;
  }
  put(run.length, tagOf(run.state));
  put(1, "!");
  return `${lines.join("\n")}\n`;
}

/**
 * The RLE of an edit. It names the jar's rule only where dying cells need one.
 * @param {Grid} grid
 * @param {{rule: string} | null} status
 * @param {string} [name]
 */
export function writeEdit(grid, status, name) {
  return writeRle(grid, grid.ages.length > 0 ? status?.rule : null, name);
}
