/** Playing together: signs, each other's strokes, finds, and a fair game. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  dragCells,
  eventually,
  hoverCell,
  OPERATOR_KEY,
  openDrawer,
  PHONE,
  pixelAt,
  press,
  ready,
  shape,
  shownCells,
  shows,
  startWith,
  touchCells,
  visit,
} from "./support/index.js";

test("a sign reaches everyone, has an arrow where it is off the glass, and leads there in one tap", async (t) => {
  const name = "<img src=x onerror=a()>";
  const server = await startWith(t, [], "--width 256 --height 256 --policy watch");
  const ada = await visit(t, server, { ...PHONE, name });
  const bo = await visit(t, server, { path: "/#at=30,30,20", name: "Bo" });
  await press(ada, "Sign");
  await press(ada, "Careful!");
  await touchCells(ada, [180, 200]);
  await ada.locator(".sign:not(.off-glass)").waitFor();
  assert.equal(await ada.locator("#hand-bar").isVisible(), false);

  const sign = bo.locator(".sign.off-glass");
  await shows(bo, "#sign-report", `${name}: Careful! At column 180, row 200. G goes there.`);
  const [box, glass] = [await sign.boundingBox(), await bo.locator("#cells").boundingBox()];
  assert.ok(box.x > glass.x + glass.width / 2 && box.y > glass.y + glass.height / 2);
  assert.ok(box.x + box.width < glass.x + glass.width && box.y + box.height < glass.y + glass.height);
  assert.equal(await bo.locator("img").count(), 0);
  await sign.click();
  assert.deepEqual(await bo.evaluate(() => app.camera.centre), { x: 180.5, y: 200.5 });
  await assertAccessible(bo, "a sign", "#signs");

  await bo.evaluate(() => app.camera.goTo({ x: 30, y: 30 }));
  await hoverCell(bo, [25, 28]);
  for (const key of ["m", "d"]) await bo.keyboard.press(key);
  await shows(ada, "#sign-report", /^Bo: Look! At column 25, row 28/);
  await ada.keyboard.press("g");
  assert.ok(await ada.evaluate(() => app.camera.visible.x <= 25 && app.camera.visible.width < 80));
  assert.deepEqual(await server.cells(), []);
});

test("others see a stroke and a ghost in the making, and no longer once they are given up", async (t) => {
  const server = await startWith(t, [], "--width 48 --height 48");
  const [ada, bo] = [await visit(t, server), await visit(t, server)];
  await shows(ada, "#viewers", "2");
  const isSketched = async (cell) => (await pixelAt(bo, cell, "overlay")) !== null;

  await hoverCell(ada, [2, 5]);
  await ada.mouse.down();
  await hoverCell(ada, [9, 5]);
  await eventually(() => isSketched([6, 5]));
  // A stroke too long for one message goes on being seen.
  for (const cell of [
    [46, 5],
    [46, 46],
    [2, 46],
    [2, 20],
  ])
    await hoverCell(ada, cell);
  await eventually(() => bo.evaluate(() => app.sketches.others[0].cells.at(-1)), [2, 20]);
  await ada.keyboard.press("Escape");
  await ada.mouse.up();
  await eventually(() => isSketched([2, 20]), false);

  await press(ada, "Glider");
  await hoverCell(ada, [30, 30]);
  await eventually(() => isSketched([30, 31]));
  await ada.mouse.move(0, 0);
  await eventually(() => isSketched([30, 31]), false);
  assert.deepEqual(await server.cells(), []);
});

test("a resting cursor gives up its name, and gives way to its own sign", async (t) => {
  const server = await startWith(t, []);
  const ada = await visit(t, server);
  const bo = await visit(t, server, PHONE);
  await shows(ada, "#viewers", "2");
  const nameOpacity = () => bo.evaluate(() => getComputedStyle(document.querySelector(".cursor .name-tag")).opacity);
  await hoverCell(ada, [9, 9]);
  await bo.locator(".cursor .icon").waitFor();
  await eventually(nameOpacity, "0");
  await hoverCell(ada, [12, 9]);
  await eventually(nameOpacity, "1");
  for (const key of ["m", "d"]) await ada.keyboard.press(key);
  await bo.locator(".sign").waitFor();
  assert.equal(await bo.locator(".cursor").count(), 0);
});

test("a rare object is named and credited in the log, leads to its place and moment, and stays in the Census", async (t) => {
  const server = await startWith(t, [], "--width 128 --height 128 --rate 30 --on-still continue");
  await server.paint(shape("oo/oo", 4, 4), 0);
  await server.command({ type: "start" });
  const ada = await visit(t, server);
  const bo = await visit(t, server);
  // What the jar holds when it is first looked over, in its first second, is no find.
  await eventually(async () => (await server.status()).generation > 90);
  // A row of ten cells grows into a pentadecathlon.
  await press(ada, "Pen");
  await dragCells(ada, [60, 60], [69, 60]);
  await shows(bo, "#log", /Red made a rare find: pentadecathlon/);
  await shows(ada, "#notices", /Your colour made a rare find: pentadecathlon/);
  await server.command({ type: "clear" });

  const isShown = async (page) => {
    await shows(page, "#state", /Your view is held/);
    await eventually(() => page.evaluate(() => app.editor.selection?.x > 50 && app.camera.visible.width < 64));
    assert.ok((await shownCells(page)).length >= 12);
  };
  await press(bo.locator("#log"), "Show");
  await isShown(bo);

  await server.stop();
  await server.start();
  await ada.reload();
  await ready(ada);
  const census = await openDrawer(ada, "census");
  await census.getByRole("button", { name: /pentadecathlon.*period 15.*Red/ }).click();
  await isShown(ada);
  await assertAccessible(ada, "the finds", "#drawer");
});

test("a fair game takes one choice, and a pupil's meter says what is left and when more comes", async (t) => {
  const server = await startWith(t, []);
  const teacher = await visit(t, server);
  const drawer = await openDrawer(teacher, "jars");
  await press(drawer, "New jar");
  await drawer.getByLabel("Title").fill("7b");
  await drawer.getByLabel("Fair game").check();
  await press(drawer, "Create the jar");
  await drawer.getByText("Your jar is ready").waitFor();
  const { policy, allowance, coloured, on_stale, running } = await server.status("7b");
  assert.deepEqual([policy, allowance, coloured, on_stale, running], ["draw", 60, true, "sow", true]);

  const pupil = await visit(t, server, { ...PHONE, path: "/j/7b" });
  await shows(pupil, "#allowance-left", "60 of 60 cells");
  await press(pupil, "Gun");
  await touchCells(pupil, [64, 40]);
  await shows(pupil, "#allowance", /2\d of 60 cells\s+full in 3\d s/);
  await touchCells(pupil, [64, 90]);
  await shows(pupil, "#refusal", /^Too few cells left: wait \d+ s\.$/);
  await assertAccessible(pupil, "the meter", ".scores");
  await pupil.reload();
  await ready(pupil);
  await shows(pupil, "#allowance-left", /^[234]\d of 60/);

  await server.command({ type: "configure", allowance: 20 }, "7b");
  await shows(pupil, "#allowance", /20 of 20 cells\s+full\s*$/);
  await press(pupil, "Gun");
  await touchCells(pupil, [64, 90]);
  await shows(pupil, "#refusal", /more cells than a whole minute’s allowance/);
});

test("Draw only proposes an allowance, and a keeper turns colours off after being asked", async (t) => {
  const server = await startWith(t, []);
  await server.paint(shape("oo/oo", 4, 4), 3);
  const [keeper, visitor] = [await visit(t, server, { path: `/#key=${OPERATOR_KEY}` }), await visit(t, server)];
  const drawer = await openDrawer(keeper, "keeper");
  await drawer.getByLabel("Draw only").check();
  await press(drawer, "Allow 60 cells a minute");
  await shows(visitor, "#allowance-left", "60 of 60 cells");
  assert.equal(await keeper.locator("#allowance").getAttribute("hidden"), "");
  await drawer.getByLabel("Allowance").fill("0");
  await press(drawer, "Set");
  await visitor.locator("#allowance").waitFor({ state: "hidden" });

  await drawer.getByLabel("Cells have colours").click();
  await press(keeper.getByRole("dialog"), "Turn colours off");
  await visitor.locator("#tally").waitFor({ state: "hidden" });
  await eventually(() => pixelAt(visitor, [4, 4]), "#17211a");
  await visitor.click("#pick-colour");
  await shows(visitor, "#refusal", /no colours/);
});
