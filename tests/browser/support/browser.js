/** Real Chromium, and visitors who open the page in it. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { PATIENCE_MS } from "./waiting.js";

export const LAPTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** A name that is not loopback, so that the page runs as it does on a home network: without a secure context. */
export const LAN_HOST = "jar.test";

/** The first two load whole pages for each window. The list replaces Playwright's own, which the rest are from. */
const UNWANTED = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "AimEnabled",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
];

export function launchChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "Chromium is missing: install it (Debian: apt install chromium), or set CHROMIUM");
  const args = [
    "--enable-unsafe-swiftshader",
    `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`,
    `--disable-features=${UNWANTED}`,
  ];
  return chromium.launch({ executablePath, args });
}

/**
 * Opens the page and waits until it is live. In the page, `app` is then the page's own object, and
 * `pageModule(path)` imports one of its modules.
 * @param browser
 * @param {string} url
 * @param options Playwright's for a context, and: `name`, the visitor's; `live: false` not to wait; `prepare(page)`,
 *   which runs before the page loads
 * @returns Playwright's page, with `errors`: all that the console has complained of
 */
export async function openPage(browser, url, { name, live = true, prepare, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 720 }, locale: "en-GB", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  if (name) {
    await page.addInitScript((text) => {
      localStorage["lifejar.name"] ??= JSON.stringify(text);
    }, name);
  }
  await prepare?.(page);
  await page.goto(url);
  await ready(page, live);
  return page;
}

/** Call this again after the page has navigated or reloaded. */
export async function ready(page, live = true) {
  await page.evaluate(async () => {
    const { src } = document.querySelector("script[src$='main.js']");
    globalThis.app = (await import(src)).app;
    globalThis.pageModule = (path) => import(new URL(path, src));
  });
  if (live) await page.locator("body[data-link=live]").waitFor();
}
