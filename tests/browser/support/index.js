/** All that a browser test needs. One Chromium serves each test file. */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after } from "node:test";
import { launchChromium, openPage } from "./browser.js";
import { eventually } from "./waiting.js";

export { LAN_HOST, LAPTOP, PHONE, ready } from "./browser.js";
export { OPERATOR_KEY, startServer, startWith } from "./server.js";
export { eventually };

const browser = await launchChromium();
after(() => browser.close());

/** Read as text, since importing it would cost each test file a third of a second. */
const AXE = new URL(import.meta.resolve("axe-core/axe.min.js"));

/** What Chromium itself logs for a refused request or a lost connection. */
const NETWORK_NOISE = /^(Failed to load resource|WebSocket connection to)/;

/**
 * A visitor with a browser profile of their own. The test fails if their page throws or logs an error.
 * @param options as for `openPage`, and `path`
 */
export async function visit(t, server, { path = "/", ...options } = {}) {
  const page = await openPage(browser, server.url + path, options);
  t.after(async () => {
    await page.context().close();
    assert.deepEqual(
      page.errors.filter((error) => !NETWORK_NOISE.test(error)),
      [],
    );
  });
  return page;
}

/** Waits for an element's text. */
export function shows(page, selector, expected) {
  return eventually(() => page.locator(selector).textContent(), expected);
}

/** Presses the key with exactly this name, also where it is marked as forbidden. */
export async function press(scope, name) {
  const key = scope.getByRole("button", { name, exact: true });
  await key.click({ force: (await key.getAttribute("aria-disabled")) === "true" });
}

/** Presses keys one after another, given as `a ArrowUp Control+z`. */
export async function type(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** Waits until the jar has answered all that a visitor did, and the page shows it. */
export function settled(page) {
  return eventually(() => page.evaluate(() => !app.deeds.busy && !app.editor.moved));
}

/** Drops a file on the page, outside the glass. */
export function dropFile(page, name, content) {
  return page.evaluate(
    ([fileName, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], fileName));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, [...Buffer.from(content)]],
  );
}

/** Presses a key, and gives the file that it downloads. */
export async function downloaded(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Opens a drawer by its name in `drawers/index.js`, and gives its body once that is filled. */
export async function openDrawer(page, name) {
  if (await page.locator("#drawer-close").isVisible()) await page.click("#drawer-close");
  if (!(await page.locator(`#open-${name}`).isVisible())) await page.click("#more");
  await page.click(`#open-${name}`);
  const body = page.locator(`.${name}-drawer:not([aria-busy])`);
  await body.waitFor();
  return body;
}

/** The middle of a cell, in the window's CSS pixels. */
export function pointOf(page, [x, y]) {
  return page.evaluate(
    (cell) => {
      const box = app.glass.canvas.getBoundingClientRect();
      const [left, top] = app.camera.pixelsOf(cell);
      return {
        x: box.left + (left * box.width) / app.camera.width,
        y: box.top + (top * box.height) / app.camera.height,
      };
    },
    { x: x + 0.5, y: y + 0.5, width: 0, height: 0 },
  );
}

export async function hoverCell(page, cell) {
  const { x, y } = await pointOf(page, cell);
  await page.mouse.move(x, y);
}

/** Presses on the first cell and lets go on the last. With one cell it is a click. */
export async function dragCells(page, first, ...rest) {
  await hoverCell(page, first);
  await page.mouse.down();
  for (const cell of rest) await hoverCell(page, cell);
  await page.mouse.up();
}

/** The live cells of the picture on a page's glass, as `[x, y]`, row by row. */
export function shownCells(page) {
  return page.evaluate(() => {
    const { grid, view } = app.scene.picture;
    return Array.from(grid.cells(), ([x, y]) => [view.x + x, view.y + y]);
  });
}

/** The coloured cells of the picture on a page's glass, as `[x, y, colour]`, row by row. */
export function shownColours(page) {
  return page.evaluate(() => {
    const { grid, view } = app.scene.picture;
    const cells = Array.from(grid.cells(), ([x, y]) => [view.x + x, view.y + y, grid.colour(x, y)]);
    return cells.filter(([, , colour]) => colour !== 0);
  });
}

/** The pixel at the middle of a cell as `#rrggbb`, or null where it is clear: on the cells' canvas, or the `overlay`. */
export function pixelAt(page, [x, y], layer = "canvas") {
  return page.evaluate(
    ([cell, name]) => {
      const [left, top] = app.camera.pixelsOf(cell);
      const { data } = app.glass[name].getContext("2d").getImageData(left, top, 1, 1);
      return data[3] ? `#${Array.from(data.slice(0, 3), (part) => part.toString(16).padStart(2, "0")).join("")}` : null;
    },
    [{ x: x + 0.5, y: y + 0.5, width: 0, height: 0 }, layer],
  );
}

/** One of the eight colours as `#rrggbb`, in the page's theme. */
export function hexOf(page, colour) {
  return page.evaluate(
    (name) => getComputedStyle(document.documentElement).getPropertyValue(name),
    `--colour-${colour}`,
  );
}

/** Presses a finger on the first cell and lifts it on the last. With one cell it is a tap. */
export async function touchCells(page, first, ...rest) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", await pointOf(page, first));
  for (const cell of rest) await touch("touchMove", await pointOf(page, cell));
  await touch("touchEnd");
}

/** Cells from a picture such as `.o./..o/ooo`, with its top-left at a place. */
export function shape(picture, left = 0, top = 0) {
  return picture
    .split("/")
    .flatMap((row, y) => [...row].flatMap((cell, x) => (cell === "o" ? [[left + x, top + y]] : [])));
}

/** Fails on anything that axe-core finds serious or critical in the page as it stands. */
export async function assertAccessible(page, what = "the page", within = "html") {
  if (await page.evaluate(() => !globalThis.axe)) await page.evaluate(await readFile(AXE, "utf8"));
  const { violations } = await page.evaluate(
    (part) => globalThis.axe.run(part, { resultTypes: ["violations"] }),
    within,
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
  assert.deepEqual(found, [], `axe-core on ${what}`);
}

/** Puts the test between the page and its server. `up` and `down` may change a message, or keep it by giving nothing. */
export function tap({ up = (message) => message, down = (message) => message }) {
  return (page) =>
    page.routeWebSocket(/\/ws/, (toPage) => {
      const toServer = toPage.connectToServer();
      const pass = (change, to) => async (message) => {
        const changed = await change(message);
        if (changed) to.send(changed);
      };
      toPage.onMessage(pass(up, toServer));
      toServer.onMessage(pass(down, toPage));
    });
}
