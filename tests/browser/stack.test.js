import assert from "node:assert/strict";
import { test } from "node:test";
import { measureFlashes } from "./support/flashes.js";
import { assertAccessible, eventually, openDrawer, press, shape, shows, startWith, visit } from "./support/index.js";

const SMALL_AND_CALM = { viewport: { width: 900, height: 600 }, reducedMotion: "reduce" };

/** The boxes, in pixels, that the pillars' green and the trails' orange take up. */
function coloured(page) {
  return page.locator(".stack-view canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const tests = { green: (r, g, b) => g > r + 70 && b > r + 50, orange: (r, g) => r > g + 70 };
    const boxOf = (matches) => {
      let [left, right, top, bottom] = [Infinity, -1, Infinity, -1];
      for (let at = 0; at < data.length / 4; at++) {
        if (!matches(data[4 * at], data[4 * at + 1], data[4 * at + 2])) continue;
        const [x, y] = [at % canvas.width, Math.floor(at / canvas.width)];
        [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), y];
      }
      return right < 0 ? null : { left, width: right - left + 1, height: bottom - top + 1 };
    };
    return { green: boxOf(tests.green), orange: boxOf(tests.orange) };
  });
}

async function stepThrough(server, page, from, to) {
  for (let generation = from + 1; generation <= to; generation++) {
    await server.command({ type: "step" });
    await eventually(() => page.evaluate(() => app.scene.picture.generation), generation);
  }
}

test("a block is a pillar and a glider a slanting trail, which can be turned, zoomed and paused", async (t) => {
  const server = await startWith(
    t,
    [...shape("oo/oo", 8, 8), ...shape(".o./..o/ooo", 24, 24)],
    "--width 64 --height 64",
  );
  const page = await visit(t, server, SMALL_AND_CALM);
  const drawer = await openDrawer(page, "stack");
  await shows(page, ".stack-caption", /grows while the jar runs/);
  await stepThrough(server, page, 0, 62);
  await shows(page, ".stack-caption", "Generations 3 to 62");
  await eventually(async () => {
    const { green, orange } = await coloured(page);
    return green?.height > 2 * green?.width && orange?.width > 1.5 * green.width;
  });
  await assertAccessible(page, "the stack");

  await press(drawer, "Reset view");
  const pillar = async () => (await coloured(page)).green;
  const home = await pillar();
  const canvas = drawer.getByRole("application");
  const { x, y } = await canvas.boundingBox();
  await page.mouse.move(x + 250, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 50, y + 100);
  await page.mouse.up();
  await eventually(async () => Math.abs((await pillar()).left - home.left) > 20);
  await press(drawer, "Reset view");
  await eventually(async () => Math.abs((await pillar()).left - home.left) <= 1);
  await canvas.press("[");
  await eventually(async () => (await pillar()).left > home.left + 5);

  await press(drawer, "Pause");
  await stepThrough(server, page, 62, 65);
  await drawer.getByLabel("Layers").fill("30");
  await shows(page, ".stack-caption", "Generations 33 to 62");
  await press(drawer, "Resume");
  await shows(page, ".stack-caption", "Generations 36 to 65");
});

test("the stack opens with the generations that the page has already shown", async (t) => {
  const server = await startWith(t, shape("ooo", 4, 4));
  const page = await visit(t, server, SMALL_AND_CALM);
  await stepThrough(server, page, 0, 5);
  await openDrawer(page, "stack");
  await shows(page, ".stack-caption", "Generations 0 to 5");
});

test("stripes that swap places 14 times a second do not make the stack flash", async (t) => {
  const server = await startWith(t, shape("oooo//oooo"), "--width 4 --height 4 --rule B6/S");
  const page = await visit(t, server, {
    viewport: SMALL_AND_CALM.viewport,
    colorScheme: "dark",
    prepare: (fresh) => fresh.clock.install(),
  });
  const drawer = await openDrawer(page, "stack");
  await press(drawer, "Reset view");
  // From straight above, the newest layer fills the view.
  await drawer.getByRole("application").focus();
  for (let presses = 0; presses < 9; presses++) await page.keyboard.press("ArrowDown");

  // On the page's own clock, since a busy machine would draw too seldom to flash at all.
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 10_000));
  let flashes;
  const measuring = measureFlashes(page, ".stack-view canvas").then((most) => {
    flashes = most;
  });
  for (let generation = 0; flashes === undefined; generation++) {
    await stepThrough(server, page, generation, generation + 1);
    await Promise.race([measuring, page.clock.runFor(70)]);
  }
  t.diagnostic(`flashes a second: ${flashes}`);
  assert.ok(flashes > 0 && flashes <= 3, `${flashes} flashes a second`);
});

test("without WebGL2 the stack says so, and the jar runs on", async (t) => {
  const server = await startWith(t, shape("ooo", 4, 4));
  const withoutWebGl = () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
    };
  };
  const page = await visit(t, server, { prepare: (fresh) => fresh.addInitScript(withoutWebGl) });
  await (await openDrawer(page, "stack")).getByText("needs WebGL2").waitFor();
  await stepThrough(server, page, 0, 2);
});

test("a jar too fast to send every generation still has each in the stack, so a blinker is no pillar", async (t) => {
  const server = await startWith(t, shape("ooo", 14, 15), "--width 32 --height 32 --rate 120");
  const page = await visit(t, server, SMALL_AND_CALM);
  await openDrawer(page, "stack");
  await server.command({ type: "start" });
  await eventually(() => page.evaluate(() => app.jar.replica.generation > 70));
  const { generation } = await server.command({ type: "stop" });
  await shows(page, ".stack-caption", `Generations ${generation - 59} to ${generation}`);
  await eventually(async () => (await coloured(page)).orange?.height > 40);
});
