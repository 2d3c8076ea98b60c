/** Drawing, selecting and placing patterns, by mouse and by keyboard. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  dragCells,
  eventually,
  hoverCell,
  openDrawer,
  press,
  shape,
  shownCells,
  shows,
  startWith,
  tap,
  type,
  visit,
} from "./support/index.js";

const GLIDER = ".o./..o/ooo";

test("a drag paints without gaps as one command, the eraser erases, and both can be undone", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  const { seq } = await server.status();
  const stroke = shape("oooooooo/.......o/.......o", 3, 3);
  await dragCells(page, [3, 3], [10, 3], [10, 5]);
  await eventually(() => server.cells(), stroke);
  assert.equal((await server.status()).seq, seq + 1);

  await press(page, "Eraser");
  await dragCells(page, [2, 3], [9, 3]);
  await eventually(() => shownCells(page), shape("o/o/o", 10, 3));
  await press(page, "Undo my last edit");
  await eventually(() => shownCells(page), stroke);
  await page.keyboard.press("Control+z");
  await eventually(() => server.cells(), []);
  await page.keyboard.press("z");
  await shows(page, "#refusal", /Nothing to undo/);
});

test("a stroke lands whole in a running jar, and the right button cancels one", async (t) => {
  const server = await startWith(t, [], "--width 32 --height 32 --on-still continue --rate 30");
  const page = await visit(t, server);
  await press(page, "Start");
  await press(page, "Pen");
  await hoverCell(page, [20, 20]);
  await page.mouse.down();
  await hoverCell(page, [22, 20]);
  await page.mouse.down({ button: "right" });
  await page.mouse.up({ button: "right" });
  await page.mouse.up();

  await dragCells(page, [4, 4], [5, 4], [5, 5], [4, 5]);
  await eventually(() => server.cells(), shape("oo/oo", 4, 4));
});

test("a selection is identified, turned, flipped, cut and dropped elsewhere", async (t) => {
  const server = await startWith(t, shape(GLIDER, 5, 5));
  const page = await visit(t, server);
  await press(page, "Select");
  await dragCells(page, [4, 4], [8, 8]);
  await press(page, "Identify");
  await shows(page, "#notices", /glider: spaceship · period 4 · c\/4 diagonal/i);

  await press(page, "Rotate");
  await eventually(() => shownCells(page), shape("o../o.o/oo.", 5, 5));
  await press(page, "Flip left and right");
  await eventually(() => shownCells(page), shape("..o/o.o/.oo", 5, 5));
  await type(page, "y");
  await eventually(() => shownCells(page), shape(".oo/o.o/..o", 5, 5));

  await press(page, "Cut");
  await page.getByRole("button", { name: "Drop" }).waitFor();
  await dragCells(page, [21, 11]);
  await eventually(() => server.cells(), shape(".oo/o.o/..o", 20, 10));
});

test("the keyboard copies and pastes through the clipboard", async (t) => {
  const server = await startWith(t, shape(GLIDER, 5, 5));
  const page = await visit(t, server);
  await type(page, "s");
  await dragCells(page, [4, 4], [8, 8]);
  await type(page, "Control+c Control+v");
  await page.getByRole("button", { name: "Drop" }).waitFor();
  await dragCells(page, [21, 21]);
  await eventually(() => server.cells(), [...shape(GLIDER, 5, 5), ...shape(GLIDER, 20, 20)]);
});

test("a library pattern is found, turned as a ghost, and dropped across a wrapping edge", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  const drawer = await openDrawer(page, "patterns");
  await drawer.getByLabel("Search").fill("BLINKER");
  await press(drawer, "Guns");
  await drawer.getByText("No pattern matches that.").waitFor();
  await press(drawer, "Oscillators");
  const card = drawer.getByRole("button", { name: /^blinker/i }).first();
  const inked = (canvas) => canvas.getContext("2d").getImageData(0, 0, 64, 64).data.some(Boolean);
  assert.ok(await card.locator("canvas").evaluate(inked));
  await card.click();
  await hoverCell(page, [9, 0]);
  await type(page, ">");
  assert.deepEqual(await server.cells(), []);
  await dragCells(page, [9, 0]);
  await eventually(() => server.cells(), [...shape("o/o", 9, 0), [9, 31]]);
});

test("a ghost over a dead edge is refused, and stays in hand", async (t) => {
  const server = await startWith(t, [], "--width 32 --height 32 --edge dead");
  const page = await visit(t, server, { path: "/#pattern=3o!" });
  await page.getByRole("button", { name: "Drop" }).waitFor();
  await dragCells(page, [0, 5]);
  await shows(page, "#refusal", /hangs over the edge/);
  await dragCells(page, [1, 5]);
  await eventually(() => server.cells(), shape("ooo", 0, 5));
});

test("a glider is drawn and started by keyboard alone", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  await type(page, "ArrowUp d ArrowRight ArrowDown d ArrowDown Shift+ArrowLeft Shift+ArrowLeft");
  await eventually(() => server.cells(), shape(GLIDER, 15, 16));
  await shows(page, "#cursor-report", "Column 15, row 18: alive");
  await type(page, "Space Space Space Space");
  await eventually(() => server.cells(), shape(GLIDER, 16, 17));
  await type(page, "+ Enter");
  await eventually(async () => (await server.status()).generation > 8);
  assert.equal((await server.status()).rate, 15);
});

test("Golly's keys zoom and fit, and never steal from a focused control", async (t) => {
  const server = await startWith(t, shape("ooo", 4, 4));
  const page = await visit(t, server);
  const scale = () => page.evaluate(() => app.camera.scale);
  const fitted = await scale();
  await type(page, "]");
  assert.ok((await scale()) >= 2 * fitted);
  await type(page, "f");
  assert.equal(await scale(), fitted);

  await type(page, "?");
  await page.getByRole("heading", { name: "The rules" }).waitFor();
  await type(page, "Escape");
  const setup = await openDrawer(page, "setup");
  await setup.getByLabel("JSON matrix").fill("");
  await type(page, "[ Space ] Enter");
  assert.equal(await setup.getByLabel("JSON matrix").inputValue(), "[ ]\n");
  await page.locator("#step").focus();
  await type(page, "Enter");
  await shows(page, "#generation", "1");
  assert.equal((await server.status()).running, false);
  await type(page, "Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "clear");
});

test("pointing at an object names it, with its period and speed", async (t) => {
  const server = await startWith(t, [...shape(GLIDER, 3, 3), ...shape("ooo", 20, 20)]);
  const page = await visit(t, server);
  await hoverCell(page, [4, 5]);
  await shows(page, "#label", /^gliderspaceship · period 4 · c\/4 diagonal$/i);
  await hoverCell(page, [21, 20]);
  await shows(page, "#label", /^blinkeroscillator · period 2$/i);
  await hoverCell(page, [12, 28]);
  await page.locator("#label").waitFor({ state: "hidden" });
});

test("two clicks on one cell, both made before either is confirmed, are undone one by one", async (t) => {
  const server = await startWith(t, []);
  let confirm;
  const confirmed = new Promise((resolve) => {
    confirm = resolve;
  });
  const page = await visit(t, server, { prepare: tap({ up: (message) => confirmed.then(() => message) }) });
  await dragCells(page, [5, 5]);
  await dragCells(page, [5, 5]);
  confirm();
  await eventually(() => page.evaluate(() => app.edits.pending.size), 0);
  await type(page, "z");
  await eventually(() => server.cells(), [[5, 5]]);
  await type(page, "z");
  await eventually(() => server.cells(), []);
});

test("a stroke made with Shift ends when Shift is let go, also if the mouse has moved", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  await type(page, "ArrowUp");
  await page.keyboard.down("Shift");
  await type(page, "ArrowRight");
  await hoverCell(page, [18, 16]);
  await page.keyboard.up("Shift");
  await eventually(() => server.cells(), shape("ooo", 16, 16));
});

test("a switch keeps Space and the arrows, and leaves letters to the shortcuts", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  await page.getByLabel("Fill jar").focus();
  await type(page, "ArrowUp Space e");
  assert.equal(await page.getByLabel("Fill jar").isChecked(), false);
  assert.deepEqual(await page.evaluate(() => [app.editor.tool, app.editor.aim]), ["eraser", null]);
  // Autofill sends this, and the page must not throw.
  await page.evaluate(() => document.activeElement.dispatchEvent(new Event("keydown", { bubbles: true })));
});
