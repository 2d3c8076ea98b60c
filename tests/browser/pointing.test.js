/** The cell that flips is the one under the pointer: at any pixel ratio, and under fingers. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openDrawer, PHONE, pointOf, press, shape, startWith, visit } from "./support/index.js";

/** Where the glass has ink, found from its pixels alone: in the window's CSS pixels, and whether it is a crisp square. */
function inkOn(page) {
  return page.evaluate(() => {
    const { canvas } = app.glass;
    const box = canvas.getBoundingClientRect();
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const [xs, ys] = [new Set(), new Set()];
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] !== 0x17 || data[at + 1] !== 0x21 || data[at + 3] !== 255) continue;
      xs.add((at / 4) % canvas.width);
      ys.add(Math.floor(at / 4 / canvas.width));
      count++;
    }
    const ratio = canvas.width / box.width;
    const [left, top] = [box.left + Math.min(...xs) / ratio, box.top + Math.min(...ys) / ratio];
    return count
      ? { left, top, side: xs.size / ratio, square: count === xs.size ** 2 && xs.size === ys.size, ratio }
      : null;
  });
}

for (const ratio of [1, 1.5, 2]) {
  test(`the clicked cell is right at pixel ratio ${ratio}, after zooming and panning`, async (t) => {
    const server = await startWith(t, [[40, 70]], "--width 128 --height 128");
    const page = await visit(t, server, { deviceScaleFactor: ratio });
    const start = await pointOf(page, [40, 70]);
    await page.mouse.move(start.x, start.y);
    // Chromium divides an emulated wheel's turn by the pixel ratio.
    for (const turn of [-400, -530, 120]) await page.mouse.wheel(0, turn * ratio);
    await eventually(() => page.evaluate(() => app.camera.cellSize > 15));
    for (const button of ["right", "middle"]) {
      await page.mouse.move(start.x, start.y);
      await page.mouse.down({ button });
      await page.mouse.move(start.x + 37, start.y - 23, { steps: 2 });
      await page.mouse.up({ button });
    }

    // The zoom kept the cell under the pointer, and each pan carried it along.
    const holds = (ink) =>
      Math.abs(ink.left + ink.side / 2 - start.x - 74) < 6 && Math.abs(ink.top + ink.side / 2 - start.y + 46) < 6;
    await eventually(async () => holds(await inkOn(page)));
    const ink = await inkOn(page);
    assert.ok(ink.square && Math.abs(ink.ratio - ratio) < 0.01, JSON.stringify(ink));

    await page.mouse.click(ink.left - 1, ink.top - 1);
    await eventually(() => server.cells(), shape("o./.o", 39, 69));
    await page.mouse.click(ink.left + 1, ink.top + 1);
    await eventually(() => server.cells(), [[39, 69]]);
  });
}

test("on a phone a finger draws, two pinch and pan without drawing, and a ghost is dropped by its key", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, PHONE);
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  const finger = async (cell, id = 0) => ({ ...(await pointOf(page, cell)), id });

  await touch("touchStart", await finger([4, 4]));
  await touch("touchMove", await finger([9, 4]));
  await touch("touchEnd");
  await eventually(() => server.cells(), shape("oooooo", 4, 4));

  const before = await page.evaluate(() => app.camera.scale);
  const [near, far] = [
    [await finger([14, 16]), await finger([18, 16], 1)],
    [await finger([10, 18]), await finger([22, 18], 1)],
  ];
  await touch("touchStart", near[0]);
  await touch("touchStart", ...near);
  await touch("touchMove", ...far);
  await touch("touchEnd");
  await eventually(() => page.evaluate((scale) => Math.round(app.camera.scale / scale), before), 3);
  await page.touchscreen.tap(far[1].x, far[1].y);
  await eventually(() => server.cells(), [...shape("oooooo", 4, 4), [18, 16]]);

  await server.command({ type: "clear" });
  const drawer = await openDrawer(page, "patterns");
  await drawer
    .getByRole("button", { name: /^block still life/ })
    .first()
    .tap();
  await drawer.waitFor({ state: "detached" });
  await eventually(() => page.evaluate(() => Math.abs(app.glass.canvas.clientHeight * 2 - app.camera.height) < 2));
  await touch("touchStart", await finger([15, 15]));
  await touch("touchEnd");
  await press(page, "Drop");
  await eventually(() => server.cells(), shape("oo/oo", 14, 14));
});
