/** Looking back, which disturbs nobody, and restoring, which is for everyone. */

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
  startWith,
  visit,
} from "./support/index.js";

const GLIDER = ".o./..o/ooo";

test("one visitor holds the view and steps back while the other sees the jar run on", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  const [ada, bo] = [await visit(t, server), await visit(t, server)];
  const generationOf = (page) => page.evaluate(() => app.scene.picture.generation);
  await press(bo, "Start");
  await eventually(async () => (await generationOf(ada)) > 5);
  const drawer = await openDrawer(ada, "time");
  await press(drawer, "Hold");
  const [held, cells] = [await generationOf(ada), await shownCells(ada)];
  await eventually(async () => (await generationOf(bo)) > held + 5);
  await shows(ada, "#generation", String(held));

  await dragCells(ada, [20, 20]);
  await shows(ada, "#refusal", /Go back to LIVE/);
  for (let back = 1; back <= 4; back++) {
    await ada.keyboard.press("b");
    await shows(ada, "#generation", String(held - back));
  }
  const moved = (await shownCells(ada)).map(([x, y]) => [(x + 1) % 32, (y + 1) % 32]);
  assert.deepEqual(moved.sort(), cells.sort());
  await press(drawer, "One generation on");
  await shows(ada, "#generation", String(held - 3));

  await press(ada.locator(".chin"), "LIVE");
  await eventually(async () => (await generationOf(ada)) > held + 5);
  assert.equal((await server.status()).running, true);
});

test("the timeline scrubs to before a clear and a resize, and that moment is restored for everyone", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  await server.command({ type: "step", count: 8 });
  await server.command({ type: "clear" });
  await server.command({ type: "configure", width: 12, height: 12 });
  const [ada, bo] = [await visit(t, server), await visit(t, server)];
  const drawer = await openDrawer(ada, "time");
  const slider = drawer.getByLabel("Population over time");
  await slider.press("Home");
  await shows(ada, "#state", /Your view is held/);
  await slider.press("End");
  await shows(ada, "#state", /Stopped/);

  const { samples } = await server.request("/api/jars/main/timeline");
  await slider.fill(String(samples.findIndex(({ generation }) => generation === 8)));
  await eventually(() => shownCells(ada), shape(GLIDER, 5, 5));
  assert.match(await slider.getAttribute("aria-valuetext"), /Generation 8 · 5 alive/);
  await press(drawer, "One generation back");
  await shows(ada, "#generation", "0");
  await press(drawer, "One generation on");
  await shows(ada, "#generation", "8");
  assert.deepEqual(await shownCells(bo), []);

  await press(drawer, "Restore for everyone");
  await eventually(() => shownCells(bo), shape(GLIDER, 5, 5));
  await shows(bo, "#facts", /32×32/);
  await shows(ada, "#state", /Stopped/);
});

test("a link to a moment that the jar never had says so, and shows the living jar", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  const page = await visit(t, server, { path: "/#moment=999,5&at=a,b,c" });
  await shows(page, "#refusal", /cannot be found/);
  assert.deepEqual(await shownCells(page), shape(GLIDER, 3, 3));
});

test("going back to LIVE calls off a step back that is still on its way", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  await server.command({ type: "step" });
  const page = await visit(t, server);
  await page.route(/\/timeline/, async (route) => {
    await page.keyboard.press("l");
    await route.continue();
  });
  await page.evaluate(async () => (await import("/assets/glass/history.js")).stepBack(app));
  assert.equal(await page.evaluate(() => app.scene.held), null);
});
