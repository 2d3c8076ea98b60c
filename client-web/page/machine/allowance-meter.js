/** The meter of a visitor's allowance: the cells that are left, and when more come. */

import { byId, setText } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { t } from "../lang/index.js";
import { SMALLEST_SPARK } from "../patterns/spark.js";

const REFRESH_MS = 250;

/** @param {import("../app.js").App} app */
export function mountAllowanceMeter({ jar }) {
  const { allowance } = jar;
  const meter = byId("allowance-meter");
  let timer = 0;

  function render() {
    clearTimeout(timer);
    const { limit } = allowance;
    const hidden = limit === 0 || jar.forbids("set") !== null;
    byId("allowance").hidden = hidden;
    if (hidden) return;

    const now = performance.now();
    const left = Math.floor(allowance.left(now));
    const awaitsSpark = left < SMALLEST_SPARK && limit >= SMALLEST_SPARK;
    const seconds = allowance.secondsUntil(awaitsSpark ? SMALLEST_SPARK : limit, now);
    const more = left === limit ? "allowance.full" : awaitsSpark ? "allowance.sparkIn" : "allowance.fullIn";
    setText(byId("allowance-left"), t("allowance.left", { left, limit }));
    setText(byId("allowance-more"), t(more, { seconds }));
    meter.ariaValueMax = String(limit);
    meter.ariaValueNow = String(left);
    meter.style.setProperty("--share", `${(100 * left) / limit}%`);
    if (left < limit) timer = setTimeout(render, REFRESH_MS);
  }

  jar.on(["allowance", "status", "link", "you"], render);
  preferences.on("change", render);
}
