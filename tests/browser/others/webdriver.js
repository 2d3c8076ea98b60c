/** As much of WebDriver as the flows need. Playwright drives only its own builds of Firefox and WebKit. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { eventually } from "../support/waiting.js";

/** The property under which the standard gives an element's id. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

const JAR_PIXELS = 512;

export const BROWSERS = {
  Firefox: {
    driver: "geckodriver",
    capabilities: () => ({
      "moz:firefoxOptions": {
        binary: execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], { encoding: "utf8" }).trim(),
      },
    }),
  },
  WebKit: { driver: "WebKitWebDriver", capabilities: () => ({}) },
};

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

async function call(url, method, json) {
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json" },
    body: json && JSON.stringify(json),
  });
  const { value } = await response.json();
  assert.ok(response.ok, `${method} ${url}: ${value?.message}`);
  return value;
}

/** Starts one of `BROWSERS`, which ends with the test. */
export async function launch(t, { driver, capabilities }) {
  const port = await freePort();
  const process = spawn(driver, [`--port=${port}`], { stdio: "ignore" });
  let session = null;
  t.after(async () => {
    if (session) await call(session, "DELETE").catch(() => {});
    process.kill();
  });
  await once(process, "spawn");
  const base = `http://127.0.0.1:${port}`;
  await eventually(() => call(`${base}/status`, "GET").then(Boolean, () => false));
  const opened = await call(`${base}/session`, "POST", { capabilities: { alwaysMatch: capabilities() } });
  session = `${base}/session/${opened.sessionId}`;
  t.diagnostic(`${opened.capabilities.browserName} ${opened.capabilities.browserVersion}`);
  return new Window((path, json = {}) => call(session + path, "POST", json));
}

class Window {
  #post;
  #side;

  constructor(post) {
    this.#post = post;
  }

  /**
   * Loads a square jar's page with all its cells on the glass, and waits until it is live. Firefox gives a driver's
   * scripts modules of their own, so nothing here reaches into the page's: it sees what a visitor sees.
   */
  async open(url, side = 32) {
    this.#side = side;
    await this.#post("/url", { url: "about:blank" });
    await this.#post("/url", { url: `${url}#at=${side / 2},${side / 2},${JAR_PIXELS / side}` });
    await this.shows("#lamp", "Live");
    await this.evaluate(() => {
      const note = (text) => {
        document.body.dataset.errors = `${document.body.dataset.errors ?? ""}${text}\n`;
      };
      window.addEventListener("error", ({ message }) => note(message));
      window.addEventListener("unhandledrejection", ({ reason }) => note(reason));
    });
  }

  /** What the page has thrown since it was opened. */
  errors() {
    return this.evaluate(() => document.body.dataset.errors ?? "");
  }

  resize(width, height) {
    return this.#post("/window/rect", { width, height });
  }

  evaluate(work, ...args) {
    return this.#post("/execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  shows(selector, expected) {
    return eventually(() => this.evaluate((it) => document.querySelector(it)?.textContent ?? "", selector), expected);
  }

  /** @param {string} target a selector, or an XPath */
  async #find(target) {
    const query = { using: target.startsWith("/") ? "xpath" : "css selector", value: target };
    await eventually(async () => (await this.#post("/elements", query)).length > 0);
    return `/element/${(await this.#post("/element", query))[ELEMENT]}`;
  }

  async click(target) {
    await this.#post(`${await this.#find(target)}/click`);
  }

  /** Presses the drawer's key that has this text. */
  press(text) {
    return this.click(`//*[@id="drawer"]//*[self::button or self::a][normalize-space()="${text}"]`);
  }

  async type(target, text) {
    await this.#post(`${await this.#find(target)}/value`, { text });
  }

  async openDrawer(name) {
    await this.click(`#open-${name}`);
    await this.#find(`.${name}-drawer:not([aria-busy])`);
  }

  keys(text) {
    const actions = [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
    return this.#post("/actions", { actions: [{ type: "key", id: "keys", actions }] });
  }

  /** Presses on the first cell and lets go on the last. */
  async dragCells(...cells) {
    const middle = await this.evaluate(() => {
      const { left, top, width, height } = document.getElementById("cells").getBoundingClientRect();
      return [left + width / 2, top + height / 2];
    });
    const points = cells.map((cell) => {
      const [x, y] = cell.map((place, axis) =>
        Math.round(middle[axis] + ((place + 0.5) / this.#side - 0.5) * JAR_PIXELS),
      );
      return { x, y };
    });
    const [first, ...rest] = points.map((point) => ({ type: "pointerMove", ...point }));
    const actions = [first, { type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }];
    await this.#post("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  /** The cells that are painted on the glass, row by row. The top-left one is taken to be dead. */
  shownCells() {
    const read = (side, pixels) => {
      const canvas = document.getElementById("cells");
      const [left, top] = [canvas.width, canvas.height].map((length) => Math.round((length - pixels) / 2));
      const { data } = canvas.getContext("2d").getImageData(left, top, pixels, pixels);
      const colourOf = ([x, y]) => {
        const at = 4 * ((y + 0.5) * pixels + x + 0.5) * (pixels / side);
        return [data[at], data[at + 1], data[at + 2]].join();
      };
      const cells = Array.from({ length: side * side }, (_, at) => [at % side, Math.floor(at / side)]);
      return cells.filter((cell) => colourOf(cell) !== colourOf([0, 0]));
    };
    return this.evaluate(read, this.#side, JAR_PIXELS);
  }
}
