import assert from "node:assert/strict";
import { test } from "node:test";
import { boundsOf, centredOn, modulo, whole } from "../page/base/geometry.js";
import { aimed } from "../page/patterns/favourites.js";
import { readRle } from "../page/patterns/rle.js";
import { chooseSpark, clearestPlace } from "../page/patterns/spark.js";
import { Grid } from "../page/wire/grid.js";
import { parseRule } from "../page/wire/rule.js";
import { step } from "../page/wire/stepper.js";

const LIFE = parseRule("B3/S23");
const TORUS = { wrapX: true, wrapY: true };
const SIDE = 128;

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

function groundOf(grid, edge = "torus", rule = "B3/S23") {
  return { grid, view: whole(grid), shape: { width: grid.width, height: grid.height, edge, rule } };
}

/** What the default jar's soup has become after ten minutes. */
function ash() {
  const grid = new Grid(SIDE, SIDE);
  for (let cell = 0; cell < SIDE * SIDE; cell++) grid.set(cell % SIDE, Math.floor(cell / SIDE), random() < 0.35);
  step(grid, LIFE, TORUS, 6000);
  return groundOf(grid);
}

/** The jar, some generations after a pattern has landed in colour 1. */
function afterLanding(ground, { grid, box }, { delay, generations }) {
  const jar = ground.grid.clone();
  step(jar, LIFE, TORUS, delay);
  for (const [x, y] of grid.cells()) {
    const cell = [modulo(box.x + x, SIDE), modulo(box.y + y, SIDE)];
    if (!jar.get(...cell)) jar.set(...cell, true, 1);
  }
  step(jar, LIFE, TORUS, generations);
  return jar;
}

const taps = Array.from({ length: 5 }, ash).flatMap((ground) =>
  Array.from({ length: 40 }, (_, index) => ({
    ground,
    cell: { x: Math.floor(random() * SIDE), y: Math.floor(random() * SIDE) },
    delay: index % 4,
  })),
);

/** How many of the taps pass a check of their descendants. */
function passing(place, generations, check) {
  return taps.filter(({ ground, cell, delay }) =>
    check(afterLanding(ground, place(ground, cell), { delay, generations }).tally()[1]),
  ).length;
}

test("on ash, sparks that arrive up to three generations late live on, and more often than one dropped blindly", (t) => {
  const pentomino = readRle("b2o$2o$bo!");
  const isAlive = (cells) => cells > 0;
  const tried = passing((ground, cell) => chooseSpark(ground, cell, { random }), 30, isAlive);
  const blind = passing((_, cell) => ({ grid: pentomino, box: centredOn(cell, pentomino) }), 30, isAlive);
  t.diagnostic(`of ${taps.length} taps, alive after 30 generations: ${tried} sparks, ${blind} blind R-pentominoes`);
  assert.ok(tried >= 0.98 * taps.length && tried > blind);
});

test("on ash, a glider that is moved to clear ground gets away more often", (t) => {
  const { grid } = aimed("glider", { x: 1, y: 1 });
  const isWhole = (cells) => cells === 5;
  const moved = passing((ground, cell) => ({ grid, box: clearestPlace(ground, cell, grid) }), 8, isWhole);
  const blind = passing((_, cell) => ({ grid, box: centredOn(cell, grid) }), 8, isWhole);
  t.diagnostic(`of ${taps.length} gliders, whole after 8 generations: ${moved} moved, ${blind} blind`);
  assert.ok(moved >= 0.9 * taps.length && moved > blind);
});

test("on ash, a gun that is moved to clear ground mostly stands and fires", (t) => {
  const { grid } = aimed("gun", { x: 1, y: 1 });
  const standing = (place) =>
    taps.filter(({ ground, cell, delay }) => {
      const box = place(ground, cell);
      const jar = afterLanding(ground, { grid, box }, { delay, generations: 60 });
      return [...grid.cells()].every(([x, y]) => jar.get(modulo(box.x + x, SIDE), modulo(box.y + y, SIDE)));
    }).length;
  const moved = standing((ground, cell) => clearestPlace(ground, cell, grid));
  const blind = standing((_, cell) => centredOn(cell, grid));
  t.diagnostic(`of ${taps.length} guns, whole after 60 generations: ${moved} moved, ${blind} blind`);
  assert.ok(moved >= 0.65 * taps.length && moved > blind);
});

test("a spark stays inside a dead edge and within the allowance, in any rule", () => {
  for (const rule of ["B3/S23", "B/S", "B2-a/S12", "345/2/4", "B45/S34L"]) {
    const ground = groundOf(new Grid(20, 20), "dead", rule);
    const { grid, box } = chooseSpark(ground, { x: 0, y: 19 }, { mostCells: 6, random: () => 0.9 });
    assert.deepEqual([grid.population(), box], [5, { x: 0, y: 17, width: 3, height: 3 }], rule);
  }
});

test("an aimed glider, spaceship or gun goes the way that it was aimed", () => {
  const ways = { glider: [1, 1], gun: [1, 1], spaceship: [1, 0] };
  for (let [name, [x, y]] of Object.entries(ways)) {
    for (let turn = 0; turn < 4; turn++, [x, y] = [0 - y, x]) {
      const plane = new Grid(192, 192);
      const { grid } = aimed(name, { x: 9 * x + 1, y: 7 * y + 1 });
      for (const [column, row] of grid.cells()) plane.set(80 + column, 80 + row, true);
      const before = boundsOf(plane.cells());
      step(plane, LIFE, {}, 120);
      const after = boundsOf(plane.cells());
      const shift = (start, size) => Math.sign(2 * (after[start] - before[start]) + after[size] - before[size]);
      assert.deepEqual([shift("x", "width"), shift("y", "height")], [x, y], name);
    }
  }
});
