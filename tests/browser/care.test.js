/** The page for everyone: readable, reachable, safe to look at, and in two languages. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { measureFlashes } from "./support/flashes.js";
import {
  assertAccessible,
  eventually,
  LAPTOP,
  openDrawer,
  PHONE,
  press,
  ready,
  shape,
  shows,
  startWith,
  visit,
} from "./support/index.js";

test("the main controls are in reach without scrolling, from a laptop to a phone held sideways", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { locale: "tr-TR" });
  const ids = [
    "run",
    "step",
    "clear",
    "tool-spark",
    "tool-gun",
    "pick-colour",
    "pick-sign",
    "tally",
    "speed",
    "generation",
    "population",
    "viewers",
    "fit",
    "open-help",
  ];
  for (const [width, height] of [
    [1440, 900],
    [1366, 640],
    [820, 1100],
    [390, 844],
    [360, 640],
    [844, 390],
    [640, 360],
  ]) {
    await page.setViewportSize({ width, height });
    const hidden = (wanted) =>
      page.evaluate(
        (all) =>
          all.filter((id) => {
            const { left, top, right, bottom } = document.getElementById(id).getBoundingClientRect();
            const found = document.elementFromPoint((left + right) / 2, bottom - 8)?.closest(`#${id}`);
            return !found || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
          }),
        wanted,
      );
    assert.deepEqual(await hidden(ids), [], `${width}×${height}`);
    // On a phone the seed controls are one tap further.
    const isPhone = width < 760 || height < 500;
    if (isPhone) await page.click("#show-seeding");
    assert.deepEqual(await hidden(["regenerate", "seed-size", "ratio"]), [], `${width}×${height}`);
    if (isPhone) await page.click("#show-seeding");
    const { scrollWidth, scrollHeight } = await page.evaluate(() => ({
      scrollWidth: document.documentElement.scrollWidth,
      scrollHeight: document.documentElement.scrollHeight,
    }));
    assert.deepEqual([scrollWidth, scrollHeight], [width, height]);
  }
  await page.setViewportSize(LAPTOP.viewport);
  const glass = await page.locator("#cells").boundingBox();
  assert.ok(glass.width * glass.height > 0.5 * 1440 * 900);
  await page.setViewportSize(PHONE.viewport);
  for (const key of await page.locator(".key:visible").all()) {
    const { width, height } = await key.boundingBox();
    assert.ok(width >= 44 && height >= 44, await key.getAttribute("id"));
  }
});

for (const [look, options] of [
  ["light, on a laptop", LAPTOP],
  ["dark, on a phone", { ...PHONE, colorScheme: "dark" }],
]) {
  test(`axe-core finds nothing serious on the first screen or in any drawer: ${look}`, async (t) => {
    const server = await startWith(t, shape("oo/oo", 4, 4));
    const page = await visit(t, server, { ...options, reducedMotion: "reduce", path: "/#pattern=3o!" });
    await page.locator("#hand-bar").waitFor();
    await assertAccessible(page);
    const openers = await page
      .locator("[id^=open-][aria-expanded]")
      .evaluateAll((all) => all.map(({ id }) => id.slice(5)));
    assert.equal(openers.length, 12);
    for (const name of openers) {
      await openDrawer(page, name);
      await assertAccessible(page, `the ${name} drawer`, "#drawer");
    }
  });
}

test("a zoomed-in field of coloured blinkers at 30 generations a second keeps to three flashes a second", async (t) => {
  const field = Array.from({ length: 256 }, (_, n) => shape("ooo", (n % 16) * 4, (n >> 4) * 4 + 1)).flat();
  const server = await startWith(t, [], "--width 64 --height 64 --rate 30");
  // Every third row of blinkers is wild, and the others are blue and gold.
  for (const [kind, colour] of [0, 2, 3].entries())
    await server.paint(
      field.filter(([, y]) => (y >> 2) % 3 === kind),
      colour,
    );
  const page = await visit(t, server, { path: "/#at=32,32,30" });
  const choose = (setting, value) => page.locator(`#setting-${setting}`).selectOption(value);
  await openDrawer(page, "settings");

  // The first measurement includes the onset.
  const [light] = await Promise.all([measureFlashes(page), server.command({ type: "start" })]);
  await choose("theme", "dark");
  const dark = await measureFlashes(page);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.locator("html[data-motion=calm]").waitFor();
  const calm = await measureFlashes(page);
  assert.deepEqual(await page.evaluate(() => document.getAnimations().length), 0);
  t.diagnostic(`flashes a second: ${light} light, ${dark} dark, ${calm} calm`);
  assert.ok(light > 0 && light <= 3 && dark > 0 && dark <= 3 && calm <= 1);

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await shows(page, "#facts", /flash limit/);
  await server.command({ type: "stop" });
  await shows(page, "#facts", /^64×64/);
  await server.command({ type: "start" });

  // Without the limit the same measurement does see flashing.
  await choose("motion", "full");
  await eventually(async () => (await measureFlashes(page)) > 3);
});

test("newborn cells stand out, and dead ones leave a glow that fades", async (t) => {
  const server = await startWith(t, shape("ooo", 9, 10));
  const page = await visit(t, server, { prepare: (fresh) => fresh.clock.install() });
  const colours = () =>
    page.evaluate(() =>
      [
        [10, 10],
        [10, 9],
        [9, 10],
        [3, 3],
      ].map(([x, y]) => {
        const [left, top] = app.camera.pixelsOf({ x: x + 0.5, y: y + 0.5, width: 0, height: 0 });
        return String(app.glass.canvas.getContext("2d").getImageData(left, top, 1, 1).data);
      }),
    );
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 3000));
  await server.command({ type: "step" });
  await eventually(() => page.evaluate(() => app.jar.replica.generation), 1);
  await page.clock.runFor(50);
  assert.equal(new Set(await colours()).size, 4);
  await page.clock.runFor(1000);
  const [old, born, died, empty] = await colours();
  assert.deepEqual([born, died], [old, empty]);
});

test("language and theme follow the browser, can be switched, and are remembered", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { locale: "tr-TR", colorScheme: "dark" });
  const look = () => page.evaluate(() => [document.documentElement.lang, document.documentElement.dataset.theme]);
  assert.deepEqual(await look(), ["tr", "dark"]);
  await press(page, "Adım");
  await shows(page, "#summary", /32 × 32 hücre.*nesil 1/);

  const settings = await openDrawer(page, "settings");
  await settings.getByLabel("Dil").selectOption("English");
  await page.locator("#drawer").getByLabel("Screen").selectOption("Pale LCD");
  await shows(page, "#state", /^Stopped/);
  await shows(page, "#run-label", "Start");
  await page.reload();
  await ready(page);
  assert.deepEqual(await look(), ["en", "light"]);
});

test("a change of the system's motion is followed, however often the page asks for it", async (t) => {
  const page = await visit(t, await startWith(t, []));
  await page.evaluate(async () => {
    const { preferences } = await pageModule("base/preferences.js");
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => port2.postMessage(preferences.motion);
    port2.postMessage("");
  });
  for (const motion of ["calm", "safe", "calm"]) {
    await page.emulateMedia({ reducedMotion: motion === "calm" ? "reduce" : "no-preference" });
    await page.locator(`html[data-motion=${motion}]`).waitFor();
  }
});
