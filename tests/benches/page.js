/**
 * What the page costs at 30 generations a second on a 1,024² soup, wild and in eight colours, and on 512² in two other
 * families of rules: `npm run bench:page`, with LIFEJAR_BIN naming a release build. Script is Chromium's own count of the
 * main thread's CPU time in JavaScript, canvas calls included. With LIFEJAR_BASELINE naming an earlier release, its wild
 * soup is measured too, turn by turn.
 */

import { setTimeout as pause } from "node:timers/promises";
import { LAPTOP, launchChromium, openPage, PHONE } from "../browser/support/browser.js";
import { startServer } from "../browser/support/server.js";
import { report } from "./support/targets.js";

const SECONDS = 10;
const TARGET_MS = 8;
const CASES = {
  "1440×900, fitted": { options: LAPTOP },
  "1440×900 at pixel ratio 2, fitted": { options: { ...LAPTOP, deviceScaleFactor: 2 } },
  "1440×900, dark, 6 px cells": { options: { ...LAPTOP, colorScheme: "dark" }, hash: "#at=512,512,6" },
  "390×844 at pixel ratio 2, fitted": { options: PHONE },
};

/** Noise between two runs of the same page stays under this. */
const MOST_AGAINST_BASELINE = 1.1;
const SIDE = 1024;
const FLAGS = `--paused --width ${SIDE} --height ${SIDE} --rate 30`;
const SCRIPT = "script ms a drawn frame";

const cleanups = [];
const owner = { after: (cleanup) => cleanups.push(cleanup) };
const server = await startServer(owner, FLAGS);
const soups = { wild: { server, sow: sowWild }, "eight colours": { server, sow: sowColoured } };
for (const rule of ["tlife", "StarWars"]) {
  const flags = `--paused --width 512 --height 512 --rate 30 --rule ${rule}`;
  soups[`${rule}, 512²`] = { server: await startServer(owner, flags), sow: sowWild };
}
if (process.env.LIFEJAR_BASELINE) {
  soups.baseline = { server: await startServer(owner, FLAGS, { binary: process.env.LIFEJAR_BASELINE }), sow: sowWild };
}

const browser = await launchChromium();
const results = [];
try {
  for (const [screen, { options, hash = "" }] of Object.entries(CASES)) {
    for (const [soup, { server, sow }] of Object.entries(soups)) {
      await sow(server);
      const page = await openPage(browser, `${server.url}/${hash}`, options);
      if (!hash) await page.click("#fit");
      results.push({ screen, soup, ...(await measure(page, server)) });
      await page.context().close();
    }
  }
} finally {
  await browser.close();
  for (const cleanup of cleanups) await cleanup();
}
console.table(results);

const costs = (soup) => results.filter((result) => result.soup === soup).map((result) => result[SCRIPT]);
const total = (soup) => costs(soup).reduce((sum, cost) => sum + cost, 0);
const ours = Object.keys(soups).filter((soup) => soup !== "baseline");
report(`${TARGET_MS} ms of script a frame`, Math.max(...ours.flatMap(costs)) <= TARGET_MS);
if (soups.baseline) {
  const ratio = total("wild") / total("baseline");
  report(
    `a wild soup no slower than the baseline (${ratio.toFixed(2)} times its cost)`,
    ratio <= MOST_AGAINST_BASELINE,
  );
}

function sowWild(server) {
  return server.command({ type: "reseed", seed: 1 });
}

/** The same soup, with each cell in any of the eight colours, which is the hardest case: no two neighbours need agree. */
async function sowColoured(server) {
  await sowWild(server);
  const cells = await server.cells();
  await server.command({ type: "clear" });
  for (let colour = 1; colour <= 8; colour++) {
    await server.paint(
      cells.filter((_, index) => Math.imul(index, 0x9e3779b1) >>> 29 === colour - 1),
      colour,
    );
  }
}

/** A slow machine skips drawing some frames, so the time is divided by those drawn, which is the harsher figure. */
async function measure(page, server) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.evaluate(() => {
    const counts = { received: 0, drawn: 0 };
    globalThis.counts = counts;
    app.jar.on("frame", () => counts.received++);
    const context = app.glass.canvas.getContext("2d");
    context.clearRect = (...box) => {
      counts.drawn++;
      CanvasRenderingContext2D.prototype.clearRect.apply(context, box);
    };
  });
  const read = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return {
      ...Object.fromEntries(metrics.map(({ name, value }) => [name, value])),
      ...(await page.evaluate(() => counts)),
    };
  };
  await server.command({ type: "start" });
  const before = await read();
  await pause(SECONDS * 1000);
  const after = await read();
  await server.command({ type: "stop" });
  const grown = (name) => after[name] - before[name];
  const each = (name) => Number(((1000 * grown(name)) / Math.min(grown("drawn"), grown("received"))).toFixed(2));
  return {
    received: grown("received"),
    drawn: grown("drawn"),
    [SCRIPT]: each("ScriptDuration"),
    "whole main thread": each("TaskDuration"),
    encoding: await page.evaluate(() => app.jar.encoding),
  };
}
