/** The builder's loop: place, run, reset, nudge and run again, also on a slow line. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import {
  dragCells,
  dropFile,
  eventually,
  hoverCell,
  PHONE,
  pointOf,
  press,
  settled,
  shape,
  shows,
  startWith,
  tap,
  touchCells,
  type,
  visit,
} from "./support/index.js";

const GLIDER = ".o./..o/ooo";
const slowly = (message) => pause(20, message);
const SLOW_LINE = { prepare: tap({ up: slowly, down: slowly }) };

const ghostAt = (page) => page.evaluate(() => app.editor.ghost && [app.editor.ghost.at.x, app.editor.ghost.at.y]);

async function takeInHand(page, rle) {
  await dropFile(page, "pattern.rle", rle);
  await page.getByRole("button", { name: "Drop" }).waitFor();
}

async function select(page, from, to) {
  await type(page, "s");
  await dragCells(page, from, to);
  await page.getByRole("button", { name: "Cut" }).waitFor();
}

test("a collision is run, reset, nudged a cell over and run again", async (t) => {
  const other = shape(".o./o../ooo", 20, 5);
  const server = await startWith(t, other, "--width 32 --height 32 --rate 60");
  const page = await visit(t, server, { name: "Ada", ...SLOW_LINE });
  const at = async () => {
    const { generation, running } = await server.status();
    return running ? "running" : generation;
  };
  await type(page, "r");
  await shows(page, "#refusal", /Press Start or Step first/);
  await takeInHand(page, "bo$2bo$3o!");
  await dragCells(page, [6, 6]);
  await select(page, [4, 4], [8, 8]);
  await type(page, "Enter");
  await eventually(async () => (await server.status()).generation > 3);
  await press(page.locator(".chin"), "Reset");
  await eventually(at, 0);
  assert.deepEqual(await server.cells(), shape(".o..............o./..o............o../ooo............ooo", 5, 5));
  await shows(page, "#log li:first-child", /Ada.? went back to generation 0/);

  // A pause does not move the place that Reset leads to, and the keys need not wait for each other.
  await type(page, "ArrowRight Space Space n r");
  await settled(page);
  const nudged = shape(".o.............o./..o...........o../ooo...........ooo", 6, 5);
  assert.deepEqual([await at(), await server.cells()], [0, nudged]);

  await type(page, "j");
  const goTo = page.getByLabel("Go to generation");
  await eventually(() => goTo.evaluate((input) => input === document.activeElement));
  await page.getByLabel("Step by").fill("4");
  await press(page, "Advance");
  await eventually(at, 4);
  const fourth = await server.cells();
  for (const generation of [500, 123, 20_000, 700, 4]) {
    await settled(page);
    await goTo.fill(String(generation));
    await press(page, "Go");
    await eventually(at, generation);
  }
  assert.deepEqual(await server.cells(), fourth);
  await settled(page);

  await server.request("/api/jars/main/commands?name=Bo", { json: { type: "toggle", x: 1, y: 30 } });
  await press(page.locator("#drawer"), "Reset");
  await shows(page, "dialog p", /what .Bo. did/);
  await press(page, "Go back anyway");
  await eventually(() => server.cells(), nudged);
});

test("on a slow line a gun stays whole, whether the key that turns it is held or hammered", async (t) => {
  const server = await startWith(t, [], "--width 64 --height 64");
  await server.command({ type: "stamp", pattern: "Gosper glider gun", x: 14, y: 27 });
  const gun = await server.cells();
  const page = await visit(t, server, SLOW_LINE);
  await select(page, [14, 27], [49, 35]);
  const { seq } = await server.status();
  for (let repeat = 0; repeat < 9; repeat++) await page.keyboard.down(">");
  await page.keyboard.up(">");
  await settled(page);
  const turned = await server.status();
  assert.deepEqual([turned.seq, turned.population], [seq + 1, 36]);
  await type(page, "z");
  await eventually(() => server.cells(), gun);

  await settled(page);
  await type(page, "> > > > > > > >");
  await settled(page);
  assert.deepEqual(await server.cells(), gun);
});

test("a selection passes over its neighbours and across the seam, and is moved whole in a running jar", async (t) => {
  const block = shape("oo/oo", 2, 10);
  const server = await startWith(t, [...block, ...shape("oo/oo", 6, 10)], "--width 32 --height 32 --on-still continue");
  const page = await visit(t, server, SLOW_LINE);
  await select(page, [6, 10], [7, 11]);
  for (let cell = 0; cell < 7; cell++) {
    await type(page, "ArrowLeft");
    await settled(page);
  }
  const across = (row) => [0, 2, 3, 31].map((x) => [x, row]);
  assert.deepEqual(await server.cells(), [...across(10), ...across(11)]);
  await type(page, "Delete");
  await eventually(() => server.cells(), block);

  // The ship is always on its way through the selection, and only a patch made for its own generation leaves it whole.
  await server.command({ type: "load", pattern: "bo2bo$o$o3bo$4o!", x: 10, y: 14 });
  await server.command({ type: "start" });
  await select(page, [8, 8], [23, 23]);
  const { seq } = await server.status();
  for (let gesture = 0; gesture < 3; gesture++) {
    await page.keyboard.down("x");
    await page.keyboard.down("x");
    await page.keyboard.up("x");
    await settled(page);
  }
  const { generation } = await server.command({ type: "stop" });
  const [cells, after] = [await server.cells(), await server.status()];
  await server.command({ type: "load", pattern: "bo2bo$o$o3bo$4o!", x: 10, y: 14 });
  await server.command({ type: "step", count: generation });
  assert.deepEqual([after.seq, cells], [seq + 4, await server.cells()]);
});

test("a ghost is advanced, nudged, and pasted as OR, XOR or copy, each with one Undo", async (t) => {
  const slab = shape("ooo/ooo/ooo", 9, 9);
  const server = await startWith(t, slab);
  const page = await visit(t, server);
  for (const [mode, picture] of [
    ["XOR", "o.o/oo./..."],
    ["COPY", GLIDER],
    ["OR", "ooo/ooo/ooo"],
  ]) {
    await takeInHand(page, "bo$2bo$3o!");
    await type(page, "o");
    await page.getByRole("button", { name: mode, exact: true }).waitFor();
    // Clicks on one cell could come so fast as to be a double click.
    await hoverCell(page, [10, 10]);
    await type(page, "Enter");
    await settled(page);
    assert.deepEqual(await server.cells(), shape(picture, 9, 9), mode);
    await type(page, "z");
    await settled(page);
    assert.deepEqual(await server.cells(), slab, mode);
    await eventually(() => page.evaluate(() => app.editor.ghost), null);
    await hoverCell(page, [2, 2]);
  }

  await takeInHand(page, "bo$2bo$3o!");
  await type(page, ". . . . . , Shift+ArrowRight ArrowUp");
  await shows(page, ".bar-title", /\+4$/);
  await hoverCell(page, [3, 3]);
  await type(page, "Enter");
  await eventually(() => server.cells(), [...slab, ...shape(GLIDER, 26, 15)]);
});

test("a ghost lands where it was aimed, pasted or double-clicked, and nothing else changes", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  await takeInHand(page, "3o!");
  await hoverCell(page, [5, 5]);
  // Resting there is what tells aiming from passing by.
  await pause(300);
  await page.evaluate(() => {
    const { canvas } = app.glass;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    for (const share of [0.3, 0.5, 0.7, 0.9]) {
      canvas.dispatchEvent(
        new PointerEvent("pointermove", { clientX: left + width / 2, clientY: top + height * share }),
      );
    }
    canvas.dispatchEvent(new PointerEvent("pointerleave"));
  });
  await page.getByRole("button", { name: "Drop" }).dblclick();
  await settled(page);
  assert.deepEqual(await server.cells(), shape("ooo", 4, 5));

  await select(page, [3, 4], [7, 6]);
  await type(page, "Control+c p");
  await hoverCell(page, [25, 9]);
  await type(page, "Control+v");
  await eventually(() => ghostAt(page), [25, 9]);
  const { x, y } = await pointOf(page, [25, 9]);
  await page.mouse.dblclick(x, y);
  await settled(page);
  assert.deepEqual(await server.cells(), [...shape("ooo", 4, 5), ...shape("ooo", 24, 9)]);
});

test("on a phone a finger moves a ghost, a pinch does not, and a double press on Drop only drops it", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { ...PHONE, viewport: { width: 360, height: 640 } });
  await takeInHand(page, "3o!");
  const rows = await page.locator("#hand-bar .key").evaluateAll((keys) => keys.map((key) => key.offsetTop));
  assert.equal(new Set(rows).size, 1);
  await touchCells(page, [8, 8]);
  await eventually(() => ghostAt(page), [8, 8]);
  const devtools = await page.context().newCDPSession(page);
  const touch = async (kind, ...cells) => {
    const touchPoints = await Promise.all(cells.map(async (cell, id) => ({ id, ...(await pointOf(page, cell)) })));
    await devtools.send("Input.dispatchTouchEvent", { type: kind, touchPoints });
  };
  const scale = await page.evaluate(() => app.camera.scale);
  await touch("touchStart", [15, 15]);
  await touch("touchMove", [12, 15]);
  await touch("touchStart", [12, 15], [20, 15]);
  await touch("touchMove", [8, 15], [24, 15]);
  await touch("touchEnd");
  await eventually(async () => (await page.evaluate(() => app.camera.scale)) > scale);
  assert.deepEqual(await ghostAt(page), [8, 8]);

  await page.getByRole("button", { name: "Drop" }).dblclick();
  await settled(page);
  assert.deepEqual([await server.cells(), (await server.status()).rate], [shape("ooo", 7, 8), 10]);

  // A finger drags the selection too, in one edit, unless a second finger makes that a pinch.
  await page.tap("#fit");
  await page.tap("#tool-select");
  await touchCells(page, [6, 7], [10, 9]);
  await page.getByRole("button", { name: "Cut" }).waitFor();
  const { seq } = await server.status();
  await touchCells(page, [8, 8], [10, 9], [12, 11]);
  await eventually(() => server.cells(), shape("ooo", 11, 11));
  await settled(page);
  await touch("touchStart", [12, 11]);
  await touch("touchMove", [9, 11]);
  await eventually(() => page.evaluate(() => app.editor.moved?.box.x), 7);
  await touch("touchStart", [9, 11], [20, 15]);
  await touch("touchEnd");
  await settled(page);
  assert.deepEqual([await page.evaluate(() => app.editor.selection.x), (await server.status()).seq], [10, seq + 1]);
  await touchCells(page, [12, 11]);
  await eventually(() => page.evaluate(() => app.editor.selection), null);
});
