/** Patterns coming in as files, and going out as files, links and pictures. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  downloaded,
  dragCells,
  dropFile,
  eventually,
  hoverCell,
  LAN_HOST,
  openDrawer,
  press,
  ready,
  settled,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  type,
  visit,
} from "./support/index.js";

const GLIDER = ".o./..o/ooo";
const BLOCK = shape("oo/oo", 20, 20);

test("a dropped or opened file becomes a ghost, and one that cannot be read says why", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server);
  const { seq } = await server.status();
  await dropFile(page, "page.rle", "<!doctype html><title>404</title>");
  await shows(page, "#refusal", /This is a web page, not a pattern/);
  assert.equal((await server.status()).seq, seq);

  await dropFile(page, "glider.cells.gz", gzipSync("!Name: Walker\r\n.O.\r\n..O\r\nOOO\r\n"));
  await shows(page, ".bar-title", "Walker");
  await dragCells(page, [4, 4]);
  await eventually(() => server.cells(), shape(GLIDER, 3, 3));

  const drawer = await openDrawer(page, "patterns");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(drawer, "Open a file")]);
  await chooser.setFiles({ name: "pair.lif", mimeType: "text/plain", buffer: Buffer.from("#Life 1.06\n-1 0\n0 0\n") });
  await press(page, "Replace all");
  await press(page, "Replace the cells");
  await eventually(() => server.cells(), shape("oo", 15, 16));
});

test("a pattern asks before it changes everyone's rule or size, and one too large offers to grow the jar", async (t) => {
  const server = await startWith(t, BLOCK);
  const page = await visit(t, server, { name: "Ada" });
  const world = "x = 3, y = 1, rule = B36/S23:P20,10\n3o!";
  const settings = async () => {
    const { width, height, edge, rule, population } = await server.status();
    return [width, height, edge, rule, population];
  };
  await dropFile(page, "world.rle", world);
  await shows(page, "dialog", /B36\/S23.*20 × 10 cells with dead edges/);
  await press(page, "Cancel");
  assert.deepEqual(await settings(), [32, 32, "torus", "B3/S23", 4]);

  await dropFile(page, "long.rle", "40o!");
  await shows(page, "dialog", /needs 40 × 1 cells/);
  await press(page, "Grow the jar");
  await press(page, "Drop");
  await eventually(settings, [168, 129, "torus", "B3/S23", 44]);

  await dropFile(page, "world.rle", world);
  await press(page, "Load for everyone");
  await eventually(settings, [20, 10, "dead", "B36/S23", 3]);
  await shows(page, "#care-birth", "3 or 6");
  await shows(page, "#log li:first-child", /Ada.? loaded a pattern/);
});

test("the jar and a selection download as files and pictures, and a kept pattern outlives a reload", async (t) => {
  const server = await startWith(t, [...shape(GLIDER, 3, 3), ...BLOCK]);
  const page = await visit(t, server);
  const drawer = await openDrawer(page, "save");
  const all = await downloaded(page, "Download");
  assert.equal(all.name, "main-0.rle");
  assert.equal(String(all.bytes), await server.request("/api/jars/main/pattern?format=rle"));
  const { bytes: png } = await downloaded(page, "PNG");
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16) % 32], ["PNG", 0]);
  await drawer.getByLabel("Generations").fill("4");
  assert.equal((await downloaded(page, "Animated GIF")).bytes.toString("latin1", 0, 6), "GIF89a");

  await press(page, "Select");
  await dragCells(page, [3, 3], [5, 5]);
  await drawer.getByLabel("Format").selectOption("JSON");
  assert.equal(JSON.stringify(JSON.parse((await downloaded(page, "Download")).bytes)), "[[0,1,0],[0,0,1],[1,1,1]]");
  await drawer.getByLabel("Name").fill("<b>Mine</b>");
  await press(drawer, "Keep");

  await server.command({ type: "clear" });
  await page.reload();
  await ready(page);
  const patterns = await openDrawer(page, "patterns");
  await patterns.getByRole("button", { name: /^<b>Mine<\/b>/ }).click();
  await press(page, "Drop");
  await eventually(() => server.cells(), shape(GLIDER, 15, 15));
  await press(patterns, "Forget <b>Mine</b>");
  await press(page, "Forget it");
  await patterns.getByText("Kept in this browser").waitFor({ state: "detached" });
});

test("links carry a pattern, or a place and moment, and own up to a loopback address", async (t) => {
  const server = await startWith(t, shape(GLIDER, 3, 3));
  const page = await visit(t, server);
  const drawer = await openDrawer(page, "save");
  const link = async (label) => {
    await press(drawer, label);
    await shows(page, "dialog", /works on this computer only/);
    const { pathname, hash } = new URL(await page.getByLabel("Link", { exact: true }).inputValue());
    await press(page.locator("dialog"), "Close");
    return pathname + hash;
  };
  await page.evaluate(() => app.camera.goTo({ x: 6, y: 7 }, 40));
  const [pattern, moment] = [await link("This pattern"), await link("This moment")];
  await server.command({ type: "clear" });

  const friend = await visit(t, server, { path: moment, deviceScaleFactor: 2 });
  await eventually(() => shownCells(friend), shape(GLIDER, 3, 3));
  await eventually(() => friend.evaluate(() => [app.camera.centre, app.camera.cellSize]), [{ x: 6, y: 7 }, 40]);
  await friend.goto(server.url + pattern);
  await press(friend, "Drop");
  await eventually(() => server.cells(), shape(GLIDER, 5, 6));
});

test("over plain HTTP on a home network, drawing and copying a link still work", async (t) => {
  const server = await startWith(t, [], `--width 32 --height 32 --allow-origin http://${LAN_HOST}`);
  const url = server.url.replace("127.0.0.1", LAN_HOST);
  const page = await visit(t, { url });
  assert.deepEqual(await page.evaluate(() => [isSecureContext, "clipboard" in navigator]), [false, false]);
  await dragCells(page, [2, 2]);
  await eventually(() => server.cells(), [[2, 2]]);

  const drawer = await openDrawer(page, "save");
  await press(drawer, "This place");
  await shows(page, "#notices", "The link is copied.");
  const setup = await openDrawer(page, "setup");
  await setup.getByLabel("JSON matrix").clear();
  await page.keyboard.press("Control+v");
  assert.ok((await setup.getByLabel("JSON matrix").inputValue()).startsWith(`${url}/#at=16.0,16.0,`));
});

test("a pattern too large to drop offers to replace the cells instead", async (t) => {
  const server = await startWith(t, BLOCK, "--width 256 --height 256");
  const page = await visit(t, server);
  await dropFile(page, "slab.rle", `${"250o$".repeat(250)}!`);
  await shows(page, "#state", /too large to drop/);
  await shows(page, "#hand-bar .primary", "Replace all");
  await page.click("#hand-bar .primary");
  await press(page, "Replace the cells");
  await eventually(async () => (await server.status()).population, 250 * 250);
});

test("a pattern in hand invites only what the policy allows", async (t) => {
  const server = await startWith(t, [], "--width 32 --height 32 --policy watch");
  const page = await visit(t, server);
  const dimmed = () => page.locator("#hand-bar [aria-disabled=true]").count();
  await dropFile(page, "high.rle", "x = 3, y = 1, rule = B36/S23\n3o!");
  await shows(page, "dialog p", /the jar runs B3\/S23\.$/);
  await press(page, "Just place the cells");
  await shows(page, "#state", /only watch/);
  await shows(page, "#offer", "Take a sample");
  await eventually(dimmed, 2);

  await server.command({ type: "configure", policy: "draw" });
  await eventually(dimmed, 1);
  await press(page, "Drop");
  await eventually(async () => (await server.status()).population, 3);
});

test("a saved jar loads back in place, and a saved selection has no blank border", async (t) => {
  const glider = shape(GLIDER, 10, 30);
  const server = await startWith(t, glider, "--width 128 --height 128");
  const page = await visit(t, server);
  const drawer = await openDrawer(page, "save");
  for (const [format, keys] of [
    ["RLE", ["Drop"]],
    ["Plaintext", ["Replace all", "Replace the cells"]],
  ]) {
    await drawer.getByLabel("Format").selectOption(format);
    const { name, bytes } = await downloaded(page, "Download");
    await server.command({ type: "load", pattern: format === "RLE" ? "!" : "2o$2o!" });
    await dropFile(page, name, bytes);
    await page.locator("#hand-bar").waitFor();
    await hoverCell(page, [90, 90]);
    for (const label of keys) await press(page, label);
    await eventually(() => server.cells(), glider);
  }

  await type(page, "s");
  await dragCells(page, [2, 20], [31, 49]);
  await drawer.getByLabel("Format").selectOption("RLE");
  assert.match(String((await downloaded(page, "Download")).bytes), /^x = 3, y = 3,/m);
});

test("a jar is grown with a margin, as far as the visitor may, and not offered where they may not", async (t) => {
  const server = await startServer(t, "--paused --width 128 --height 128 --guest-side 300");
  await server.command({ type: "clear" });
  const page = await visit(t, server);
  // Across the seam of a jar of just this size, these blocks would touch.
  const corners = (side) => `2o${side - 4}b2o$2o${side - 4}b2o${side - 3}$2o${side - 4}b2o$2o${side - 4}b2o!`;
  await dropFile(page, "vast.rle", corners(1500));
  await shows(page, "dialog", /1,500 × 1,500 cells\. You may have up to 300 × 300.*endless jar of your own/);
  assert.deepEqual(await page.locator("dialog button").allTextContents(), ["Cancel", "Open in an endless jar"]);
  await press(page, "Cancel");
  await dropFile(page, "tight.rle", corners(290));
  await shows(page, "dialog", /300 × 300.*margin of only 5 cells/);
  await press(page, "Cancel");

  await dropFile(page, "blocks.rle", corners(155));
  await shows(page, "dialog", /Grow it to 283 × 283/);
  await press(page, "Grow the jar");
  await press(page, "Drop");
  await shows(page, "#population", "16");
  await server.command({ type: "step", count: 100 });
  const { width, population } = await server.status();
  assert.deepEqual([width, population], [283, 16]);
});

test("in a large jar nothing edits cells too small to see, and Save holds those out of view", async (t) => {
  const server = await startWith(t, [...BLOCK, ...shape("oo/oo", 2000, 1000)], "--width 2048 --height 1024");
  await server.command({ type: "configure", width: 4096, height: 4096 });
  const page = await visit(t, server);
  const { seq } = await server.status();
  const cellSize = () => page.evaluate(() => app.camera.cellSize);
  await shows(page, "#state", /An overview/);
  await page.dblclick("#cells");
  await type(page, "f");
  await page.evaluate(() => app.camera.goTo({ x: 2048, y: 2048 }, 0.6));
  await shows(page, "#state", /too small to edit/);
  await dragCells(page, [2000, 2000], [2100, 2100]);
  await dragCells(page, [2000, 2000]);
  assert.ok((await cellSize()) >= 2);
  await type(page, "[ [ d");
  assert.equal(await cellSize(), 8);
  await settled(page);
  assert.equal((await server.status()).seq, seq);

  const drawer = await openDrawer(page, "save");
  const { bytes } = await downloaded(page, "PNG");
  assert.deepEqual([bytes.readUInt32BE(16), bytes.readUInt32BE(20)], [4096, 4096]);
  await drawer.getByLabel("Name").fill("Far apart");
  await press(drawer, "Keep");
  await shows(page, "#notices", /Far apart/);
  assert.match(await page.evaluate(() => localStorage["lifejar.patterns"]), /x = 1982, y = 982/);
});
