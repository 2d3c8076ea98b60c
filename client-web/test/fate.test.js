import assert from "node:assert/strict";
import { test } from "node:test";
import { fateOf } from "../page/patterns/fate.js";
import { Grid } from "../page/wire/grid.js";
import { parseRule } from "../page/wire/rule.js";
import { step } from "../page/wire/stepper.js";

function pictureOf(grid, edge, rule) {
  const { width, height } = grid;
  return { grid, view: { x: 0, y: 0, width, height }, shape: { width, height, edge, rule } };
}

test("each cell's fate is what the stepper then does, at both edges and in tiny jars", () => {
  let seed = 7;
  for (const rule of ["B3/S23", "B36/S23", "B2/S", "B1357/S02468", "B2-a/S12", "B2/S34H", "MAPHmlphg", "345/2/4"]) {
    for (const edge of ["torus", "dead"]) {
      for (const [width, height] of [
        [1, 1],
        [2, 3],
        [1, 6],
        [33, 7],
      ]) {
        const grid = new Grid(width, height);
        const places = Array.from({ length: width * height }, (_, at) => ({
          x: at % width,
          y: Math.floor(at / width),
        }));
        for (const { x, y } of places) {
          seed = (seed * 48271) % 2147483647;
          grid.setState(x, y, Math.floor((seed % 10) / 3) % parseRule(rule).states);
        }
        const next = grid.clone();
        step(next, parseRule(rule), { wrapX: edge === "torus", wrapY: edge === "torus" });
        const foretold = places.map((place) => fateOf(pictureOf(grid, edge, rule), place).next);
        assert.deepEqual(
          foretold,
          places.map(({ x, y }) => next.get(x, y)),
          `${rule} ${edge} ${width}×${height}`,
        );
      }
    }
  }
});

test("a death is called loneliness or crowding only beyond all the counts that survive", () => {
  const reasons = (rule) =>
    [1, 2, 3, 4, 5].map((count) => {
      const grid = new Grid(3, 3);
      for (const at of [4, 0, 1, 2, 3, 5].slice(0, count + 1)) grid.set(at % 3, Math.floor(at / 3), true);
      return fateOf(pictureOf(grid, "dead", rule), { x: 1, y: 1 }).reason;
    });
  assert.deepEqual(reasons("B3/S24"), ["lonely", "survives", "dies", "survives", "crowded"]);
  assert.deepEqual(reasons("B2/S"), Array(5).fill("dies"));
});

test("nothing is foretold of a cell whose neighbours are out of view", () => {
  const picture = pictureOf(new Grid(8, 8), "dead", "B3/S23");
  picture.shape.width = 20;
  assert.equal(fateOf(picture, { x: 6, y: 0 }).reason, "empty");
  assert.equal(fateOf(picture, { x: 7, y: 0 }), null);
});
