import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { checksum, colourChecksum, dyingChecksum } from "../page/wire/checksum.js";
import { Grid } from "../page/wire/grid.js";
import { Replica } from "../page/wire/replica.js";
import { formatRule, lifeLikeRule, parseRule, ruleOfBytes } from "../page/wire/rule.js";
import { step } from "../page/wire/stepper.js";

const vectors = readFileSync(new URL("../../protocol/tests/vectors.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const messageOf = ({ json, hex }) => json ?? Uint8Array.from(Buffer.from(hex, "hex")).buffer;

/** A seeded source of whole numbers below a limit. */
function dice(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

/** Each live cell with its colour. */
const listed = (grid) => Array.from(grid.cells(), ([x, y]) => [x, y, grid.colour(x, y)]);

function commonest(colours) {
  const votes = [1, 2, 3, 4, 5, 6, 7, 8].map((colour) => colours.filter((other) => other === colour).length);
  const most = Math.max(...votes);
  return votes.indexOf(most) === votes.lastIndexOf(most) ? votes.indexOf(most) + 1 : 0;
}

function stepNaively(grid, { table, states }, { wrapX, wrapY }) {
  const { width, height } = grid;
  const wrapped = (x, y) => [wrapX ? (x + width) % width : x, wrapY ? (y + height) % height : y];
  const next = new Grid(width, height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const block = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => wrapped(x + dx, y + dy)));
      const colours = block.filter((cell) => grid.get(...cell)).map((cell) => grid.colour(...cell));
      const lives = table[block.reduce((number, cell) => 2 * number + grid.get(...cell), 0)];
      const state = grid.state(x, y);
      if (lives && state < 2) next.set(x, y, true, state === 1 ? grid.colour(x, y) : commonest(colours));
      else if (state > 0) next.setDying(x, y, (state + 1) % states);
    }
  }
  return next;
}

test("the replica does with every vector what Rust's did", () => {
  assert.ok(vectors.length > 100);
  const replica = new Replica();
  for (const vector of vectors) {
    assert.equal(replica.apply(messageOf(vector)), vector.outcome, vector.case);
    if (!vector.then) continue;
    const { frame, seq, generation, population, view, grid } = replica;
    const stamp = { frame, seq, generation, population };
    const state = { stamp, view, alive: grid.population(), checksum: checksum(grid) };
    const colours = grid.colours?.some(Boolean) && { tally: grid.tally(), colour_checksum: colourChecksum(grid) };
    const rule = vector.then.rule && { rule: replica.shape.rule };
    const dying = dyingChecksum(grid) !== 0 && { dying_checksum: dyingChecksum(grid) };
    assert.deepEqual({ ...state, ...colours, ...rule, ...dying }, vector.then, vector.case);
  }
});

test("a damaged frame is a mismatch or harmless, and never throws", () => {
  const roll = dice(1);
  let mismatches = 0;
  for (const [index, vector] of vectors.entries()) {
    if (!vector.hex || vector.outcome !== "snapshot" || vectors[index + 1].outcome !== "delta") continue;
    for (let round = 0; round < 100; round++) {
      const frames = [vector, vectors[index + 1]].map(messageOf);
      const victim = new Uint8Array(frames[round % 2]);
      victim[roll(victim.length)] = roll(256);
      const replica = new Replica();
      const outcomes = frames.map((frame) => replica.apply(frame));
      if (outcomes[1] === "delta") {
        const { checksum: sum, colour_checksum: colourSum = 0 } = vectors[index + 1].then;
        assert.deepEqual([checksum(replica.grid), colourChecksum(replica.grid)], [sum, colourSum], vector.case);
      }
      if (outcomes.includes("mismatch")) mismatches++;
    }
  }
  assert.ok(mismatches > 500);
});

test("the stepper agrees with a naive one for any size, rule, wrap and colours", () => {
  const roll = dice(2);
  for (let round = 0; round < 400; round++) {
    const grid = new Grid([1, 2, 31, 32, 33, 64, 70][roll(7)], 1 + roll(6));
    const colours = [[0], [8], [0, 3], [1, 2, 8], [0, 1, 2, 3, 4, 5, 6, 7, 8]][roll(5)];
    for (let cell = roll(grid.width * grid.height * 2); cell >= 0; cell--) {
      grid.set(roll(grid.width), roll(grid.height), true, colours[roll(colours.length)]);
    }
    const table = Array.from({ length: 64 }, (_, byte) => roll(byte === 0 ? 128 : 256));
    const rule = [
      parseRule("B3/S23"),
      lifeLikeRule(roll(256) << 1, roll(512)),
      ruleOfBytes(table, 2),
      ruleOfBytes(table, 3 + roll(6)),
      parseRule("345/2/4"),
    ][round % 5];
    const wrap = { wrapX: roll(2) === 1, wrapY: roll(2) === 1 };
    const expected = [1, 2, 3, 4].reduce((cells) => stepNaively(cells, rule, wrap), grid);
    step(grid, rule, wrap, 4);
    assert.deepEqual([...grid.states()], [...expected.states()], formatRule(rule));
    assert.deepEqual(listed(grid), listed(expected), `${formatRule(rule)} ${JSON.stringify(wrap)}`);
    const coloured = listed(grid).filter(([, , colour]) => colour > 0);
    assert.equal(grid.colours?.filter(Boolean).length ?? 0, coloured.length, "the dead have no colour");
  }
});

test("a grid keeps its cells and ignores those outside", () => {
  const grid = new Grid(33, 2);
  for (const x of [-1, 31, 32, 33]) grid.set(x, 1, true);
  const copy = grid.clone();
  grid.set(31, 1, false);
  assert.deepEqual([...grid.cells()], [[32, 1]]);
  assert.equal(copy.population(), 2);
});

test("clones and crops keep colours of their own", () => {
  const grid = new Grid(40, 3);
  grid.set(33, 1, true, 8);
  grid.set(34, 2, true);
  const [clone, crop] = [grid.clone(), grid.crop({ x: 33, y: -1, width: 9, height: 3 })];
  grid.set(33, 1, false);
  assert.equal(grid.colour(33, 1), 0);
  assert.deepEqual(clone.tally(), [1, 0, 0, 0, 0, 0, 0, 0, 1]);
  assert.deepEqual(listed(crop), [[0, 2, 8]]);
});

test("a rule with B0 or a ninth neighbour is refused", () => {
  for (const text of ["B03/S23", "B3/S9", "Life", "B1a/S", "B7/S1H", "/2/257"])
    assert.throws(() => parseRule(text), RangeError);
});

test("every rule that Golly spelled is spelled the same", () => {
  const cases = readFileSync(new URL("../../engine/tests/stepping/golly_rules.jsonl", import.meta.url), "utf8");
  for (const { rule } of cases.trim().split("\n").map(JSON.parse)) assert.equal(formatRule(parseRule(rule)), rule);
});
