/** The connection: frames, views, and all that can go wrong between page and server. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  dragCells,
  eventually,
  openDrawer,
  PHONE,
  press,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  tap,
  visit,
} from "./support/index.js";

async function mismatchesCounted(server) {
  const lines = (await server.request("/metrics")).split("\n").filter((line) => /^[^#].*mismatch/.test(line));
  return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** Stops the jar, and compares the page's view with the same part of the server's own export. */
async function assertMirrored(server, page) {
  const { seq } = await server.command({ type: "stop" });
  await eventually(() => page.evaluate(() => app.jar.replica.seq), seq);
  const { x, y, width, height } = await page.evaluate(() => app.scene.picture.view);
  const inView = (await server.cells()).filter(([cx, cy]) => cx >= x && cx < x + width && cy >= y && cy < y + height);
  assert.ok(inView.length > 100);
  assert.equal(String(await shownCells(page)), String(inView));
}

test("the page's cells equal the server's after edits, panning, a resize and a rule change", async (t) => {
  const server = await startServer(t, "--width 1300 --height 900 --seed 3 --rate 20");
  const page = await visit(t, server, { path: "/#at=300,300,8" });
  const run = async (change) => {
    const { generation } = await server.command({ type: "start" });
    await change();
    await eventually(() => page.evaluate((from) => app.jar.replica.generation > from + 5, generation));
    await assertMirrored(server, page);
  };
  await eventually(() => page.evaluate(() => app.jar.replica.view.width < 512));
  await press(page, "Pen");
  await run(() => dragCells(page, [290, 295], [310, 305]));
  await run(async () => {
    await page.evaluate(() => app.camera.panBy(-7900, -4500));
    await eventually(() => page.evaluate(() => app.jar.replica.view.x > 1000));
  });
  await run(async () => {
    await server.command({ type: "configure", width: 333, height: 211 });
    await eventually(() => page.evaluate(() => app.jar.replica.view), { x: 0, y: 0, width: 333, height: 211 });
  });
  await run(() => server.command({ type: "configure", rule: "B36/S23", edge: "dead" }));
  assert.deepEqual(await page.evaluate(() => [app.jar.encoding, app.jar.mismatches]), ["predicted", 0]);
  assert.equal(await mismatchesCounted(server), 0);
});

test("a damaged frame is noticed, counted and mended", async (t) => {
  const server = await startServer(t, "--seed 3");
  let damage = false;
  const down = (message) => {
    if (!damage || typeof message === "string") return message;
    damage = false;
    return Buffer.from(message).fill(0xee, message.length - 2);
  };
  const page = await visit(t, server, { prepare: tap({ down }) });
  damage = true;
  await eventually(() => mismatchesCounted(server), 1);
  await assertMirrored(server, page);
});

test("a device too slow to step its view falls back to packed frames", async (t) => {
  const server = await startServer(t, "--seed 3 --rate 30");
  const page = await visit(t, server);
  await page.evaluate(() => {
    const { jar } = app;
    const apply = jar.replica.apply.bind(jar.replica);
    jar.replica.apply = (message) => {
      for (const until = performance.now() + 40; jar.encoding === "predicted" && performance.now() < until; );
      return apply(message);
    };
  });
  const socket = await page.waitForEvent("websocket");
  assert.match(socket.url(), /frames=packed/);
  await assertMirrored(server, page);
});

test("a 16,384² jar is usable from a phone: an overview, then cells, a minimap and drawing", async (t) => {
  const server = await startWith(t, [], "--width 64 --height 64");
  await server.command({ type: "configure", width: 16_384, height: 16_384 });
  await server.command({ type: "reseed", size: 512, seed: 1 });
  await server.command({ type: "set", cells: shape("oo/oo", 2000, 14_000), alive: true });
  const page = await visit(t, server, PHONE);
  const middleIsInked = () =>
    page.evaluate(() => {
      const { canvas } = app.glass;
      const { data } = canvas.getContext("2d").getImageData(canvas.width / 2 - 8, canvas.height / 2 - 8, 16, 16);
      return data.some((value, at) => at % 4 === 1 && value < 150);
    });
  await eventually(middleIsInked);

  const glass = await page.locator("#cells").boundingBox();
  while (await page.evaluate(() => app.coverage.far))
    await page.touchscreen.tap(glass.x + glass.width / 2, glass.y + glass.height / 2);
  // Until the cells arrive the overview stands in for them, so the glass is never blank.
  assert.ok(await middleIsInked());
  await eventually(async () => (await page.evaluate(() => app.scene.picture.grid.population())) > 80_000);

  const map = await page.locator("#minimap-cells").boundingBox();
  await page.touchscreen.tap(map.x + (map.width * 2000) / 16_384, map.y + (map.height * 14_000) / 16_384);
  await eventually(() => shownCells(page), shape("oo/oo", 2000, 14_000));
  await page.evaluate(() => app.camera.goTo({ x: 2002.5, y: 14_000.5 }, 20));
  await page.touchscreen.tap(glass.x + glass.width / 2, glass.y + glass.height / 2);
  await eventually(() => shownCells(page), shape("ooo/oo", 2000, 14_000));
});

test("an edit shows at once but looks unconfirmed, and one whose connection is lost never looks accepted", async (t) => {
  const server = await startWith(t, []);
  const up = (message) => (message.includes('"toggle"') ? null : message);
  const page = await visit(t, server, { prepare: tap({ up }) });
  const marked = () =>
    page.evaluate(() => {
      const [x, y] = app.camera.pixelsOf({ x: 5, y: 5, width: 1, height: 1 });
      return app.glass.overlay.getContext("2d").getImageData(x + 2, y + 2, 1, 1).data[3] > 0;
    });
  await dragCells(page, [5, 5]);
  await eventually(marked);

  await server.stop();
  await shows(page, "#refusal", /The answer was lost/);
  await shows(page, "#lamp", /Reconnecting|Offline/);
  await eventually(marked, false);
  await press(page, "Start");
  await shows(page, "#refusal", "Not connected, so nothing was sent.");
  await dragCells(page, [5, 5]);
  await shows(page, "#refusal", "Not connected, so nothing was sent.");
  assert.deepEqual([await marked(), await shownCells(page)], [false, []]);
});

test("a page that slept through edits and a server restart catches up without a reload", async (t) => {
  const server = await startWith(t, shape("oo/oo", 2, 2));
  const page = await visit(t, server);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Debugger.enable");
  await devtools.send("Debugger.pause");
  await server.command({ type: "toggle", x: 9, y: 9 });
  await server.stop();
  await server.start();
  await server.command({ type: "toggle", x: 10, y: 10 });
  await devtools.send("Debugger.disable");

  await eventually(() => shownCells(page), [...shape("oo/oo", 2, 2), [9, 9], [10, 10]]);
  await shows(page, "#lamp", "Live");
  await dragCells(page, [11, 11]);
  await eventually(async () => (await server.cells()).length, 7);
});

test("the lamp goes offline, and the page tries again at once when its tab is shown", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { prepare: (fresh) => fresh.clock.install() });
  await server.stop();
  await eventually(async () => {
    await page.clock.fastForward(5000);
    return page.textContent("#lamp");
  }, "Offline");
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 3000));
  await server.start();
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await shows(page, "#lamp", "Live");
});

test("a connection that has gone silent is given up and replaced", async (t) => {
  const server = await startWith(t, []);
  let silent = false;
  const down = (message) => (silent ? null : message);
  const page = await visit(t, server, {
    prepare: (fresh) => Promise.all([fresh.clock.install(), tap({ down })(fresh)]),
  });
  silent = true;
  await server.command({ type: "toggle", x: 1, y: 1 });
  await eventually(async () => {
    await page.clock.fastForward(8000);
    return page.textContent("#lamp");
  }, /Reconnecting|Offline/);
  silent = false;
  await eventually(async () => {
    await page.clock.fastForward(2000);
    return shownCells(page);
  }, [[1, 1]]);
});

test("a frozen server does not read Live for more than seven seconds, and does again when it answers", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { prepare: (fresh) => fresh.clock.install() });
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 3000));
  // Whatever follows a joining has come by then, so nothing is still on its way.
  await eventually(() =>
    page.evaluate(() => Boolean(app.jar.vitals && app.jar.presence.count && app.jar.tally.length)),
  );
  server.freeze();
  await page.clock.runFor(7000);
  assert.equal(await page.textContent("#lamp"), "No answer");
  await shows(page, "#state", /not answering/);
  server.thaw();
  await shows(page, "#lamp", "Live");
});

test("no socket is tried while the server is away", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { prepare: (fresh) => fresh.clock.install() });
  let sockets = 0;
  page.on("websocket", () => sockets++);
  const lamp = () => page.clock.fastForward(5000).then(() => page.textContent("#lamp"));
  await server.stop();
  await eventually(lamp, "Offline");
  assert.equal(sockets, 0);
  await server.start();
  await eventually(lamp, "Live");
});

test("a jar that does not exist says so, and leads to the main one", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { path: "/j/nowhere", live: false });
  await shows(page, "#state", /no such jar/);
  await press(page, "Go to the main jar");
  await page.locator("body[data-link=live]").waitFor();
});

test("a drawer that was opened offline fills when the jar is back", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  await openDrawer(page, "time");
  await server.stop();
  await shows(page, "#lamp", /Reconnecting|Offline/);
  await (await openDrawer(page, "time")).getByText("Not connected").waitFor();
  await server.start();
  await page.getByLabel("Population over time").waitFor();
});

test("a part of the page that is first needed offline says that it is not connected", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  await server.stop();
  await shows(page, "#lamp", /Reconnecting|Offline/);
  await page.keyboard.press("b");
  await shows(page, "#refusal", /^Not connected/);
  await (await openDrawer(page, "lessons")).getByText("Not connected").waitFor();
});
