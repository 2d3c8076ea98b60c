import assert from "node:assert/strict";
import { test } from "node:test";
import { Camera } from "../page/glass/camera.js";
import { FlashGuard } from "../page/glass/flash-guard.js";
import { Grid } from "../page/wire/grid.js";
import { parseRule } from "../page/wire/rule.js";
import { step } from "../page/wire/stepper.js";

function cameraOn(side, ratio = 1) {
  const camera = new Camera();
  camera.resize(900 * ratio, 700 * ratio, ratio);
  camera.setJar({ width: side, height: side });
  return camera;
}

test("a jar opens centred and filling the glass, with cells of whole pixels, and Fit shows all of it", () => {
  const jar = { x: 0, y: 0, width: 128, height: 128 };
  for (const ratio of [1, 1.5, 2]) {
    const camera = cameraOn(128, ratio);
    const [left, top, width, height] = camera.pixelsOf(jar);
    assert.ok(Number.isInteger(camera.scale) && width >= 0.96 * camera.width && height >= camera.height);
    assert.deepEqual([2 * left + width, 2 * top + height], [camera.width, camera.height]);
    camera.fit();
    camera.resize(800 * ratio, 700 * ratio, ratio);
    assert.deepEqual(camera.visible, jar);
  }
});

test("a small board and a long strip open whole", () => {
  for (const size of [
    { width: 32, height: 32 },
    { width: 200, height: 3 },
  ]) {
    const camera = cameraOn(128);
    camera.setJar(size);
    assert.deepEqual(camera.visible, { x: 0, y: 0, ...size });
  }
});

test("going to a cell in a corner keeps the glass full", () => {
  const camera = cameraOn(512);
  camera.reveal({ x: 1, y: 510 }, 10);
  assert.deepEqual(camera.visible, { x: 0, y: 442, width: 90, height: 70 });
});

test("zooming keeps the cell under the pointer", () => {
  const camera = cameraOn(128, 1.5);
  const [x, y] = camera.pixelsOf({ x: 20.5, y: 99.5, width: 0, height: 0 });
  for (const factor of [1.1, 1.7, 3, 0.6, 50, 0.1]) {
    camera.zoomBy(factor, { x, y });
    assert.deepEqual(camera.cellAt({ x, y }), { x: 20, y: 99 });
  }
});

/** Whether the guard objects, within a second, to blinkers set `pitch` cells apart. */
function alarms({ side, pitch, rate }) {
  const grid = new Grid(side, side);
  for (let y = 1; y < side - 1; y += pitch) {
    for (let x = 0; x < side - 2; x += pitch) for (const dx of [0, 1, 2]) grid.set(x + dx, y, true);
  }
  const [camera, guard] = [cameraOn(side), new FlashGuard()];
  for (let now = 0; now < 1000; now += 1000 / rate) {
    guard.observe({ view: { x: 0, y: 0, width: side, height: side }, grid }, camera, now);
    step(grid, parseRule("B3/S23"), {});
  }
  return guard.isAlarmed(1000);
}

test("the flash guard objects to a quick field of blinkers, and not to a slow or a sparse one", () => {
  assert.equal(alarms({ side: 32, pitch: 4, rate: 30 }), true);
  assert.equal(alarms({ side: 36, pitch: 6, rate: 7 }), true);
  assert.equal(alarms({ side: 128, pitch: 4, rate: 30 }), true);
  assert.equal(alarms({ side: 32, pitch: 4, rate: 5 }), false);
  assert.equal(alarms({ side: 128, pitch: 12, rate: 30 }), false);
});

test("the flash guard objects to cells that stay alive and keep changing colour", () => {
  const alarmsWith = (colourAt) => {
    const [camera, guard, grid] = [cameraOn(32), new FlashGuard(), new Grid(32, 32)];
    for (let frame = 0; frame < 30; frame++) {
      for (let cell = 0; cell < 32 * 32; cell++) grid.set(cell % 32, cell >> 5, true, colourAt(frame));
      guard.observe({ view: { x: 0, y: 0, width: 32, height: 32 }, grid }, camera, frame * 33);
    }
    return guard.isAlarmed(1000);
  };
  assert.deepEqual([alarmsWith((frame) => 2 + (frame % 2)), alarmsWith(() => 2)], [true, false]);
});

test("a young soup that fills a laptop's glass is left alone at ten generations a second, and not at thirty", () => {
  const alarmsAt = (rate) => {
    const [camera, guard, grid] = [cameraOn(128), new FlashGuard(), new Grid(128, 128)];
    for (let cell = 0, seed = 1; cell < 128 * 128; cell++) {
      seed = (seed * 48271) % 2147483647;
      grid.set(cell % 128, cell >> 7, seed % 100 < 35);
    }
    step(grid, parseRule("B3/S23"), {}, 50);
    for (let frame = 0; frame < 30; frame++) {
      guard.observe({ view: { x: 0, y: 0, width: 128, height: 128 }, grid }, camera, (frame * 1000) / rate);
      step(grid, parseRule("B3/S23"), {});
    }
    return guard.isAlarmed(30_000 / rate);
  };
  assert.deepEqual([alarmsAt(10), alarmsAt(30)], [false, true]);
});
