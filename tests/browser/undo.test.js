/** One gesture is one line in the log and one Undo, and an Undo that would take more says so. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  dragCells,
  eventually,
  openDrawer,
  press,
  settled,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  type,
  visit,
} from "./support/index.js";

const CALM = { reducedMotion: "reduce" };
const BLOCK = shape("oo/oo", 4, 4);

async function logOf(page, lines) {
  const texts = await page.locator("#log li").allTextContents();
  return texts.slice(0, lines).map((text) => text.replace(/[\u2068\u2069]|Undo$/g, ""));
}

test("Undo outlasts a change of speed, and takes back a double click or a held key at once", async (t) => {
  const server = await startWith(t, BLOCK);
  const page = await visit(t, server);
  await dragCells(page, [10, 10], [12, 10]);
  const drawn = [...BLOCK, ...shape("ooo", 10, 10)];
  await type(page, "+");
  await page.dblclick("#clear");
  await page.click("#clear");
  await shows(page, "#population", "0");
  await press(page.locator("#notices"), "Undo");
  await eventually(() => server.cells(), drawn);

  for (const key of ["#clear", "#regenerate"]) {
    await page.dblclick(key);
    await settled(page);
    assert.notDeepEqual(await server.cells(), drawn);
    await type(page, "Control+z");
    await eventually(() => server.cells(), drawn);
  }
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Space");
  await page.keyboard.up("Space");
  await shows(page, "#generation", "3");
  await type(page, "Control+z Control+z");
  await eventually(() => server.cells(), BLOCK);
  assert.equal((await server.status()).rate, 15);
});

test("an Undo asks before it takes back later work or the rule, and needs not where it touches neither", async (t) => {
  const server = await startWith(t, BLOCK);
  const page = await visit(t, server);
  const asBo = (json) => server.request("/api/jars/main/commands?name=Bo&colour=8", { json });
  await asBo({ type: "configure", rule: "B36/S23" });
  await dragCells(page, [10, 10], [12, 10]);
  await shows(page, "#log li:first-child", /drew/);
  await press(page.locator("#log"), "Undo");
  await shows(page, "dialog p", "This also takes back what you did since then.");
  await press(page, "Cancel");
  assert.equal((await server.status()).population, 7);

  await asBo({ type: "toggle", x: 20, y: 20 });
  await type(page, "z");
  await eventually(() => server.cells(), [...BLOCK, [20, 20]]);

  await press(page, "Clear");
  await shows(page, "#population", "0");
  await asBo({ type: "configure", rule: "B2/S", edge: "dead", width: 40 });
  await asBo({ type: "toggle", x: 9, y: 9 });
  await shows(page, "#population", "1");
  await type(page, "z");
  await shows(page, "dialog p", /what .Bo. did.*rule goes back to B36\/S23.*wrapping edges.*32 × 32/);
  await press(page, "Go back anyway");
  await eventually(() => server.cells(), [...BLOCK, [20, 20]]);
});

test("Initialize asks before it shrinks the jar, and one Undo brings back the size and the cells", async (t) => {
  const server = await startWith(t, shape("ooo", 20, 20));
  const page = await visit(t, server);
  const { seq } = await server.status();
  const setup = await openDrawer(page, "setup");
  for (const side of ["Width", "Height"]) await setup.getByLabel(side).fill("5");
  await press(setup, "Initialize");
  await shows(page, "dialog p", /shrinks the jar to 5 × 5/);
  await press(page, "Go ahead");
  await eventually(() => server.cells(), shape(".o./..o/ooo"));
  const after = await server.status();
  assert.deepEqual([after.seq, after.width, after.height], [seq + 1, 5, 5]);
  await press(page.locator("#notices"), "Undo");
  await eventually(() => server.cells(), shape("ooo", 20, 20));
  await eventually(() => setup.getByLabel("Height").inputValue(), "32");
});

test("Delete and Cut empty a running soup, after asking about others' cells, and can be undone", async (t) => {
  const server = await startServer(t, "--width 96 --height 96 --rate 15 --seed 7 --on-still continue");
  const [page, bo] = [await visit(t, server, CALM), await visit(t, server, CALM)];
  const population = async () => (await server.status()).population;
  for (const key of ["Delete", "Control+x"]) {
    await type(page, `Control+a ${key}`);
    await eventually(population, 0);
    await settled(page);
    const { generation } = await server.status();
    await eventually(() => page.evaluate((then) => app.jar.replica.generation > then + 1, generation));
    await type(page, "z");
    await shows(page, "dialog p", /goes back \d+ generations, for everyone/);
    await press(page, "Go back anyway");
    await eventually(async () => (await population()) > 100);
    await settled(page);
  }

  await server.command({ type: "clear" });
  await server.paint(BLOCK, await bo.evaluate(() => app.jar.you.colour));
  await eventually(() => page.evaluate(() => app.jar.tally.reduce((sum, cells) => sum + cells)), 4);
  await eventually(() => shownCells(page), BLOCK);
  await type(page, "Delete");
  await shows(page, "dialog p", /wipes their cells/);
  await press(page.locator("dialog"), "Cancel");
  assert.deepEqual(await shownCells(page), BLOCK);
});

test("each gesture has its line in the log, and a setting is told in the page's words", async (t) => {
  const server = await startWith(t, shape("ooo", 20, 25));
  const page = await visit(t, server, { name: "Ada" });
  await dragCells(page, [3, 3], [8, 3]);
  await dragCells(page, [3, 6], [6, 6]);
  await type(page, "e");
  await dragCells(page, [3, 3], [4, 3]);
  await type(page, "s");
  await dragCells(page, [2, 5], [9, 7]);
  await type(page, "Delete");
  const edits = ["Ada emptied an area", "Ada erased 2 cells", "Ada drew 4 cells", "Ada drew 6 cells"];
  await eventually(() => logOf(page, 4), edits);

  const keeper = await openDrawer(page, "keeper");
  await keeper.getByLabel("Rule", { exact: true }).fill("B36/S23");
  await type(page, "Enter");
  await shows(page, "#notices", /set the rule to B36\/S23/);
  await server.request("/api/jars/main/commands?name=Bo", { json: { type: "configure", on_stale: "reseed", rate: 5 } });
  await eventually(async () => (await logOf(page, 1))[0], /^Bo set (ash to be reseeded|the speed to 5) and \w/);
  await openDrawer(page, "time");
  await shows(page, ".events", /ash to be reseeded.*the rule to B36\/S23/);
});

test("where visitors may only draw, under an allowance, Delete and its Undo cost only the live cells", async (t) => {
  const server = await startWith(t, BLOCK, "--width 32 --height 32 --policy draw --allowance 60");
  const page = await visit(t, server);
  await type(page, "Control+a Delete");
  await eventually(() => server.cells(), []);
  await type(page, "z");
  await eventually(() => server.cells(), BLOCK);

  await dragCells(page, [20, 20]);
  await settled(page);
  await server.command({ type: "step" });
  await shows(page, "#generation", "1");
  await type(page, "z");
  await shows(page, "#refusal", /only its keeper may turn back time/);
});
