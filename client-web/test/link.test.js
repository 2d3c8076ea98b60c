import assert from "node:assert/strict";
import { test } from "node:test";
import { covers } from "../page/base/geometry.js";
import { momentAfter, momentBefore } from "../page/glass/history.js";
import { Allowance } from "../page/link/allowance.js";
import { Pacer } from "../page/link/pacer.js";
import { permits } from "../page/link/policy.js";
import { StepLoad } from "../page/link/step-load.js";
import { viewFor, willDo } from "../page/link/views.js";

/** Feeds a pacer batches of `size` items every `period` ms, ticking every 10 ms, and gives when each item played. */
function playTimes(size, period) {
  const times = [];
  let now = 0;
  const pacer = new Pacer((item) => times.push({ item, now }));
  for (let sent = 0; now < 10 * period; now += 10) {
    if (now % period === 0) for (let n = 0; n < size; n++) pacer.push(sent++);
    pacer.tick(now);
  }
  return times;
}

test("a frame that comes alone plays at once", () => {
  assert.ok(playTimes(1, 100).every(({ item, now }) => now === item * 100));
});

test("frames that come in batches play evenly and in order", () => {
  const times = playTimes(5, 200);
  assert.deepEqual(
    times.map(({ item }) => item),
    [...Array(50).keys()],
  );
  assert.ok(times.slice(10).every(({ item, now }) => now === item * 40));
});

test("a pacer that is never ticked holds a bounded number of frames", () => {
  let played = 0;
  const pacer = new Pacer(() => played++);
  for (let n = 0; n < 10_000; n++) pacer.push(n);
  assert.ok(played >= 10_000 - 120);
});

test("an overload takes sustained work, not one slow frame", () => {
  const overloads = (cost) => {
    const load = new StepLoad();
    return Array.from({ length: 100 }, (_, n) => load.isTooMuch(n * 100, n * 100 + cost(n))).includes(true);
  };
  assert.equal(
    overloads(() => 80),
    true,
  );
  assert.equal(
    overloads(() => 30),
    false,
  );
  assert.equal(
    overloads((n) => (n > 20 && n < 40 ? 95 : 5)),
    false,
  );
});

test("a small jar is watched whole, a large one in part, and from afar not at all", () => {
  const visible = { x: 500, y: 600, width: 200, height: 100 };
  const huge = { width: 16_384, height: 16_384 };
  assert.deepEqual(viewFor(visible, { width: 1024, height: 1024 }, 0), { x: 0, y: 0, width: 1024, height: 1024 });
  const view = viewFor(visible, huge, 4e6);
  assert.deepEqual(view, { x: 384, y: 512, width: 384, height: 256 });
  assert.ok(covers(view, visible) && willDo(view, { ...visible, x: 540 }, view));
  assert.ok(!willDo(view, { ...visible, x: 600 }, view));
  assert.equal(viewFor({ x: 0, y: 0, width: 3000, height: 3000 }, huge, 4e6), null);
  assert.equal(viewFor({ x: 0, y: 0, width: 16_384, height: 1 }, { width: 16_384, height: 1 }, 4e6), null);
});

test("under the draw policy a visitor may start only a jar that came to rest", () => {
  const allowed = (policy, rested, role = "visitor") =>
    ["toggle", "start", "clear"].filter((command) => permits({ policy, rested }, role, command));
  assert.deepEqual(allowed("draw", false), ["toggle"]);
  assert.deepEqual(allowed("draw", true), ["toggle", "start"]);
  assert.deepEqual(allowed("watch", true), []);
  assert.deepEqual(allowed("watch", false, "keeper"), ["toggle", "start", "clear"]);
});

test("an allowance refills evenly up to its limit, and says how long that takes", () => {
  const allowance = new Allowance();
  assert.equal(allowance.left(0), Infinity);
  allowance.limit = 120;
  assert.equal(allowance.left(0), 120);
  allowance.report(10, 1000);
  assert.deepEqual(
    [1000, 3500, 99_000].map((now) => allowance.left(now)),
    [10, 15, 120],
  );
  assert.deepEqual(
    [5, 15, 120].map((cells) => allowance.secondsUntil(cells, 1000)),
    [0, 3, 55],
  );
});

test("travel goes one generation at a time, past edits and across a reseed", () => {
  const timeline = {
    oldest: { seq: 0, generation: 0 },
    now: { seq: 3, generation: 1 },
    events: [
      { seq: 1, generation: 1, action: "set", undo: null },
      { seq: 2, generation: 1, action: "toggle", undo: null },
      { seq: 3, generation: 0, action: "reseed", undo: { seq: 2, generation: 2 } },
    ],
  };
  const walk = (next, from) => (from ? [`${from.seq}:${from.generation}`, ...walk(next, next(from, timeline))] : []);
  const moments = ["0:0", "2:1", "2:2", "3:0", "3:1"];
  assert.deepEqual(walk(momentAfter, timeline.oldest), moments);
  assert.deepEqual(walk(momentBefore, timeline.now), moments.toReversed());
});
