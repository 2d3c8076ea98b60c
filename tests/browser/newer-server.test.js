/** A server newer than the page, played by changing what the real one says. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  dragCells,
  eventually,
  openDrawer,
  press,
  shape,
  shownCells,
  shows,
  startWith,
  tap,
  visit,
} from "./support/index.js";

const STRANGER = { id: 99, name: "Zed", colour: 42 };
const NEWS = {
  status: { rule: "B45/S34L", edge: "klein", policy: "vote", on_still: "nap", on_stale: "prune", reason: "frozen" },
  vitals: { mood: "giddy" },
  hands: { signs: [{ ...STRANGER, x: 3, y: 3, sign: "wow" }], cursors: [{ ...STRANGER, x: 9, y: 9 }] },
  log: {
    entries: [{ seq: 999, generation: 0, time: 0, actor: "Zed", action: "warp", detail: "7", undo: null, colour: 42 }],
  },
};

test("the page speaks protocol 2, goes on working among words that it does not know, and asks for packed frames", async (t) => {
  const server = await startWith(t, shape("ooo", 4, 4));
  let isNewer = true;
  const down = (message) => {
    if (typeof message !== "string" || !isNewer) return message;
    const parsed = JSON.parse(message);
    if (parsed.type === "presence") return JSON.stringify({ type: "weather", id: 1, wind: 3 });
    return JSON.stringify({ ...parsed, ...NEWS[parsed.type] });
  };
  const requests = [];
  const prepare = (fresh) => tap({ down })(fresh.on("request", (request) => requests.push(request.url())));
  const page = await visit(t, server, { prepare });
  const link = () => page.evaluate(() => [app.jar.link, app.jar.encoding, app.jar.mismatches]);
  await eventually(link, ["live", "packed", 0]);

  await dragCells(page, [20, 20]);
  await shows(page, ".sign", /Look!Zed/);
  await shows(page, "#log", /Zed.? did something/);
  await shows(page, "#mood", "Settling");
  await shows(page, "#state", /^Stopped/);
  await press(page, "Step");
  await eventually(() => shownCells(page), shape("o/o/o", 5, 3));
  await press(page, "Spark");
  await dragCells(page, [20, 20]);
  await eventually(async () => (await server.cells()).length >= 8);

  const keeper = await openDrawer(page, "keeper");
  assert.equal(await keeper.getByLabel("At the edge").inputValue(), "klein");
  assert.equal(await keeper.getByLabel("Rule", { exact: true }).inputValue(), "B45/S34L");
  for (const name of ["time", "help", "jars"]) await openDrawer(page, name);
  const calls = requests.filter((url) => url.includes("/api/"));
  assert.ok(calls.length > 2 && calls.every((url) => url.includes("protocol=2")));

  isNewer = false;
  await server.command({ type: "configure", rate: 20 });
  await eventually(link, ["live", "predicted", 0]);
});
