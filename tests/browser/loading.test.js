/** How the page reaches the browser: joined, cached, and with its socket opened early. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";
import { eventually, openDrawer, ready, shape, shownCells, shows, startWith, visit } from "./support/index.js";

const GLIDER = shape(".o./..o/ooo", 5, 5);

test("the first load is a few requests to this server and under 170 KB, and the next asks only for the HTML", async (t) => {
  const server = await startWith(t, GLIDER);
  const requests = [];
  const prepare = (fresh) => fresh.on("request", (request) => requests.push(request));
  const page = await visit(t, server, { locale: "tr-TR", prepare });
  await page.waitForLoadState("networkidle");
  const sizes = await Promise.all(requests.map((request) => request.sizes()));
  const bytes = sizes.reduce((sum, size) => sum + size.responseBodySize + size.responseHeadersSize, 0);
  assert.ok(bytes > 20_000 && bytes < 170_000 && requests.length <= 10, `${bytes} bytes, ${requests.length} requests`);
  assert.ok(requests.every((request) => request.url().startsWith(server.url)));
  assert.deepEqual(page.errors, []);

  await page.goto(`${server.url}/j/main`);
  await ready(page);
  const files = await page.evaluate(() => performance.getEntriesByType("resource").map((file) => file.transferSize));
  assert.deepEqual([...new Set(files)], [0]);
});

test("a joined file comes with or without gzip, and lasts only under this build's name", async (t) => {
  const server = await startWith(t, []);
  const [path] = (await server.request("/")).match(/\/assets\/index-\w+\/main\.js/);
  const headersOf = async (file, codings) => {
    const [response] = await once(get(server.url + file, { headers: { "Accept-Encoding": codings } }), "response");
    const { "content-encoding": encoding, "cache-control": caching, vary } = response.resume().headers;
    return [response.statusCode, encoding, caching.includes("immutable"), vary];
  };
  assert.deepEqual(await headersOf(path, "br, gzip"), [200, "gzip", true, "accept-encoding"]);
  assert.deepEqual(await headersOf(path, "gzip;q=0"), [200, undefined, true, "accept-encoding"]);
  // A page that was open before an upgrade asks under the old name.
  assert.deepEqual(await headersOf("/assets/index-0/drawers/help.js", "gzip"), [200, "gzip", false, "accept-encoding"]);
  assert.equal((await headersOf(path.replace("main", "none"), "gzip"))[0], 404);
});

for (const isLong of [false, true]) {
  test(`the socket opens before the main script comes, and ${isLong ? "gives up a long" : "keeps a short"} backlog`, async (t) => {
    const server = await startWith(t, GLIDER, "--width 32 --height 32 --rate 100");
    const opened = [];
    const meanwhile = async (route) => {
      await eventually(async () => (await server.request("/api/jars/main/visitors")).visitors.length, 1);
      await server.command({ type: "start" });
      await eventually(async () => (isLong ? opened[0]?.isClosed() : (await server.status()).generation > 4));
      await server.command({ type: "stop" });
      await route.continue();
    };
    const prepare = (page) => page.on("websocket", (socket) => opened.push(socket)).route(/main\.js$/, meanwhile);
    const page = await visit(t, server, { prepare });
    await shows(page, "#generation", String((await server.status()).generation));
    assert.deepEqual([await shownCells(page), opened.length], [await server.cells(), isLong ? 2 : 1]);
  });
}

test("the page also runs as it is written, module by module", async (t) => {
  const page = await visit(t, await startWith(t, GLIDER), { path: "/assets/index.html" });
  assert.deepEqual(await shownCells(page), GLIDER);
  await (await openDrawer(page, "help")).getByText("The rules").waitFor();
});
