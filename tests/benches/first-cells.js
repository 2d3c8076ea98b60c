/**
 * How long a phone waits for the default jar's first cells on a slow network: `npm run bench:first-cells`, with
 * LIFEJAR_BIN naming a release build. The time runs from the start of navigation until the glass first paints. The
 * baseline is the same page unjoined, as `/assets/index.html` serves it, measured turn by turn.
 */

import { launchChromium, PHONE } from "../browser/support/browser.js";
import { startServer } from "../browser/support/server.js";
import { startSlowLink } from "./support/slow-link.js";
import { report } from "./support/targets.js";

const NETWORK = { roundTripMs: 150, bitsPerSecond: 1_600_000 };
const TARGET = { ms: 1500, bytes: 170_000 };
const ROUNDS = 5;
const PAGES = { joined: "/", unjoined: "/assets/index.html" };

const cleanups = [];
const server = await startServer({ after: (cleanup) => cleanups.push(cleanup) });
const browser = await launchChromium();
const samples = [];
try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const [page, path] of Object.entries(PAGES)) {
      const context = await browser.newContext(PHONE);
      const link = await startSlowLink(server.url, NETWORK);
      for (const visit of ["first", "second"]) {
        samples.push({ name: `${page}, ${visit} visit`, ...(await measure(context, link, path)) });
      }
      await context.close();
      link.close();
    }
  }
} finally {
  await browser.close();
  for (const cleanup of cleanups) await cleanup();
}

const medians = {};
for (const { name } of samples) {
  const runs = samples.filter((sample) => sample.name === name);
  const median = (figure) => runs.map((run) => run[figure]).sort((a, b) => a - b)[runs.length >> 1];
  medians[name] = { ms: median("ms"), requests: median("requests"), bytes: median("bytes") };
}
console.table(medians);
const { ms, bytes } = medians["joined, first visit"];
const ratio = (ms / medians["unjoined, first visit"].ms).toFixed(2);
report(`first cells in ${TARGET.ms} ms (${ratio} of the unjoined page's time)`, ms <= TARGET.ms);
report(`at most ${TARGET.bytes} bytes`, bytes <= TARGET.bytes);

/** Requests and bytes are all until the network is idle, with headers and the WebSocket's. */
async function measure(context, link, path) {
  const page = await context.newPage();
  await page.addInitScript(() => {
    const { clearRect } = CanvasRenderingContext2D.prototype;
    globalThis.firstCells = new Promise((resolve) => {
      CanvasRenderingContext2D.prototype.clearRect = function (...box) {
        if (this.canvas.id === "cells") setTimeout(() => resolve(performance.now()));
        clearRect.apply(this, box);
      };
    });
  });
  const before = { ...link };
  await page.goto(link.url + path, { waitUntil: "commit" });
  const ms = Math.round(await page.evaluate(() => firstCells));
  await page.waitForLoadState("networkidle");
  const sample = { ms, requests: link.requests - before.requests, bytes: link.bytes - before.bytes };
  await page.close();
  link.hangUp();
  return sample;
}
