// What the page's decoder spends on one predicted frame of a 1,024² soup: a step, and the checksums.
//
// `npm run bench:stepper`. Node has Chromium's JavaScript engine, and nothing is drawn.

import { checksum, colourChecksum } from "../../client-web/page/wire/checksum.js";
import { Grid } from "../../client-web/page/wire/grid.js";
import { parseRule } from "../../client-web/page/wire/rule.js";
import { step } from "../../client-web/page/wire/stepper.js";

const SIDE = 1024;
const RATIO = 0.35;
/** Each figure is the mean of this many generations, from the soup's age on. */
const GENERATIONS = 50;
/** Each generation counts with its best time in this many rounds, the one least disturbed by other programs. */
const ROUNDS = 7;
const AGES = [2, 500];
const LIFE = parseRule("B3/S23");
const TORUS = { wrapX: true, wrapY: true };

let state = 1;

/** A seeded number from 0 to 1. */
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

/** @type {Record<string, (x: number, y: number) => number>} */
const LAYOUTS = {
  wild: () => 0,
  "eight regions": (x, y) => 1 + Math.floor((2 * y) / SIDE) * 4 + Math.floor((4 * x) / SIDE),
  "eight, finely mixed": () => 1 + Math.floor(8 * random()),
};

/** @param {(x: number, y: number) => number} colourAt */
function soup(colourAt) {
  const grid = new Grid(SIDE, SIDE);
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) grid.set(x, y, random() < RATIO, colourAt(x, y));
  }
  return grid;
}

/** @param {() => unknown} work */
function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/**
 * The mean times of a step and of the checksums.
 * @param {Grid} start
 */
function measure(start) {
  const steps = Array(GENERATIONS).fill(Infinity);
  const sums = Array(GENERATIONS).fill(Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    const grid = start.clone();
    const advance = () => step(grid, LIFE, TORUS);
    const verify = () => [checksum(grid), colourChecksum(grid)];
    for (let generation = 0; generation < GENERATIONS; generation++) {
      steps[generation] = Math.min(steps[generation], milliseconds(advance));
      sums[generation] = Math.min(sums[generation], milliseconds(verify));
    }
  }
  return [steps, sums].map((times) => times.reduce((sum, time) => sum + time) / GENERATIONS);
}

console.log(`| ${SIDE}² soup | From generation | Step, ms | Checksums, ms | Both, ms |\n|---|---|---|---|---|`);
for (const [name, colourAt] of Object.entries(LAYOUTS)) {
  for (const age of AGES) {
    const grid = soup(colourAt);
    step(grid, LIFE, TORUS, age);
    const [stepping, summing] = measure(grid);
    const figures = [stepping, summing, stepping + summing].map((time) => time.toFixed(2));
    console.log(`| ${name} | ${age} | ${figures.join(" | ")} |`);
  }
}
