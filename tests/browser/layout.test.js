/** Small and awkward screens: nothing that is being used lies under something else. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openDrawer, pointOf, press, shape, shows, startWith, touchCells, visit } from "./support/index.js";

const handheld = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
const BLOCK = shape("oo/oo", 30, 30);

/** What matches, and is partly off the screen, scrolled away or under something else. */
function hidden(page, selector) {
  return page.locator(selector).evaluateAll((all) => {
    if (all.length === 0) return ["nothing matches"];
    const isWhole = (element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const rim = [
        [x, top + 2],
        [x, bottom - 2],
        [left + 2, y],
        [right - 2, y],
      ];
      return rim.every((point) => element.contains(document.elementFromPoint(...point)));
    };
    return all
      .filter((element) => !isWhole(element))
      .map((it) => it.id || it.ariaLabel || it.textContent || it.tagName);
  });
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test("on a phone neither the bar nor a notice lies on a picked specimen, or on the other", async (t) => {
  const server = await startWith(t, BLOCK, "--width 64 --height 64");
  const page = await visit(t, server, { ...handheld(360, 640), locale: "tr-TR", reducedMotion: "reduce" });
  const drawer = await openDrawer(page, "census");
  for (const [width, height] of [
    [360, 640],
    [640, 360],
  ]) {
    await page.setViewportSize({ width, height });
    await server.command({ type: "clear" });
    await server.command({ type: "set", cells: BLOCK, alive: true });
    await drawer.locator(".shelved").tap();
    await eventually(() => hidden(page, "#hand-bar .key, #notices .key"), []);
    assert.equal(await page.locator("#notices .key").count(), 1);
    const specimen = { ...(await pointOf(page, [30, 30])), width: 1, height: 1 };
    assert.ok(overlap(specimen, await page.locator("#cells").boundingBox()));
    const [bar, notices] = [
      await page.locator("#hand-bar").boundingBox(),
      await page.locator("#notices").boundingBox(),
    ];
    assert.deepEqual(
      [overlap(bar, specimen), overlap(notices, specimen), overlap(bar, notices)],
      [false, false, false],
    );
  }
});

test("on a phone a refusal never covers a notice, whichever came first, and a new jar shows the link for visitors", async (t) => {
  const server = await startWith(t, BLOCK, "--width 64 --height 64 --policy draw");
  const page = await visit(t, server, { ...handheld(360, 640), reducedMotion: "reduce" });
  const say = (how, text) =>
    page.evaluate(
      async ([name, words]) => (await pageModule("machine/notices.js"))[name](words, { lasting: true }),
      [how, text],
    );
  const isCovered = async () =>
    overlap(await page.locator("#refusal").boundingBox(), await page.locator("#notices").boundingBox());
  await page.tap("#tool-hand");
  for (const row of [20, 8, 14]) {
    await touchCells(page, [32, row]);
    await say("refuse", "A refusal that is long enough to take two lines on a small screen.");
    await say("notify", `News of row ${row}`);
    assert.equal(await isCovered(), false, `the notice came second, at row ${row}`);
    await say("refuse", "Another refusal.");
    assert.equal(await isCovered(), false, `the refusal came second, at row ${row}`);
  }

  await press(await openDrawer(page, "jars"), "New jar");
  await page.getByLabel("Title").fill("Club");
  await press(page, "Create the jar");
  const link = page.getByLabel("Link for visitors");
  await link.waitFor();
  assert.ok(overlap(await link.boundingBox(), await page.locator(".drawer-body").boundingBox()));
});

test("on a phone held sideways each lesson's task, board and Check show together, as do the stack's keys", async (t) => {
  const server = await startWith(t, BLOCK, "--width 64 --height 64");
  for (const locale of ["en-GB", "tr-TR"]) {
    const page = await visit(t, server, { ...handheld(640, 360), locale, reducedMotion: "reduce" });
    const drawer = await openDrawer(page, "lessons");
    for (const stop of await drawer.locator("nav button").all()) {
      await stop.tap();
      await eventually(() => hidden(page, ".lesson-task, .lesson-board canvas, .lesson-keys .key"), []);
    }
    await openDrawer(page, "stack");
    assert.deepEqual(await hidden(page, ".stack-controls :is(button, input, span), #run"), []);
  }
});

test("an upright tablet keeps a wide glass over a drawer, and seven digits clear of the tape", async (t) => {
  const server = await startWith(t, [], "--width 1500 --height 1500");
  await server.command({ type: "reseed", ratio: 0.5, seed: 1 });
  await server.request("/api/jars/main", { method: "PATCH", json: { title: "A long title for a large jar" } });
  const page = await visit(t, server, { ...handheld(768, 1024), path: "/#at=750,750,8" });
  await shows(page, "#population", /^\d{7}$/);
  // No test can wait for generation one million, so that counter is given the other's digits.
  await page.evaluate(() => {
    app.scene.hold();
    app.scene.held.generation = app.scene.held.population;
    app.scene.emit("picture", "jump");
  });
  await shows(page, "#generation", /^\d{7}$/);
  const counters = await page.locator(".counters").boundingBox();
  for (const part of await page.locator(".tape, .lid-end").all())
    assert.ok(!overlap(await part.boundingBox(), counters));
  assert.deepEqual(await hidden(page, ".counter"), []);

  await openDrawer(page, "settings");
  const { width, height } = await page.locator("#cells").boundingBox();
  assert.ok(width > 450 && height > 350, `${width}×${height}`);
});

test("a low window shows every key whole, with the seed controls one press further", async (t) => {
  const page = await visit(t, await startWith(t, []), { locale: "tr-TR" });
  for (const height of [631, 560, 501]) {
    await page.setViewportSize({ width: 1280, height });
    assert.deepEqual(await hidden(page, ".console :is(.key, input):visible"), [], `${height} high`);
  }
  await page.click("#show-seeding");
  assert.deepEqual(await hidden(page, "#regenerate, .console :is(.key, input):visible"), []);
});

test("on a phone Back closes a drawer, and leaves the site only when none is open", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { ...handheld(360, 640), path: "/#at=5,5,20" });
  const isOpen = () => page.locator("#drawer").isVisible();
  await openDrawer(page, "save");
  await page.click("#open-help");
  await page.goBack();
  await eventually(isOpen, false);
  await page.goForward();
  await shows(page, "#drawer-title", "Help");

  await press(page.locator("#drawer"), "Close");
  await eventually(() => page.evaluate(() => history.state), null);
  await page.goBack();
  assert.equal(page.url(), "about:blank");
});
