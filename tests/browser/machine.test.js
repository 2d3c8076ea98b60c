/** The controls on the casing, and two people using them at once. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  dragCells,
  eventually,
  openDrawer,
  press,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  type,
  visit,
} from "./support/index.js";

async function enter(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByLabel(label, { exact: true }).blur();
}

test("two people watch one soup, and either can stop, step, clear, regenerate and start it", async (t) => {
  const server = await startServer(t, "--width 48 --height 48 --seed 7");
  const [ada, bo] = [await visit(t, server, { name: "Ada" }), await visit(t, server, { name: "Bo" })];
  const bothShowTheJar = async () => {
    for (const page of [ada, bo]) await eventually(() => shownCells(page), await server.cells());
  };
  await shows(ada, "#viewers", "2");

  await press(ada, "Stop");
  await shows(bo, "#state", /^Stopped\. Draw/);
  await bothShowTheJar();
  const { generation } = await server.status();
  await press(bo, "Step");
  await shows(ada, "#generation", String(generation + 1));
  await shows(ada, "#population", String((await server.cells()).length));

  await press(bo, "Clear");
  await shows(ada, "#population", "0");
  await dragCells(ada, [5, 9]);
  await eventually(() => shownCells(bo), [[5, 9]]);

  await enter(ada, "Seed size", "4");
  await enter(ada, "Live ratio", "1");
  await press(ada, "Regenerate");
  await eventually(() => shownCells(bo), shape("oooo/oooo/oooo/oooo", 22, 22));
  await ada.getByLabel("Fill jar").check();
  await press(ada, "Regenerate");
  await shows(bo, "#population", String(48 * 48));

  await enter(bo, "Speed", "25");
  await eventually(() => ada.getByLabel("Speed").inputValue(), "25");
  await press(bo, "Start");
  await shows(ada, "#state", /extinct/);
  await bothShowTheJar();
});

test("on a 5×5 jar one matrix dies, one becomes a block and stops, and one blinks for ever", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server);
  const setup = await openDrawer(page, "setup");
  await enter(setup, "Width", "5");
  await enter(setup, "Height", "5");
  await press(setup, "Resize");
  await shows(page, "#facts", /5×5/);
  const run = async (matrix, population) => {
    await enter(setup, "JSON matrix", matrix);
    await press(setup, "Initialize");
    await shows(page, "#population", population);
    await shows(page, "#generation", "0");
    await press(page, "Start");
  };

  await run("[[],[0,0,1],[0,1],[]]", "2");
  await shows(page, "#state", /Stopped: extinct/);
  await shows(page, "#generation", "1");
  await shows(page, "#mood", "Extinct");

  await run("[[],[0,1,1],[0,1],[]]", "3");
  await shows(page, "#state", /Stopped: still/);
  assert.deepEqual(await shownCells(page), shape("oo/oo", 1, 1));
  await shows(page, "#log", /Still at generation 1/);

  await run("[[],[0,0,1],[0,0,1],[0,0,1],[]]", "3");
  await eventually(() => page.evaluate(() => app.scene.picture.generation > 10));
  await eventually(() => shownCells(page), shape("ooo", 1, 2));
  await eventually(() => shownCells(page), shape("o/o/o", 2, 1));
  await shows(page, "#mood", "Dozing");
  assert.equal((await server.status()).running, true);
});

test("Initialize brings a matrix into view, offers to grow the jar, and leaves it alone for a bad one", async (t) => {
  const server = await startServer(t, "--width 200 --height 3 --rule B3/S012345678 --on-still continue");
  const page = await visit(t, server);
  const setup = await openDrawer(page, "setup");
  await enter(setup, "JSON matrix", "[[1,2]]");
  await press(setup, "Initialize");
  await shows(page, "#refusal", "Row 1, column 2 is neither 0 nor 1.");
  const untouched = await server.status();
  assert.deepEqual([untouched.seq, untouched.running], [0, true]);

  await enter(setup, "JSON matrix", "[[1],[],[],[0,1]]");
  await press(setup, "Initialize");
  await press(page, "Grow the jar");
  await eventually(() => shownCells(page), shape("o/././.o"));
  await eventually(() => page.evaluate(() => app.camera.visible.x === 0 && app.camera.visible.width < 30));
  const { width, height, running } = await server.status();
  assert.deepEqual([width, height, running], [200, 4, false]);
});

test("a knob turns by dragging, and a speed out of range goes nowhere", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  const { x, y } = await page.locator("#speed-knob").boundingBox();
  await page.mouse.click(x + 20, y + 20, { button: "right" });
  assert.equal(await page.getByLabel("Speed").inputValue(), "10");
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 20 - 38, { steps: 3 });
  await page.mouse.up();
  await eventually(async () => (await server.status()).rate, 30);

  await enter(page, "Speed", "5000");
  await shows(page, "#refusal", "Speed can be from 0.1 to 1,000.");
  assert.equal(await page.getByLabel("Speed").inputValue(), "30");
  await press(page, "Step");
  await shows(page, "#generation", "1");
  assert.equal((await server.status()).rate, 30);
});

test("the creature's mood follows the jar, and an extinct jar invites a spark", async (t) => {
  const server = await startWith(t, [[3, 3]], "--width 96 --height 96 --rate 30");
  const page = await visit(t, server);
  await press(page, "Start");
  await page.locator("#creature[data-mood=extinct] .halo").waitFor();
  await press(page, "Pet the axolotl");
  await shows(page, "#notices", /Nothing lives here/);

  await shows(page, "#state", /extinct.*spark/);
  await press(page, "Pen");
  await press(page, "Add a spark");
  await shows(page, "#mood", /Hatching|Thriving/);
  await page.locator("#heart[data-beat=quick]").waitFor();
  await shows(page, "#turnover", /^[1-9][\d,]* born, [1-9][\d,]* died$/);
  await eventually(async () => new Set((await page.getAttribute("#trace", "points")).match(/,\S+/g)).size > 2);
});

test("a notice that is repeated does not push Undo off the glass", async (t) => {
  const page = await visit(t, await startWith(t, shape("oo/oo", 4, 4)));
  await press(page, "Clear");
  await shows(page, "#notices", /Undo/);
  await page.dblclick("#creature");
  assert.match(await page.textContent("#notices"), /Undo“/);
});

test("what is being typed outlasts what others do, and any live ratio will do", async (t) => {
  const server = await startWith(t, shape("ooo", 4, 4));
  const page = await visit(t, server);
  async function survives(label, text, command, seen) {
    const input = page.getByLabel(label, { exact: true });
    await input.fill(text);
    await server.command(command);
    await eventually(() => page.evaluate((name) => app.jar.status[name], seen[0]), seen[1]);
    assert.equal(await input.inputValue(), text, label);
  }
  await survives("Seed size", "1", { type: "start" }, ["running", true]);
  await type(page, "6");
  await survives("Speed", "2", { type: "configure", rate: 60 }, ["rate", 60]);
  await type(page, "5 Enter");
  await eventually(async () => (await server.status()).rate, 25);
  await openDrawer(page, "keeper");
  await survives("Rule", "B36/", { type: "configure", rule: "B38/S23" }, ["rule", "B38/S23"]);
  await openDrawer(page, "setup");
  await survives("Height", "4", { type: "configure", width: 40, height: 50 }, ["height", 50]);
  assert.equal(await page.getByLabel("Width").inputValue(), "40");

  await press(page, "Stop");
  await enter(page, "Live ratio", "0.375");
  await press(page, "Regenerate");
  await shows(page, "#log li:first-child", /reseeded/);
  assert.ok((await server.cells()).every(([x]) => x >= 12 && x < 28));
});

test("after a click on a key, Space steps and Enter starts", async (t) => {
  const server = await startWith(t, shape("ooo", 4, 4));
  await server.command({ type: "start" });
  const page = await visit(t, server);
  await press(page, "Stop");
  await shows(page, "#run-label", "Start");
  const { generation } = await server.status();
  await type(page, "Space");
  await shows(page, "#generation", String(generation + 1));
  await openDrawer(page, "save");
  await type(page, "Space");
  await shows(page, "#generation", String(generation + 2));
  assert.equal((await server.status()).running, false);
  await press(page, "Eraser");
  await type(page, "Enter");
  await shows(page, "#run-label", "Stop");
});
