import assert from "node:assert/strict";
import { test } from "node:test";
import { GifReader } from "omggif";
import { writeCsv } from "../page/export/csv.js";
import { GifWriter } from "../page/export/gif.js";
import { exportGif } from "../page/export/index.js";
import { loadDrawerText } from "../page/lang/index.js";
import { picture } from "../page/lessons/world.js";
import { Grid } from "../page/wire/grid.js";
import { parseRule } from "../page/wire/rule.js";

await loadDrawerText();

const LIFE = parseRule("B3/S23");
const TORUS = { wrapX: true, wrapY: true };
/** The red channel tells them apart: paper, wild, newborn, afterglow, and the eight colours. */
const MARKS = ".O+-12345678";
const live = [1, 4, 5, 6, 7, 8, 9, 10, 11].map((red) => `#0${red.toString(16)}1121`);
const colours = { paper: "#001020", born: "#021222", glow: "#031323", live };

function gridOf(width, height, ...rows) {
  const grid = new Grid(width, height);
  for (const [x, y] of picture(0, 0, ...rows)) grid.set(x, y, true);
  return grid;
}

async function decode(blob) {
  const reader = new GifReader(new Uint8Array(await blob.arrayBuffer()));
  const frames = Array.from({ length: reader.numFrames() }, (_, index) => {
    const rgba = new Uint8Array(reader.width * reader.height * 4);
    reader.decodeAndBlitFrameRGBA(index, rgba);
    const pixels = rgba.filter((_, at) => at % 4 === 0);
    const text = Array.from(pixels, (red) => MARKS[red]).join("");
    const rows = text.match(new RegExp(`.{${reader.width}}`, "g"));
    return { rgba, pixels, rows, delayMs: reader.frameInfo(index).delay * 10 };
  });
  return { reader, frames };
}

test("pixels survive compression at every length, through each code width and table reset", async () => {
  let seed = 1;
  const noise = () => {
    seed = (seed * 48271) % 2147483647;
    return seed % 16;
  };
  const sizes = [...Array.from({ length: 700 }, (_, at) => [at + 1, 1]), [300, 300]];
  for (const [width, height] of sizes) {
    const pictures = [noise, () => 3].map((source) => Uint8Array.from({ length: width * height }, source));
    const gif = new GifWriter(
      width,
      height,
      Array.from({ length: 16 }, (_, red) => [red, 0, 0]),
    );
    for (const pixels of pictures) gif.addFrame(pixels, 100);
    const { frames } = await decode(gif.finish());
    assert.deepEqual(
      frames.map((frame) => frame.pixels),
      pictures,
    );
  }
});

test("a blinker is a seamless loop of two frames, in the given colours", async () => {
  const grid = gridOf(5, 5, "", "", ".OOO");
  const blob = await exportGif(grid, LIFE, TORUS, { generations: 50, scale: 1, delayMs: 70, colours });
  const { reader, frames } = await decode(blob);
  assert.equal(blob.type, "image/gif");
  assert.equal(reader.loopCount(), 0);
  assert.deepEqual(
    frames.map(({ rows, delayMs }) => [rows.join(" "), delayMs]),
    [
      ["..... ..-.. .+O+. ..-.. .....", 70],
      ["..... ..+.. .-O-. ..+.. .....", 70],
    ],
  );
  assert.deepEqual([...frames[0].rgba.slice(0, 4)], [0x00, 0x10, 0x20, 0xff]);
  assert.deepEqual(grid, gridOf(5, 5, "", "", ".OOO"));
});

test("the edge and the rule are those given", async () => {
  const glider = gridOf(8, 8, ".O.", "..O", "OOO");
  const animation = async (rule, wrap) =>
    (await decode(await exportGif(glider, rule, wrap, { generations: 40, scale: 1, colours }))).frames;
  assert.equal((await animation(LIFE, TORUS)).length, 32);
  const walled = await animation(LIFE, { wrapX: false, wrapY: false });
  assert.equal(walled.length, 40);
  assert.deepEqual(walled.at(-1).rows.slice(5), ["........", "......OO", "......OO"]);
  assert.equal((await animation(parseRule("B/S"), TORUS))[1].rows.slice(0, 3).join(" "), ".-...... ..-..... ---.....");
});

test("colours are inherited from frame to frame, and a loop ends only when they too come back", async () => {
  const grid = gridOf(5, 5, "", "", ".OOO");
  grid.set(1, 2, true, 8);
  const { frames } = await decode(await exportGif(grid, LIFE, TORUS, { generations: 3, scale: 1, colours }));
  assert.deepEqual(
    frames.map(({ rows }) => rows.slice(1, 4).join(" ")),
    ["..... .8OO. .....", "..8.. .-O-. ..8..", "..-.. .8O8. ..-.."],
  );
});

test("large cells are parted by a line of paper", async () => {
  const blob = await exportGif(gridOf(2, 1, "OO"), LIFE, {}, { generations: 1, scale: 6, colours });
  assert.deepEqual((await decode(blob)).frames[0].rows, [...Array(5).fill("OOOOO.OOOOO."), "............"]);
});

test("an animation that would flash is slowed", async () => {
  const options = { generations: 2, scale: 100, delayMs: 30, colours };
  const { frames } = await decode(await exportGif(gridOf(3, 3, "", "OOO"), LIFE, {}, options));
  assert.deepEqual(
    frames.map((frame) => frame.delayMs),
    [200, 200],
  );
});

test("what cannot be made is refused with its cause", async () => {
  const refusal = (grid, options) => exportGif(grid, LIFE, TORUS, { generations: 10, colours, ...options });
  await assert.rejects(refusal(new Grid(8, 8), { generations: 0 }), /1 to 1,000 generations/);
  await assert.rejects(refusal(new Grid(4096, 4096), { generations: 33 }), /1 to 32 generations/);
  await assert.rejects(refusal(new Grid(4096, 4096), { scale: 2 }), /8,192 × 8,192 pixels is too large/);
});

test("in CSV, text stays text and numbers stay numbers", () => {
  const names = ['a "b", c\nd', "=1+1", " @x", "-1", "+1", "\tx", "kuğu", null];
  const rows = names.map((name) => ({ name, count: -1.5 }));
  const fields = ['"a ""b"", c\nd"', `"'=1+1"`, `"' @x"`, `"'-1"`, `"'+1"`, `"'\tx"`, '"kuğu"', ""];
  const lines = fields.map((field) => `${field},-1.5\r\n`);
  assert.equal(writeCsv(["name", "count"], rows), `\ufeffname,count\r\n${lines.join("")}`);
});
