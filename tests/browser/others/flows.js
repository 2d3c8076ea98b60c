/** The page's main flows, in the browsers that the quick suite leaves out. `tests/other-browsers` runs this. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { startServer, startWith } from "../support/server.js";
import { eventually } from "../support/waiting.js";
import { BROWSERS, launch } from "./webdriver.js";

const BLINKER = [10, 11, 12].map((x) => [x, 10]);
const UPRIGHT = [9, 10, 11].map((y) => [11, y]);

const FLOWS = {
  async "draws, steps, looks back and undoes a Clear"(t, window) {
    const server = await startWith(t, []);
    await window.open(server.url);
    await window.dragCells(BLINKER[0], BLINKER[2]);
    await eventually(() => server.cells(), BLINKER);
    await eventually(() => window.shownCells(), BLINKER);
    await window.keys(" ");
    await eventually(() => window.shownCells(), UPRIGHT);
    await window.keys("b");
    await eventually(() => window.shownCells(), BLINKER);
    await window.keys("l");
    await window.click("#clear");
    await eventually(() => server.cells(), []);
    await window.click("#notices .key");
    await eventually(() => server.cells(), UPRIGHT);
  },

  async "follows a running soup in colour, cell for cell"(t, window) {
    const server = await startServer(t, "--seed 3 --rate 30 --width 64 --height 64");
    await window.open(server.url, 64);
    await window.dragCells([32, 32]);
    await window.shows("#log", /sparked/);
    const { generation } = await server.status();
    await eventually(async () => (await server.status()).generation > generation + 60);
    await window.click("#run");
    await window.shows("#run-label", "Start");
    await server.command({ type: "set", cells: [[0, 0]], alive: false });
    await eventually(async () => String(await window.shownCells()) === String(await server.cells()));
    assert.match(await server.request("/metrics"), /"mismatch"} 0$/m);
  },

  async "drops a pattern from the library, counts it and opens every drawer"(t, window) {
    const server = await startWith(t, []);
    await window.open(server.url);
    await window.openDrawer("patterns");
    await window.type("#pattern-search", "pulsar");
    await window.click(".pick");
    await window.click("#hand-bar .primary");
    await eventually(async () => (await server.cells()).length, 48);
    await window.openDrawer("census");
    await window.shows(".shelved", /^×1pulsar/);
    for (const [name, words] of Object.entries({
      lessons: /The four rules/,
      stack: /grows while the jar runs|needs WebGL2/,
      time: /dropped a pattern/,
      magnifier: /It will/,
      save: /Animated GIF/,
      setup: /JSON matrix/,
      keeper: /Who is here/,
      help: /The rules/,
      settings: /Your name/,
    })) {
      await window.openDrawer(name);
      await window.shows(".drawer-body", words);
    }
  },

  async "makes a jar and keeps it"(t, window) {
    const server = await startWith(t, []);
    await window.open(server.url);
    await window.openDrawer("jars");
    await window.press("New jar");
    await window.type(".jars-drawer input", "Club");
    await window.press("Create the jar");
    await window.shows(".jars-drawer", /Your jar is ready/);
    await window.open(`${server.url}/j/club`);
    await window.openDrawer("keeper");
    await window.shows(".keeper-drawer", /You are this jar’s keeper/);
  },

  async "is back soon after a long outage"(t, window) {
    const server = await startWith(t, BLINKER);
    await window.open(server.url);
    await server.stop();
    await window.shows("#lamp", "Offline");
    await server.start();
    await server.command({ type: "step" });
    await eventually(() => window.shownCells(), UPRIGHT);
  },
};

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(name, async (t) => {
    const window = await launch(t, browser);
    await window.resize(1400, 960);
    for (const [title, flow] of Object.entries(FLOWS)) {
      await t.test(title, async (step) => {
        await flow(step, window).catch(async (failure) => {
          step.diagnostic(
            `the page reads: ${await window.evaluate(() => document.body.textContent.replace(/\s+/g, " "))}`,
          );
          throw failure;
        });
        assert.equal(await window.errors(), "");
      });
    }
  });
}
