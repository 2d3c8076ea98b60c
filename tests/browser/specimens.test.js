import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  eventually,
  hoverCell,
  openDrawer,
  PHONE,
  pointOf,
  press,
  shape,
  shows,
  startWith,
  visit,
} from "./support/index.js";

const BLOCK = "oo/oo";

test("the census shelves what is in the jar, finds each specimen and follows changes", async (t) => {
  const cells = [...shape(BLOCK, 4, 4), ...shape(BLOCK, 50, 8), ...shape("ooo", 8, 40)];
  const server = await startWith(t, cells, "--width 64 --height 64");
  const page = await visit(t, server);
  const drawer = await openDrawer(page, "census");
  const labels = () => drawer.locator(".shelved").allTextContents();
  assert.deepEqual(await labels(), ["×2block still life", "×1blinker oscillator · period 2"]);
  await assertAccessible(page, "the census");

  const selections = [];
  for (let turn = 0; turn < 2; turn++) {
    await drawer.getByRole("button", { name: /block/ }).press("Enter");
    selections.push(await page.evaluate(() => Object.values(app.editor.selection).join()));
  }
  assert.deepEqual(selections.sort(), ["4,4,2,2", "50,8,2,2"]);

  await server.command({ type: "set", cells: shape(".o./..o/ooo", 30, 30), alive: true });
  await eventually(labels, /×1glider spaceship · period 4 · c\/4 diagonal/);
  assert.match(await page.evaluate(() => document.activeElement.textContent), /block/);
});

test("the magnifier says why a cell lives or dies, under the jar's own rule and edge", async (t) => {
  const server = await startWith(t, [...shape("ooo", 4, 0), ...shape(".o./ooo/.o.", 20, 20)]);
  const page = await visit(t, server);
  await openDrawer(page, "magnifier");
  for (const [cell, words] of [
    [[4, 0], /die of loneliness.*1 live neighbour\. Under B3\/S23 a cell survives with 2 or 3/],
    [[5, 0], /live on.*2 live neighbours/],
    [[21, 21], /die of crowding.*4 live neighbours/],
    [[10, 10], /stay empty.*0 live neighbours/],
    [[5, 31], /be born.*3 live neighbours.*a birth takes 3/],
  ]) {
    await hoverCell(page, cell);
    await shows(page, ".reading", words);
  }
  await assertAccessible(page, "the magnifier");
  await server.command({ type: "configure", edge: "dead", rule: "B36/S23" });
  await shows(page, ".reading", /stay empty.*0 live neighbours.*a birth takes 3 or 6/);
});

test("on a phone a tap aims the magnifier and changes nothing", async (t) => {
  const cells = shape("ooo", 10, 10);
  const server = await startWith(t, cells);
  const page = await visit(t, server, { ...PHONE, locale: "tr-TR" });
  const drawer = await openDrawer(page, "magnifier");
  const { x, y } = await pointOf(page, [11, 10]);
  await page.touchscreen.tap(x, y);
  await shows(page, ".reading", /hücre 11, 10.*Yaşamayı sürdürecek.*2 veya 3/);
  await drawer.locator('[data-ring="1"]').nth(1).tap();
  await shows(page, ".reading", /hücre 11, 9.*Doğacak/);
  await press(page.locator("#drawer"), "Kapat");
  assert.deepEqual(await page.evaluate(() => [app.editor.tool, document.activeElement.id]), ["pen", "more"]);
  assert.deepEqual(await server.cells(), cells);
});

test("a count follows the jar while the mouse rests on its specimen, which keeps its place", async (t) => {
  const cells = [...shape(BLOCK, 4, 4), ...shape(BLOCK, 20, 4), ...shape("ooo", 8, 20)];
  const page = await visit(t, await startWith(t, cells));
  const drawer = await openDrawer(page, "census");
  const labels = async () => (await drawer.locator(".shelved").allTextContents()).map((text) => text.split(" ")[0]);
  for (const left of [1, 0]) {
    await drawer.getByRole("button", { name: /block/ }).click();
    await page.keyboard.press("Delete");
    await eventually(labels, [`×${left}block`, "×1blinker"]);
  }
  await hoverCell(page, [16, 16]);
  await eventually(labels, ["×1blinker"]);
});

test("the census tells of what leans on a dead edge", async (t) => {
  const server = await startWith(t, shape("oooo/o..o", 10, 0), "--width 32 --height 32 --edge dead");
  const page = await visit(t, server);
  await openDrawer(page, "census");
  await shows(page, ".census-drawer > .card", /^6 cells have settled, but only by leaning on the edge/);
});

test("the magnifier sees across the seam of a torus that the page follows only in part", async (t) => {
  const server = await startWith(t, shape("o/o/o", 2047, 499), "--width 2048 --height 2048");
  const page = await visit(t, server, { path: "/#at=4,500,20" });
  await eventually(() => page.evaluate(() => app.scene.picture.view.width < 512));
  await openDrawer(page, "magnifier");
  await hoverCell(page, [0, 500]);
  await shows(page, ".reading", /cell 0, 500.*be born.*3 live neighbours/);
  await server.command({ type: "step" });
  await shows(page, ".reading", /generation 1.*die of loneliness.*1 live neighbour/);
});

test("a block across the seam is picked whole, and named", async (t) => {
  const server = await startWith(
    t,
    [31, 0].flatMap((x) => [31, 0].map((y) => [x, y])),
  );
  const page = await visit(t, server);
  await hoverCell(page, [0, 0]);
  await shows(page, "#label", /^block/);
  await (await openDrawer(page, "census")).getByRole("button", { name: /block/ }).click();
  await shows(page, "#facts", /^2×2/);
  await page.keyboard.press("Delete");
  await eventually(() => server.cells(), []);
});

test("three cells along a dead edge are no blinker, to the label or the census", async (t) => {
  const server = await startWith(t, shape("ooo", 10, 0), "--width 32 --height 32 --edge dead");
  const page = await visit(t, server);
  await openDrawer(page, "census");
  await shows(page, ".census-drawer > .card", /^No settled objects.* 3 cells are still boiling/);
  const label = () => page.locator("#label:visible").allTextContents();
  // The label looks again while the mouse rests, so each of these is the outcome of a look at the jar as it now is.
  await server.command({ type: "set", cells: shape("ooo", 10, 1), alive: true });
  await server.command({ type: "set", cells: shape("ooo", 10, 0), alive: false });
  await hoverCell(page, [11, 1]);
  await eventually(label, ["blinkeroscillator · period 2"]);
  await server.command({ type: "patch", x: 10, y: 0, width: 3, height: 2, pattern: "3o!" });
  await eventually(label, []);
});
