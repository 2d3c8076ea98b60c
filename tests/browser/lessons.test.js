import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openDrawer, PHONE, press, ready, shape, shows, startWith, visit } from "./support/index.js";

/** Clicks or taps cells of a board that shows `columns` by `rows`. */
async function mark(drawer, action, [columns, rows], cells) {
  const board = drawer.getByRole("application");
  const { width, height } = await board.boundingBox();
  for (const [x, y] of cells) {
    await board[action]({ position: { x: ((x + 0.5) * width) / columns, y: ((y + 0.5) * height) / rows } });
  }
}

const verdict = (page, words) => shows(page, ".lesson-verdict", words);

test("a wrong answer is explained, a right one is remembered, and the jar hears of neither", async (t) => {
  const server = await startWith(t, []);
  const { seq } = await server.status();
  const page = await visit(t, server);
  let drawer = await openDrawer(page, "lessons");
  await press(drawer, "Check");
  await verdict(page, /left cell stays empty.*it has 1/);
  // The rings show the numbers that the verdict speaks of, and the verdict goes when they move on.
  await shows(page, ".lesson-counters", "generation 0 · 3 alive");
  await press(drawer, "Step");
  await verdict(page, "");
  await shows(page, ".lesson-counters", /tap to draw again$/);
  await press(drawer, "Rewind");
  await mark(drawer, "click", [13, 7], [...shape("oo.o.o.ooo", 2, 2), [10, 4]]);
  await press(drawer, "Check");
  await verdict(page, /One born, one spared/);
  await assertAccessible(page, "a passed lesson");

  await page.reload();
  await ready(page);
  drawer = await openDrawer(page, "lessons");
  await drawer.getByRole("button", { name: "1. The four rules, passed" }).waitFor();
  await shows(page, ".lesson h3", "Still lifes");
  assert.equal((await server.status()).seq, seq);
});

test("lessons can be passed by keyboard alone", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { colorScheme: "dark", reducedMotion: "reduce" });
  const drawer = await openDrawer(page, "lessons");
  await drawer.getByRole("button", { name: "6. Methuselahs" }).press("Enter");
  await drawer.getByRole("application").focus();
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp", "Space"]) await page.keyboard.press(key);
  await shows(page, ".lesson-board p", "Column 6, row 3: alive. Neighbours: 2.");
  await drawer.getByRole("button", { name: "Check" }).press("Enter");
  await verdict(page, /Busy for 100 generations, from just 5 cells/);
  await shows(page, ".lesson-counters", /^generation 0 /);

  await drawer.getByRole("button", { name: "Next lesson" }).press("Enter");
  await drawer.getByRole("group", { name: "Born" }).getByLabel("1").press("Space");
  await drawer.getByRole("button", { name: "Check" }).press("Enter");
  await verdict(page, /a universe of your own making/);
  await assertAccessible(page, "the lesson on rules");
  assert.equal((await server.status()).generation, 0);
});

test("the gun can be mended with a finger, in Turkish, and then fires", async (t) => {
  const page = await visit(t, await startWith(t, []), { ...PHONE, locale: "tr-TR" });
  const drawer = await openDrawer(page, "lessons");
  await press(drawer, "5. Toplar");
  await mark(drawer, "tap", [21, 12], shape("oo/oo", 3, 5));
  await shows(page, ".lesson-counters", "nesil 0 · 36 canlı");
  await press(drawer, "Dene");
  await verdict(page, /^Onardın/);
  await shows(page, ".lesson-counters", /^nesil [3-9]\d /);
});

test("the verdict on a methuselah fits what was drawn, and what the board then shows", async (t) => {
  const page = await visit(t, await startWith(t, []), { prepare: (fresh) => fresh.clock.install() });
  const drawer = await openDrawer(page, "lessons");
  await press(drawer, "6. Methuselahs");
  for (const [drawing, words] of [
    [".o./..o/ooo", /^That never boils/],
    ["oo...oo/oo...o.", /generation 1\. Move one cell, or take one away/],
    ["......o./oo....../.o...ooo", /^Busy for 100 generations, from just 7 cells/],
  ]) {
    await press(drawer, "Clear");
    await mark(drawer, "click", [13, 9], shape(drawing, 2, 2));
    await press(drawer, "Check");
    await verdict(page, words);
  }
  // The diehard vanishes in generation 130.
  await page.clock.runFor(20_000);
  await shows(page, ".lesson-counters", /^generation 100 · [1-9]\d* alive/);
});
