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
  await shows(ada, "dialog", /The size goes back to 32 × 32/);
  await press(ada, "Go back anyway");
  await eventually(() => shownCells(bo), shape(GLIDER, 5, 5));
  await shows(bo, "#facts", /32×32/);
  await shows(ada, "#state", /Stopped/);
});

test("a link to a moment that the jar never had says so, and shows the living jar", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  const page = await visit(t, server, { path: "/#moment=999,5&at=a,b,c" });
  await shows(page, "#refusal", /never had that moment/);
  assert.deepEqual(await shownCells(page), shape(GLIDER, 3, 3));
});

test("a linked moment leaves the address when it leaves the glass", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  const { seq } = await server.status();
  await server.command({ type: "step" });
  const page = await visit(t, server, { path: `/#at=5,5,20&moment=${seq},0` });
  await shows(page, "#state", /Your view is held/);
  assert.match(page.url(), /moment=/);
  await press(page.locator(".chin"), "LIVE");
  await eventually(() => page.url(), `${server.url}/#at=5,5,20`);
});

test("the list keeps a Clear behind much drawing, offers the moment before it, and goes on growing", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  await server.command({ type: "clear" });
  await Promise.all(Array.from({ length: 210 }, (_, at) => server.command({ type: "toggle", x: at % 32, y: at >> 5 })));
  const page = await visit(t, server);
  const drawer = await openDrawer(page, "time");
  await shows(page, ".events li:first-child", /×210$/);
  await drawer
    .getByRole("button", { name: /^Just before: .* cleared it/ })
    .first()
    .click();
  await eventually(() => shownCells(page), shape(GLIDER, 3, 3));

  await page.keyboard.press("l");
  await server.command({ type: "step" });
  await shows(page, ".events li:first-child", /stepped/);
  await drawer.getByText("×210").waitFor();
  assert.match(await page.evaluate(() => document.activeElement.ariaLabel), /^Just before/);

  // All that drawing was in one generation, so one step back passes over it, to before the Clear.
  await page.keyboard.press("b");
  await page.keyboard.press("b");
  await eventually(() => shownCells(page), shape(GLIDER, 3, 3));
});

test("a spoilt jar can be seen as its keeper left it", async (t) => {
  const page = await visit(t, await startWith(t, shape(GLIDER, 3, 3)));
  await press(page, "Clear");
  await eventually(() => shownCells(page), []);
  await press(await openDrawer(page, "time"), "See it as the keeper left it");
  await eventually(() => shownCells(page), shape(GLIDER, 3, 3));
});

test("older rows can be loaded", async (t) => {
  const server = await startWith(t, [], "--width 8 --height 8");
  await Promise.all(Array.from({ length: 210 }, (_, at) => server.command({ type: "configure", rate: at + 1 })));
  const drawer = await openDrawer(await visit(t, server), "time");
  assert.equal(await drawer.getByText("cleared it").count(), 0);
  await press(drawer, "Show earlier");
  await drawer.getByText("cleared it").waitFor();
  await drawer.getByText("Show earlier").waitFor({ state: "hidden" });
});

test("in a new jar B goes back through the drawing, and holds nothing where there is nothing earlier", async (t) => {
  const server = await startWith(t, []);
  await server.request("/api/jars", { json: { name: "new", width: 32, height: 32 } });
  const page = await visit(t, server, { path: "/j/new" });
  await page.keyboard.press("b");
  await shows(page, "#refusal", /nothing earlier/);
  assert.equal(await page.evaluate(() => app.scene.held), null);

  await dragCells(page, [1, 1]);
  await dragCells(page, [9, 9]);
  await eventually(async () => (await shownCells(page)).length, 2);
  await page.keyboard.press("b");
  await eventually(() => shownCells(page), [[1, 1]]);
});

test("ten quick presses of B go back ten generations, however slow the answers", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3), "--width 32 --height 32 --rate 30");
  const page = await visit(t, server);
  await server.command({ type: "start" });
  await eventually(() => page.evaluate(() => app.jar.replica.generation > 12));
  const { generation } = await server.command({ type: "stop" });
  await shows(page, "#generation", String(generation));
  let answer;
  const allPressed = new Promise((resolve) => {
    answer = resolve;
  });
  await page.route(/\/timeline/, (route) => allPressed.then(() => route.continue()));
  for (let presses = 0; presses < 10; presses++) await page.keyboard.press("b");
  answer();
  await shows(page, "#generation", String(generation - 10));
});

test("going back to LIVE calls off a step back that is still on its way", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  await server.command({ type: "step" });
  const page = await visit(t, server);
  await page.route(/\/timeline/, async (route) => {
    await page.keyboard.press("l");
    await route.continue();
  });
  await page.evaluate(async () => (await pageModule("glass/history.js")).stepBack(app));
  assert.equal(await page.evaluate(() => app.scene.held), null);
});
