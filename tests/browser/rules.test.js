/** Posts in the rules that people use today, pasted into one page and watched from another. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  dragCells,
  eventually,
  hoverCell,
  openDrawer,
  pixelAt,
  press,
  shape,
  shownCells,
  shows,
  startWith,
  visit,
} from "./support/index.js";

function paste(page, text) {
  return page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

const states = (page) => page.evaluate(() => [...app.jar.replica.grid.states()]);
const link = (page) => page.evaluate(() => [app.jar.encoding, app.jar.mismatches]);

test("a LifeHistory post, an isotropic one and a Star Wars one run for everyone", async (t) => {
  const server = await startWith(t, []);
  const [ada, bo] = [await visit(t, server), await visit(t, server)];

  await paste(ada, "Look at this:\n[code]\nx = 3, y = 3, rule = LifeHistory\nBAB$2DC$AEA!\n[/code]");
  await shows(ada, "#notices", /History pattern was read in the rule B3\/S23/);
  await dragCells(ada, [4, 4]);
  await eventually(() => shownCells(bo), shape(".o./..o/ooo", 3, 3));

  await paste(ada, "x = 3, y = 1, rule = B2-a/S12\nobo!");
  await press(ada, "Load for everyone");
  await eventually(() => shownCells(bo), shape("o.o", 15, 16));
  await openDrawer(bo, "magnifier");
  await hoverCell(bo, [16, 15]);
  await shows(bo, ".reading", /be born.*2 live neighbours.*how they lie/);
  await server.command({ type: "step" });
  await eventually(() => shownCells(bo), shape("o/o/o", 16, 15));

  const ship = "x = 3, y = 2, rule = 345/2/4\nCBA$CBA!";
  await paste(ada, ship);
  await press(ada, "Load for everyone");
  const tail = (x, y) => [0, 1].flatMap((row) => [3, 2, 1].map((state, column) => [x + column, y + row, state]));
  await eventually(() => states(bo), tail(15, 15));
  await hoverCell(bo, [16, 15]);
  await shows(bo, ".reading", /fading.*in 2 generations/);
  const inks = await Promise.all([14, 15, 16, 17].map((x) => pixelAt(bo, [x, 16])));
  assert.equal(new Set(inks.map(String)).size, 4, "dead, old, young and alive all look different");

  await hoverCell(ada, [17, 15]);
  await shows(ada, "#label", /Star Wars photon.*spaceship/);

  await paste(ada, ship);
  await eventually(() => ada.evaluate(() => Boolean(app.editor.ghost)));
  await dragCells(ada, [5, 5]);
  await eventually(() => states(bo), [...tail(4, 4), ...tail(15, 15)]);
  await server.command({ type: "start" });
  await eventually(() => bo.evaluate(() => app.jar.replica.generation > 5));
  assert.equal((await states(bo)).length, 12);
  assert.deepEqual(await link(bo), ["predicted", 0]);
});

test("the gallery previews each rule, and proposes the one that is picked", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  const drawer = await openDrawer(page, "keeper");
  const preview = () =>
    drawer
      .locator(".rule-gallery canvas")
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  const first = await preview();
  await eventually(async () => (await preview()) !== first);
  await assertAccessible(page, "the gallery");

  await drawer.getByRole("radio", { name: /^tlife/ }).check();
  await press(drawer, "Use this rule");
  await eventually(async () => (await server.status()).rule, "B3/S2-i34q");
  assert.ok(await drawer.getByRole("radio", { name: /^tlife/ }).isChecked());
});
