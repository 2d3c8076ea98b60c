/** The one pattern format that the page reads and writes itself. The server converts all others, and checks them. */

import { boundsOf } from "../base/geometry.js";
import { Grid } from "../wire/grid.js";

/** @import { Cell } from "../base/geometry.js" */

const LINE_LENGTH = 70;

/**
 * The live cells of well-formed RLE, without the blank border.
 * @param {string} text
 */
export function readRle(text) {
  const box = boundsOf(liveCells(text)) ?? { x: 0, y: 0, width: 1, height: 1 };
  const grid = new Grid(box.width, box.height);
  for (const [x, y] of liveCells(text)) grid.set(x - box.x, y - box.y, true);
  return grid;
}

/**
 * The live cells of well-formed RLE, counted from its first row and column.
 * @param {string} text
 * @returns {Generator<Cell>}
 */
export function* liveCells(text) {
  const body = text.replace(/^\s*(#|x\s*=).*$/gm, "").split("!")[0];
  let x = 0;
  let y = 0;
  for (const [, digits, tag] of body.matchAll(/(\d*)\s*([bo$])/g)) {
    const run = Number(digits || 1);
    if (tag === "$") [x, y] = [0, y + run];
    else if (tag === "b") x += run;
    else for (const end = x + run; x < end; x++) yield [x, y];
  }
}

/**
 * @param {Grid} grid
 * @param {string | null} [rule] left out, the cells say nothing about the rule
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
  let nextX = 0;
  let row = 0;
  let alive = 0;
  for (const [x, y] of grid.cells()) {
    if (y !== row || x !== nextX) {
      put(alive, "o");
      put(y - row, "$");
      put(y === row ? x - nextX : x, "b");
      alive = 0;
    }
    [nextX, row, alive] = [x + 1, y, alive + 1];
  }
  put(alive, "o");
  put(1, "!");
  return `${lines.join("\n")}\n`;
}
