import assert from "node:assert/strict";
import { test } from "node:test";
import { OrbitCamera } from "../page/stack/camera.js";
import { Layers } from "../page/stack/layers.js";
import { generationsAfter } from "../page/stack/skipped.js";
import { Grid } from "../page/wire/grid.js";
import { parseRule } from "../page/wire/rule.js";
import { step } from "../page/wire/stepper.js";

function gridOf(side, ...cells) {
  const grid = new Grid(side, side);
  for (const [x, y] of cells) grid.set(x, y, true);
  return grid;
}

const generations = (layers) => layers.newest(1000).map((layer) => layer.generation);

test("a layer knows how long each cell has lived, also after an edit", () => {
  const layers = new Layers();
  layers.push(gridOf(8, [1, 1]), 0);
  layers.push(gridOf(8, [1, 1]), 1);
  layers.push(gridOf(8, [1, 1], [2, 3]), 1);
  assert.deepEqual(generations(layers), [1, 0]);
  assert.deepEqual([...layers.newest(1)[0].cells], [1, 1, 2, 0, 2, 3, 1, 0]);
});

test("going back in time or changing size starts a new stack, and a frozen copy stays", () => {
  const layers = new Layers();
  for (const generation of [5, 6]) layers.push(gridOf(8), generation);
  const frozen = layers.frozen();
  layers.push(gridOf(8), 2);
  assert.deepEqual(generations(layers), [2]);
  layers.push(gridOf(9), 3);
  assert.deepEqual(generations(layers), [3]);
  assert.deepEqual(generations(frozen), [6, 5]);
});

test("the stack is bounded in layers, in width and in cells shown", () => {
  const layers = new Layers();
  for (let generation = 0; generation < 150; generation++) layers.push(gridOf(300, [299, 0]), generation);
  assert.equal(generations(layers).length, 100);
  assert.deepEqual([layers.width, layers.newest(1)[0].cells.length], [256, 0]);

  const full = gridOf(256);
  full.words.fill(0xffffffff);
  for (let generation = 0; generation < 8; generation++) layers.push(full, generation);
  assert.deepEqual(generations(layers), [7, 6, 5, 4, 3, 2]);
});

test("from above, the stack lies as the jar does, not mirrored", () => {
  const camera = new OrbitCamera();
  camera.swoop(0);
  const lens = camera.lens([100, 100, 50], 1);
  const [left, top] = lens.project([10, 10, 0]);
  const [right, low] = lens.project([90, 10, 0]);
  assert.ok(left < 0.5 && top < 0.5 && right > 0.5 && low < 0.5);
});

test("the whole case is on screen at any turn and shape of window", () => {
  const camera = new OrbitCamera();
  const size = [128, 96, 60];
  for (let step = 0; step < 24; step++) {
    camera.orbit(Math.PI / 12, 0);
    for (const aspect of [0.5, 1, 2]) {
      for (let corner = 0; corner < 8; corner++) {
        const place = camera.lens(size, aspect).project(size.map((side, axis) => side * ((corner >> axis) & 1)));
        assert.ok(Math.min(...place) > 0 && Math.max(...place) < 1, `${place}`);
      }
    }
  }
});

test("skipped generations are those of the whole jar, at any edge and seam", () => {
  let seed = 11;
  for (const edge of ["torus", "dead"]) {
    for (const part of [
      { x: 0, y: 0, width: 40, height: 12 },
      { x: 0, y: 2, width: 9, height: 3 },
      { x: 33, y: 7, width: 7, height: 5 },
    ]) {
      const grid = new Grid(40, 12);
      for (let at = 0; at < 480; at++) {
        seed = (seed * 48271) % 2147483647;
        grid.set(at % 40, Math.floor(at / 40), seed % 5 < 2);
      }
      const view = { x: 0, y: 0, width: 40, height: 12 };
      const made = [...generationsAfter({ grid, view, shape: { ...view, edge, rule: "B3/S23" } }, part, 4)];
      assert.equal(made.length, 4);
      for (const skipped of made) {
        step(grid, parseRule("B3/S23"), { wrapX: edge === "torus", wrapY: edge === "torus" });
        assert.deepEqual([...skipped.cells()], [...grid.crop(part).cells()]);
      }
    }
  }
});
