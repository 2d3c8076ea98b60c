/** The first ten seconds: sparks, flicks, favourites, and the line that invites them. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  dragCells,
  eventually,
  hoverCell,
  PHONE,
  pixelAt,
  pointOf,
  press,
  shape,
  shownCells,
  shownColours,
  shows,
  startServer,
  startWith,
  touchCells,
  visit,
} from "./support/index.js";

const stamps = async (server) =>
  (await server.request("/api/jars/main/timeline")).events.flatMap(({ action, detail }) =>
    action === "stamp" ? [detail] : [],
  );

for (const [hand, options, tapCell] of [
  ["mouse", {}, dragCells],
  ["touch", PHONE, touchCells],
]) {
  test(`on ash, nine of ten first taps by ${hand} have living descendants after three seconds`, async (t) => {
    const server = await startServer(t, "--paused --width 192 --height 192 --seed 5");
    await server.command({ type: "step", count: 10_000 });
    await server.command({ type: "start" });
    const page = await visit(t, server, options);
    await shows(page, "#mood", "Dozing");
    await shows(page, "#state", /^Conway’s Game of Life, shared with whoever is here\. Tap the glass/);
    assert.equal(await page.locator("#offer:visible, #minimap:visible").count(), 0);

    // They lie so far apart that each one's descendants can be told from the others'.
    const cells = [42, 78, 114, 150].flatMap((x) => [56, 96, 136].map((y) => [x, y])).slice(0, 10);
    for (const cell of cells) await tapCell(page, cell);
    await eventually(async () => (await stamps(server)).length, 10);
    const { generation, rate } = await server.status();
    await eventually(() => page.evaluate((later) => app.scene.picture.generation >= later, generation + 3 * rate));
    const mine = await shownColours(page);
    const living = cells.filter(([x, y]) => mine.some(([column, row]) => Math.hypot(column - x, row - y) < 14));
    t.diagnostic(`${living.length} of 10, with ${mine.length} cells`);
    assert.ok(living.length >= 9);
  });
}

test("a tap flips a cell where someone stopped the jar, wakes one that stopped by itself, and the pen always flips", async (t) => {
  const server = await startWith(t, [], "--width 64 --height 64 --policy draw");
  const page = await visit(t, server);
  await dragCells(page, [5, 5]);
  await eventually(() => shownColours(page), [[5, 5, 1]]);

  await server.command({ type: "start" });
  await shows(page, "#state", /extinct.*Tap the glass to spark/);
  const { x, y } = await pointOf(page, [30, 30]);
  await page.mouse.dblclick(x, y);
  await eventually(() => page.evaluate(() => app.jar.status.running && app.scene.picture.population > 12));
  await shows(page, "#log", /sparked/);

  await press(page, "Pen");
  await dragCells(page, [2, 60]);
  await eventually(() => page.evaluate(() => app.jar.log.at(-1).action), "toggle");
  assert.deepEqual(await stamps(server), ["spark"]);
});

test("a flick sends a glider that way, by finger, mouse or keyboard, and a lone glider is not called ash", async (t) => {
  const server = await startWith(t, [], "--width 48 --height 48 --on-still continue");
  const [phone, laptop] = [await visit(t, server, PHONE), await visit(t, server)];
  const flights = async (flick) => {
    await server.command({ type: "clear" });
    await flick();
    await eventually(async () => (await server.cells()).length, 5);
    const [before] = await server.cells();
    await server.command({ type: "step", count: 4 });
    const [after] = await server.cells();
    return [after[0] - before[0], after[1] - before[1]];
  };
  for (const page of [phone, laptop]) await press(page, "Spark");
  assert.deepEqual(await flights(() => touchCells(phone, [20, 20], [26, 15])), [1, -1]);
  assert.deepEqual(await flights(() => dragCells(laptop, [20, 20], [12, 23])), [-1, 1]);
  const byKeys = async () => {
    await laptop.keyboard.down("Shift");
    for (const key of ["ArrowUp", "ArrowLeft"]) await laptop.keyboard.press(key);
    await laptop.keyboard.up("Shift");
  };
  assert.deepEqual(await flights(byKeys), [-1, -1]);

  await server.command({ type: "start" });
  await shows(laptop, "#state", /^Alive, and repeating itself\. Tap the glass/);
  const blinkers = Array.from({ length: 16 }, (_, n) => shape("ooo", (n % 4) * 8, (n >> 2) * 8 + 1)).flat();
  await server.command({ type: "clear" });
  await server.paint(blinkers, 0);
  await server.command({ type: "step", count: 1000 });
  await server.command({ type: "start" });
  await shows(laptop, "#state", /^Only ash is left\. Tap the glass to spark/);
});

test("a favourite is one tap away, lands where it was shown, and a held key drops only one", async (t) => {
  const server = await startWith(t, [], "--width 64 --height 64");
  const [phone, laptop] = [await visit(t, server, PHONE), await visit(t, server)];
  assert.equal(await phone.locator("#regenerate").isVisible(), false);
  await press(phone, "Gun");
  await touchCells(phone, [30, 10]);
  await eventually(async () => (await shownCells(laptop)).length, 36);
  await shows(laptop, "#log", /built a gun/);

  await laptop.keyboard.press("4");
  await hoverCell(laptop, [23, 41]);
  await eventually(async () => (await pixelAt(laptop, [21, 40], "overlay")) !== null);
  for (let repeat = 0; repeat < 5; repeat++) await laptop.keyboard.down("d");
  await eventually(async () => (await server.cells()).slice(36), shape(".o/...o/oo..ooo", 20, 40));
  await press(laptop, "Step");
  await shows(laptop, "#generation", "1");
  assert.deepEqual(await stamps(server), ["gun", "acorn"]);

  await press(phone, "Seed…");
  await press(phone, "Regenerate");
  await press(phone.getByRole("dialog"), "Regenerate");
  await shows(laptop, "#log", /reseeded/);
  await phone.locator("#tool-gun").waitFor();
});
