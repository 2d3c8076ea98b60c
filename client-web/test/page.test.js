import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import drawers from "../page/lang/en/drawers.js";
import machine from "../page/lang/en.js";

const PAGE = new URL("../page/", import.meta.url);
const sources = readdirSync(PAGE, { recursive: true })
  .filter((path) => /\.(js|html)$/.test(path))
  .map((path) => ({ path, text: readFileSync(new URL(path, PAGE), "utf8") }));

/** What runs only inside a drawer, and so may use the text that is loaded with the first. */
const IN_DRAWERS =
  /^(drawers\/(?!index)|embed\/|export\/|tools\/workbench\/|lessons\/|stack\/|patterns\/(kept|matrix)|machine\/rule-switches)/;

test("every text that the page asks for by name exists, and is loaded by then", () => {
  const asked = sources.flatMap(({ path, text }) =>
    [...text.matchAll(/(?:\bt\(|data-t=|data-label=)"([\w.]+)"/g)].map(([, key]) => ({ path, key })),
  );
  assert.ok(asked.length > 100);
  assert.deepEqual(
    asked.filter(({ path, key }) => !(key in machine || (key in drawers && IN_DRAWERS.test(path)))),
    [],
  );
});

test("nothing in the page turns a string into markup", () => {
  const risky = sources.filter(({ text }) => /innerHTML|outerHTML|insertAdjacentHTML|document\.write/.test(text));
  assert.deepEqual(
    risky.map(({ path }) => path),
    [],
  );
});

test("a folder imports only from those beneath it", () => {
  const order = "lang wire base link patterns glass machine tools export lessons stack drawers embed".split(" ");
  const rank = (path) => (path.includes("/") ? order.indexOf(path.split("/")[0]) : order.length);
  const imports = sources.flatMap(({ path, text }) =>
    // Types are named in comments, which load nothing.
    [...text.replace(/\/\*.*?\*\//gs, "").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, target]) => [
      path,
      posix.join(posix.dirname(path), target),
    ]),
  );
  assert.ok(imports.length > 100);
  assert.deepEqual(
    imports.filter(([from, to]) => rank(to) > rank(from) || rank(to) < 0),
    [],
  );
});

test("no script takes the server to be at the root of its site", () => {
  const scripts = sources.filter(({ path }) => path.endsWith(".js"));
  const rooted = /["`]\/(assets|j|embed|ws)\b|(assign|fetch)\(["`]\//;
  const code = ({ text }) => text.replace(/\/\*.*?\*\//gs, "").replace(/^export function jarPath.*?^}/ms, "");
  assert.deepEqual(
    scripts.filter((script) => rooted.test(code(script))).map(({ path }) => path),
    [],
  );
});

test("the npm package holds all that the client imports", () => {
  const { files } = JSON.parse(readFileSync(new URL("../package.json", PAGE), "utf8"));
  const needed = new Set(["client.js"]);
  for (const path of needed) {
    const { text } = sources.find((source) => source.path === path);
    for (const [, target] of text
      .replace(/\/\*.*?\*\//gs, "")
      .matchAll(/(?:^(?:import|export|\}).* from |\bimport\()"(.+?)"/gm)) {
      needed.add(posix.join(posix.dirname(path), target));
    }
  }
  assert.ok(needed.has("wire/stepper.js"));
  assert.deepEqual(
    [...needed].filter((path) => !files.some((file) => `page/${path}`.startsWith(file))),
    [],
  );
});
