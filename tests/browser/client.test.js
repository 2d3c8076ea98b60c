/** The JavaScript client, in Node. hosting.test.js has it in a browser. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, Refusal } from "../../client-web/page/client.js";
import { OPERATOR_KEY, startServer } from "./support/server.js";

async function join(t, url, options) {
  const jar = await connect(url, options);
  t.after(() => jar.close());
  return jar;
}

test("each call resolves once the mirror shows it, also in a running jar and in a burst", async (t) => {
  const server = await startServer(t, "--paused --width 300 --height 200 --rate 100");
  const jar = await join(t, server.url, { colour: 4, feeds: ["log"] });
  const actions = new Set();
  jar.on("message", ({ entries }) => entries.map(({ action }) => actions.add(action)));
  await jar.clear();
  await Promise.all(Array.from({ length: 300 }, (_, x) => jar.toggle(x, 0)));
  assert.deepEqual([jar.tally[4], jar.get(299, 0), jar.colourAt(299, 0)], [300, true, 4]);
  const { undo } = await jar.patch({ x: 0, y: 0, width: 299, height: 1 });
  assert.deepEqual(jar.liveCells(), [[299, 0]]);
  await jar.restore(undo);
  await jar.stamp("acorn", 150, 150);
  const at = (await jar.start()).generation + 100;
  await jar.stop({ at });
  assert.deepEqual([jar.generation, jar.liveCells()], [at, await server.cells()]);
  assert.ok(actions.has("toggle"));

  await jar.look({ x: 130, y: 130, width: 1, height: 1 });
  assert.deepEqual(jar.view, { x: 128, y: 128, width: 128, height: 72 });
  await assert.rejects(jar.toggle(300, 0), (error) => error instanceof Refusal && error.cause.type === "cell_outside");
  await assert.rejects(jar.load("o".repeat(1 << 20)), { code: "too_large" });
  await assert.rejects(connect(server.url, { jar: "nowhere" }), { code: "not_found" });
  await assert.rejects(connect(server.url, { key: "wrong" }), { code: "forbidden" });
  await assert.rejects(connect(server.url, { colour: 9 }), /refused the WebSocket/);
  jar.close();
  await assert.rejects(jar.start(), /has been closed/);
});

test("it waits out a rate limit, comes back after a restart, and knows when to give up", async (t) => {
  const server = await startServer(t, "--paused", { limits: true });
  const { key } = await server.request("/api/jars", { json: { name: "attic", allowance: 600 } });
  const link = `${server.url}/j/attic`;
  const row = Array.from({ length: 600 }, (_, x) => [x % 100, 0]);
  const [keeper, patient] = [await join(t, `${link}#key=${key}`), await join(t, link)];
  const hasty = await join(t, link, { patience: 0 });
  await Promise.all([hasty.set(row), patient.set(row)]);
  await assert.rejects(hasty.set(row), { code: "rate_limited" });
  await patient.set(row.slice(0, 5), { alive: false });
  assert.equal(patient.population, 95);

  await keeper.send({ type: "colour", colour: 7 });
  await server.stop();
  await assert.rejects(
    hasty.until(() => false),
    /cannot be reached/,
  );
  await assert.rejects(connect(server.url), /cannot reach/);
  await server.start();
  await keeper.configure({ policy: "watch" });
  await keeper.toggle(9, 9);
  assert.equal(keeper.colourAt(9, 9), 7);

  const ended = assert.rejects(
    keeper.until(() => false),
    /deleted/,
  );
  await server.request("/api/jars/attic", { method: "DELETE" });
  await ended;
});

test("it mirrors dying cells, and follows a glider across the plane", async (t) => {
  const server = await startServer(t, "--paused --rule B2/S/C4 --rate 100");
  const jar = await join(t, server.url, { key: OPERATOR_KEY });
  await jar.clear();
  await jar.stamp("2o!", 5, 5);
  await jar.step(2);
  assert.deepEqual([jar.stateAt(5, 5), jar.stateAt(5, 4), jar.stateAt(5, 3)], [3, 2, 1]);

  await jar.clear();
  await jar.configure({ rule: "B3/S23", edge: "plane" });
  await jar.stamp("bo$2bo$3o!", 1e9, 1e9);
  const first = jar.liveCells();
  const movedBy = (cells) => first.map(([x, y]) => [x + cells, y + cells]);
  await jar.start();
  await jar.stop({ at: 200 });
  assert.deepEqual([first.length, jar.liveCells()], [5, movedBy(50)]);
  await jar.jump(4e6);
  await jar.look({ x: 1e9 + 1e6, y: 1e9 + 1e6, width: 3, height: 3 });
  assert.deepEqual(jar.liveCells(), movedBy(1e6));
});
