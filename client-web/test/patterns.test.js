import assert from "node:assert/strict";
import { test } from "node:test";
import { line } from "../page/base/geometry.js";
import { loadDrawerText } from "../page/lang/index.js";
import { clusterAt } from "../page/patterns/cluster.js";
import { speedOf } from "../page/patterns/identify.js";
import { readMatrix } from "../page/patterns/matrix.js";
import { gridOf, turned } from "../page/patterns/pattern.js";
import { readRle, writeRle } from "../page/patterns/rle.js";

await loadDrawerText();

const body = (grid) => writeRle(grid).split("\n")[1];

test("RLE is written as Golly writes it, and read without its blank border", () => {
  const glider = readRle("#N a $ in a comment\r\nx = 9, y = 9, rule = B3/S23\r\n2$4bo$5bo$\r\n3b3o!and more o");
  assert.equal(writeRle(glider, "B3/S23"), "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
  assert.equal(readRle("x = 0, y = 0\n!").population(), 0);
});

test("scattered cells survive RLE, in lines of at most 70", () => {
  const cells = Array.from({ length: 900 }, (_, n) => [(n * n * 7) % 211, (n * 31) % 97]);
  const text = writeRle(gridOf(cells));
  assert.deepEqual(readRle(text), gridOf(cells));
  assert.ok(text.split("\n").every((row) => row.length <= 70));
});

test("a pattern turns and flips", () => {
  const hook = readRle("3o$o!");
  assert.equal(body(turned(hook, "right")), "2o$bo$bo!");
  assert.equal(body(turned(hook, "left")), "o$o$2o!");
  assert.equal(body(turned(hook, "flipX")), "3o$2bo!");
  assert.equal(body(turned(hook, "flipY")), "o$3o!");
});

test("a line has no gaps", () => {
  const cells = line({ x: 3, y: 40 }, { x: 20, y: -5 });
  assert.deepEqual(
    [cells[0], cells.at(-1)],
    [
      { x: 3, y: 40 },
      { x: 20, y: -5 },
    ],
  );
  assert.ok(cells.slice(1).every(({ x, y }, n) => Math.abs(x - cells[n].x) <= 1 && Math.abs(y - cells[n].y) <= 1));
});

test("a cluster reaches as far as it is told, and gives up on a boiling region", () => {
  const row = readRle("2obo3b2o!");
  const isAlive = ({ x, y }) => row.get(x, y);
  assert.equal(clusterAt(isAlive, { x: 0, y: 1 }, 2).length, 3);
  assert.equal(clusterAt(isAlive, { x: 0, y: 0 }, 6).length, 5);
  assert.deepEqual(
    clusterAt(() => true, { x: 0, y: 0 }, 2),
    [],
  );
});

test("speeds are written in lowest terms", () => {
  assert.equal(speedOf(1, -1, 4), "c/4 diagonal");
  assert.equal(speedOf(-2, 0, 4), "c/2 orthogonal");
  assert.equal(speedOf(0, 2, 5), "2c/5 orthogonal");
  assert.equal(speedOf(1, -2, 6), "(2,1)c/6");
});

test("a matrix may be ragged, and a bad one is told where it is wrong", () => {
  const { width, height } = readMatrix("[[],[0,true,1],[0,1],[]]");
  assert.deepEqual([width, height], [3, 3]);
  assert.throws(() => readMatrix("[[0,1],[1,2]]"), /Row 2, column 2/);
  assert.throws(() => readMatrix("[0,1]"), /list of rows/);
  assert.throws(() => readMatrix("[[0,"), /not JSON/);
});

test("dying cells are read, turned and written, as far as the rule has their states", () => {
  const ship = readRle("x = 4, y = 2, rule = 345/2/30\n.pB2B$2.CA!");
  assert.equal(writeRle(turned(ship, "flipX"), "345/2/30:T9,9").split("\n")[1], "2BpB$AC!");
  assert.equal(writeRle(ship, "/2/3").split("\n")[1], ".2B$2.A!");
  assert.equal(body(ship), "$2bo!");
});
