import assert from "node:assert/strict";
import { test } from "node:test";
import { animate } from "../page/base/animation.js";

const waiting = [];
globalThis.requestAnimationFrame = (callback) => waiting.push(callback);

/** Runs refreshes until none is wanted, and gives the number of each one in which `draw` ran. */
function refreshesDrawn(begin) {
  const drawn = [];
  begin((now) => void drawn.push(now));
  for (let now = 0; waiting.length > 0; now++) waiting.shift()(now);
  return drawn;
}

test("a job that another asks for joins the same refresh, once", () => {
  const drawn = refreshesDrawn((draw) => animate(() => [draw, draw].forEach(animate)));
  assert.deepEqual(drawn, [0]);
});

test("a job that is asked for after its turn runs at the next refresh", () => {
  const drawn = refreshesDrawn((draw) => {
    animate(draw);
    animate(() => animate(draw));
  });
  assert.deepEqual(drawn, [0, 1]);
});
