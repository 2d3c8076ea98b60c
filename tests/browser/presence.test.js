/** Other people: their cursors, pokes and names, the log, and what a jar's policy lets them do. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  dragCells,
  eventually,
  hoverCell,
  OPERATOR_KEY,
  openDrawer,
  pointOf,
  press,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  visit,
} from "./support/index.js";

const BLOCK = shape("oo/oo", 4, 4);

test("another's cursor and poke appear in their place, with a name that stays text everywhere", async (t) => {
  const name = "<img src=x onerror=a()>";
  const server = await startWith(t, BLOCK);
  const [ada, eve] = [await visit(t, server, { name: "Ada" }), await visit(t, server, { name })];
  await shows(eve, "#viewers", "2");

  await hoverCell(eve, [20, 10]);
  await shows(ada, ".cursor", name);
  const { x, y } = await pointOf(ada, [20, 10]);
  const offBy = (box) => Math.hypot(box.x - x, box.y - y);
  await eventually(async () => offBy(await ada.locator(".cursor").boundingBox()) < 1);
  assert.equal(await eve.locator(".cursor").count(), 0);

  // A ripple is brief, so the page itself watches for it.
  await ada.evaluate(() => {
    const layer = document.getElementById("presence");
    new MutationObserver(() => {
      const poke = layer.querySelector(".poke:has(.ripple)");
      if (poke) globalThis.poke = { name: poke.textContent, ...poke.getBoundingClientRect().toJSON() };
    }).observe(layer, { childList: true });
  });
  await dragCells(eve, [20, 10]);
  await eventually(() => ada.evaluate(() => globalThis.poke?.name), name);
  assert.ok(offBy(await ada.evaluate(() => globalThis.poke)) < 1);

  await press(eve, "Clear");
  const says = async (selector) => (await ada.locator(selector).textContent()).includes(name);
  await eventually(() => says("#notices"));
  assert.ok(await says("#log"));
  assert.ok((await ada.getAttribute("#open-visitors", "title")).includes(name));
  await openDrawer(ada, "time");
  await eventually(() => says(".events"));
  await openDrawer(ada, "keeper");
  await eventually(() => says("#drawer"));
  for (const page of [ada, eve]) assert.equal(await page.locator("img").count(), 0);
});

test("a new name reaches the log, and whoever is there can undo a clear", async (t) => {
  const server = await startWith(t, BLOCK);
  const [ada, bo] = [await visit(t, server), await visit(t, server)];
  const settings = await openDrawer(ada, "settings");
  await settings.getByLabel("Your name").fill("Ada");
  await press(settings, "Rename");
  await shows(ada, "#notices", "You are now Ada.");

  await press(ada, "Clear");
  await shows(bo, "#log li:first-child", /Ada.? cleared it/);
  await press(bo.locator("#notices"), "Undo");
  await eventually(() => shownCells(ada), BLOCK);
});

test("a watch-only jar says why, and a keeper link opens it without staying in the address", async (t) => {
  const server = await startWith(t, BLOCK, "--width 32 --height 32 --policy watch");
  const pupil = await visit(t, server, { path: "/#key=not-the-key" });
  await shows(pupil, "#notices", /does not open this jar/);
  assert.match(await pupil.getAttribute("#clear", "title"), /only its keeper/);
  await press(pupil, "Clear");
  await shows(pupil, "#refusal", /only its keeper/);
  await dragCells(pupil, [9, 9]);
  await shows(pupil, "#refusal", /only its keeper/);
  const [balloon, pointer] = [await pupil.locator("#refusal").boundingBox(), await pointOf(pupil, [9, 9])];
  assert.ok(Math.abs(balloon.y + balloon.height - pointer.y) < 50);
  assert.deepEqual(await server.cells(), BLOCK);

  const keeper = await visit(t, server, { path: `/#key=${OPERATOR_KEY}` });
  await keeper.locator("#clear[aria-disabled=false]").click();
  await shows(pupil, "#population", "0");
  assert.equal(keeper.url(), `${server.url}/`);
  assert.equal(await pupil.getByRole("button", { name: "Undo", exact: true }).count(), 0);
});

test("the server's own refusal is explained: too many soups in a row", async (t) => {
  const server = await startServer(t, "--paused", { limits: true });
  const page = await visit(t, server);
  await page.click("#regenerate", { clickCount: 12 });
  await shows(page, "#refusal", /replaced too often\. Try again in/);
});
