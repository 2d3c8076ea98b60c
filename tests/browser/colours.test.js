/** Whose the cells are: picking a colour, seeing it everywhere, and the tally. */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { GifReader } from "omggif";
import {
  assertAccessible,
  dragCells,
  eventually,
  hexOf,
  openDrawer,
  PHONE,
  pixelAt,
  press,
  ready,
  shape,
  shownColours,
  shows,
  startWith,
  visit,
} from "./support/index.js";

const BLOCK = "oo/oo";

async function pick(page, name) {
  await page.click("#pick-colour");
  await page.getByRole("dialog").getByRole("button", { name }).click();
}

/** Each line of the tally as a screen reader has it: the colour's name, who plays it, and its share. */
function tallyOf(page) {
  return page.locator("#tally li").evaluateAll((lines) =>
    lines.map((line) =>
      [...line.children]
        .map((part) => part.ariaLabel ?? part.textContent)
        .join(" ")
        .replace(/[\u2068\u2069]/g, ""),
    ),
  );
}

/** Whether a canvas has a pixel of about this colour, however much it has been shaded. */
function hasHue(canvas, hex) {
  return canvas.evaluate((element, wanted) => {
    const direction = (parts) => parts.map((part) => part / Math.hypot(...parts));
    const hue = direction([1, 3, 5].map((at) => Number.parseInt(wanted.slice(at, at + 2), 16)));
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    for (let at = 0; at < data.length; at += 4) {
      const seen = direction([data[at], data[at + 1], data[at + 2]]);
      if (seen[0] * hue[0] + seen[1] * hue[1] + seen[2] * hue[2] > 0.99) return true;
    }
    return false;
  }, hex);
}

test("friends have colours of their own, can team up, and see the tally and the lead change", async (t) => {
  const server = await startWith(t, shape(BLOCK, 1, 1));
  const ada = await visit(t, server, { name: "Ada" });
  const bo = await visit(t, server, { ...PHONE, name: "Bo", locale: "tr-TR", colorScheme: "dark" });
  await dragCells(ada, [5, 5], [16, 5]);
  await eventually(() => tallyOf(bo), ["Kırmızı Ada %75", "Mavi Sen %0", "Yabani Yabani %25"]);
  await dragCells(bo, [4, 20], [27, 20], [27, 21], [4, 21]);
  await eventually(() => tallyOf(ada), ["Blue Bo 75%", "Red You 19%", "Wild Wild 6%"]);
  await eventually(() => pixelAt(ada, [9, 20]), await hexOf(ada, 2));
  await shows(ada, "#log", /Blue takes the lead/);
  await ada
    .locator("#log li", { hasText: /Bo.? drew/ })
    .getByRole("img", { name: "Blue" })
    .waitFor();

  await press(ada, "Clear");
  await shows(ada, "dialog p", /Others are playing here/);
  await press(ada, "Cancel");
  await ada.keyboard.press("c");
  await ada.getByRole("dialog").waitFor();
  await assertAccessible(ada, "the colour picker");
  await ada.getByRole("button", { name: /^Blue.*Bo.*75%/ }).press("Enter");
  await eventually(async () => (await tallyOf(bo)).slice(0, 2), ["Mavi Sen, Ada %75", "Kırmızı Kırmızı %19"]);
  await bo.context().close();
  await ada.reload();
  await ready(ada);
  await dragCells(ada, [0, 30]);
  await eventually(async () => (await shownColours(ada)).at(-1), [0, 30, 2]);
});

test("a phone, which shows no log, is told under the glass who takes the lead", async (t) => {
  const server = await startWith(t, [], "--width 64 --height 64 --on-still continue");
  const ada = await visit(t, server, { name: "Ada" });
  const bo = await visit(t, server, { ...PHONE, name: "Bo" });
  await dragCells(bo, [30, 60]);
  await press(ada, "Start");
  const blocks = Array.from({ length: 12 }, (_, n) => shape(BLOCK, 5 * n, 10)).flat();
  await shows(bo, "#state", /^Alive/);
  await server.paint(blocks, 1);
  await Promise.all([
    shows(bo, "#state", /^Red \(.Ada.\) takes the lead!$/),
    shows(ada, "#state", "You take the lead!"),
  ]);
  await shows(bo, "#state", /^Alive/);
});

test("a tally of every colour, with an allowance, leaves room for the log on a small laptop", async (t) => {
  const server = await startWith(t, shape(BLOCK, 1, 9), "--width 32 --height 32 --allowance 60");
  for (let colour = 1; colour <= 8; colour++) await server.paint(shape(BLOCK, 3 * colour, 1), colour);
  const page = await visit(t, server, { viewport: { width: 1366, height: 640 } });
  await eventually(() => page.locator("#tally li").count(), 9);
  const line = await page.locator("#log li").first().boundingBox();
  const habitat = await page.locator(".habitat").boundingBox();
  assert.ok(line.y + line.height <= habitat.y + habitat.height);
});

test("a visitor sees all colours, only theirs, or none", async (t) => {
  const server = await startWith(t, shape(BLOCK, 2, 2));
  await server.paint(shape(BLOCK, 8, 2), 1);
  await server.paint(shape(BLOCK, 14, 2), 6);
  const page = await visit(t, server);
  const looks = () => Promise.all([2, 8, 14].map((x) => pixelAt(page, [x, 2])));
  await eventually(looks, ["#17211a", await hexOf(page, 1), await hexOf(page, 6)]);
  await pick(page, "None");
  await eventually(looks, Array(3).fill("#17211a"));

  await pick(page, "Only mine");
  await eventually(async () => new Set(await looks()).size, 2);
  const [wild, mine, other] = await looks();
  const green = (hex) => Number.parseInt(hex.slice(3, 5), 16);
  assert.ok(wild === other && green(other) - green(mine) > 100, "it takes no colour vision");
});

test("colours show in the minimap, the past, the shelf, the stack and saved pictures", async (t) => {
  const server = await startWith(t, []);
  const moment = await server.paint([...shape(BLOCK, 14, 14), ...shape("ooo", 18, 18)], 2);
  const page = await visit(t, server, { path: "/#at=16,16,40", reducedMotion: "reduce" });
  const blue = await hexOf(page, 2);
  await eventually(() => hasHue(page.locator("#minimap-cells"), blue));
  await eventually(async () => hasHue((await openDrawer(page, "jars")).locator("canvas"), blue));

  await server.command({ type: "clear" });
  await eventually(() => shownColours(page), []);
  await page.evaluate((past) => app.scene.visit(past), moment);
  await eventually(() => pixelAt(page, [14, 14]), blue);

  const save = await openDrawer(page, "save");
  const download = async (name) => {
    const [file] = await Promise.all([page.waitForEvent("download"), press(save, name)]);
    return readFile(await file.path());
  };
  const gif = new GifReader(await download("Animated GIF"));
  const frame = Buffer.alloc(gif.width * gif.height * 4);
  gif.decodeAndBlitFrameRGBA(1, frame);
  assert.ok(frame.includes(`${blue.slice(1)}ff`, "hex"));
  const png = await page.evaluateHandle(
    async (bytes) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const canvas = new OffscreenCanvas(picture.width, picture.height);
      canvas.getContext("2d").drawImage(picture, 0, 0);
      return canvas;
    },
    [...(await download("PNG"))],
  );
  assert.ok(await hasHue(png, blue));
  assert.ok(!(await hasHue(png, await hexOf(page, 1))));

  const stack = await openDrawer(page, "stack");
  await eventually(() => hasHue(stack.locator("canvas"), blue));
});
