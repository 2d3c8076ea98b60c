/** Holds the manual's links, and the paths that it and the source name, to the files and headings that exist. */

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const ROOT = new URL("../", import.meta.url);
const FOLDERS = ["bot", "client-web", "docs", "engine", "fuzz", "packaging", "protocol", "server", "tests"];
const GENERATED = /^(target|node_modules|corpus|artifacts|build|__pycache__|\..*)$/;

const read = (path) => readFileSync(new URL(path, ROOT), "utf8");
const exists = (path) => existsSync(new URL(path, ROOT));
const withoutCodeBlocks = (text) => text.replace(/^```.*?^```/gms, "");

function filesIn(folder) {
  return readdirSync(new URL(folder, ROOT), { withFileTypes: true })
    .filter(({ name }) => !GENERATED.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`));
}

const files = ["README.md", "CONTRIBUTING.md", ...FOLDERS.flatMap(filesIn)];
const pages = files.filter((path) => path.endsWith(".md"));

/** As GitHub makes them: a heading that is repeated gets a number. */
function anchorsOf(page) {
  const anchors = [];
  for (const [, heading] of withoutCodeBlocks(read(page)).matchAll(/^#+ (.*)/gm)) {
    const stem = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    let anchor = stem;
    for (let count = 1; anchors.includes(anchor); count++) anchor = `${stem}-${count}`;
    anchors.push(anchor);
  }
  return anchors;
}

/** The targets of a page's relative links, from the root. */
function linksOf(page) {
  const targets = [...withoutCodeBlocks(read(page)).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, target]) => target);
  return targets.map((target) => (target.startsWith("#") ? page + target : posix.join(posix.dirname(page), target)));
}

function assertAllExist(sources, targetsOf) {
  const references = sources.flatMap((source) => targetsOf(source).map((target) => ({ source, target })));
  const broken = references.filter(({ target }) => {
    const [path, anchor] = target.split("#");
    return !exists(path) || (anchor && !anchorsOf(path).includes(anchor));
  });
  assert.ok(references.length > 0);
  assert.deepEqual(broken, []);
}

test("every relative link leads to a file and a heading", () => {
  assertAllExist(pages, linksOf);
});

test("every path that a page gives from the root exists", () => {
  const fromRoot = new RegExp(`(?<=\`)(${FOLDERS.join("|")})/[\\w./-]+(?=[\` ])`, "g");
  assertAllExist(pages, (page) => read(page).match(fromRoot) ?? []);
});

test("every page that the source names exists", () => {
  const sources = files.filter((path) => /\.(rs|m?js|py|toml|service|md)$/.test(path));
  assertAllExist(sources, (source) => read(source).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []);
});

test("the README leads to every page", () => {
  const linked = linksOf("README.md");
  assert.deepEqual(
    pages.filter((page) => page.startsWith("docs/") && !linked.includes(page)),
    [],
  );
});
