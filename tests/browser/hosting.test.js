import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import {
  assertAccessible,
  eventually,
  hexOf,
  OPERATOR_KEY,
  openDrawer,
  pixelAt,
  press,
  ready,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  visit,
} from "./support/index.js";
import { freePort, startNginx } from "./support/nginx.js";

const GLIDER = shape(".o./..o/ooo", 5, 5);

/** Someone else's site, whose every page is `site.html`. */
async function startSite(t) {
  const site = { html: "" };
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(site.html));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}` });
}

test("another site frames a jar with the page's snippet, shows its picture, and runs the client", async (t) => {
  const site = await startSite(t);
  const server = await startWith(t, GLIDER, `--width 32 --height 32 --allow-origin ${site.url}`);
  const page = await visit(t, server, { path: `/#key=${OPERATOR_KEY}` });
  await eventually(() => page.evaluate(() => app.jar.you.role), "keeper");
  const snippet = (await openDrawer(page, "jars")).getByLabel("HTML for your own page");
  await eventually(() => snippet.inputValue(), /^<iframe src=".+\/embed\/main"/);

  site.html = `${await snippet.inputValue()}<img src="${server.url}/api/jars/main/picture.png?width=96">`;
  await page.goto(site.url);
  const frame = await (await page.waitForSelector("iframe")).contentFrame();
  await frame.locator("body[data-link=live]").waitFor();
  await ready(frame);
  assert.deepEqual(await shownCells(frame), GLIDER);
  assert.equal(await page.locator("img").evaluate((image) => image.decode().then(() => image.naturalHeight)), 96);

  await page.evaluate(async (url) => {
    const { connect } = await import(`${url}/assets/client.js`);
    await (await connect(url, { colour: 3 })).toggle(20, 20);
  }, server.url);
  await eventually(() => pixelAt(frame, [20, 20]), await hexOf(frame, 3));

  // Both origins are one site, so the frame shares the storage in which the key lies.
  assert.match(await frame.evaluate(() => localStorage["lifejar.key.main"]), /operator/);
  const { visitors } = await server.request("/api/jars/main/visitors?name=screen");
  assert.deepEqual(
    visitors.map(({ role, colour }) => [role, colour]),
    [["visitor", 0]],
  );
});

test("a wall screen has the tally and a code to join by, and says when its jar is gone", async (t) => {
  const server = await startServer(t, "--paused");
  await server.request("/api/jars", { json: { name: "hall", width: 32, height: 18 } });
  await server.paint(GLIDER, 2, "hall");
  const wall = await visit(t, server, { path: "/embed/hall?qr&tally=1&theme=dark&lang=tr" });
  await shows(wall, "#tally", "Mavi%100");
  await shows(wall, "#address", `${server.url}/j/hall`);
  await wall.locator("#qr").evaluate((image) => image.decode());
  assert.deepEqual(await wall.evaluate(() => [document.documentElement.dataset.theme, localStorage["lifejar.theme"]]), [
    "dark",
    undefined,
  ]);
  await assertAccessible(wall, "a wall screen");
  await server.request("/api/jars/hall", { method: "DELETE" });
  await shows(wall, "#trouble", /kavanoz yok/);
  assert.equal(await wall.locator("#qr").isVisible(), false);
});

for (const strips of [false, true]) {
  test(`the page lives under a path, behind an nginx that ${strips ? "strips" : "keeps"} it`, async (t) => {
    const origin = `http://127.0.0.1:${await freePort()}`;
    const server = await startWith(t, GLIDER, `--width 32 --height 32 --public-url ${origin}/life/`);
    await startNginx(t, origin, server.url + (strips ? "/" : ""));
    const failures = [];
    const prepare = (page) => page.on("response", (reply) => reply.status() >= 400 && failures.push(reply.url()));
    const page = await visit(t, { url: origin }, { path: "/life", prepare });
    assert.deepEqual(await shownCells(page), GLIDER);
    await openDrawer(page, "patterns");
    await press(await openDrawer(page, "jars"), "Take a sample");
    await page.waitForURL(/\/life\/j\/sample-/);
    await ready(page);
    const link = (await openDrawer(page, "keeper")).getByLabel("Link for visitors");
    await eventually(() => link.inputValue(), page.url());

    await page.goto(`${origin}/life/embed/Main.?qr`);
    await ready(page);
    await shows(page, "#address", `${origin}/life`);
    await page.locator("#qr").evaluate((image) => image.decode());
    assert.deepEqual(failures, []);
    for (const path of ["/life/metrics", "/life/life/metrics"]) assert.equal((await fetch(origin + path)).status, 404);
  });
}

test("where only the operator makes jars, the page offers that to nobody else", async (t) => {
  const server = await startWith(t, GLIDER, "--width 32 --height 32 --policy watch --new-jars operator");
  const visitor = await visit(t, server);
  const shelf = await openDrawer(visitor, "jars");
  await shelf.getByText("making a jar takes a key").waitFor();
  await openDrawer(visitor, "time");
  assert.equal(await visitor.getByRole("button", { name: /sample|New jar/ }).count(), 0);
  assert.doesNotMatch(await visitor.evaluate(() => app.jar.forbids("toggle")), /sample/);

  const operator = await visit(t, server, { path: `/#key=${OPERATOR_KEY}` });
  await press(await openDrawer(operator, "jars"), "Take a sample");
  await operator.waitForURL(/\/j\/sample-/);
});
