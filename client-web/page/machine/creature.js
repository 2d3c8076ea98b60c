/** The axolotl, whose mood is the jar's as the server measures it, and the heartbeat under its jar. */

import { assetPath } from "../base/address.js";
import { animate } from "../base/animation.js";
import { byId, setText } from "../base/dom.js";
import { clamp } from "../base/geometry.js";
import { preferences } from "../base/preferences.js";
import { t } from "../lang/index.js";
import { notify } from "./notices.js";

/** @import { App } from "../app.js" */

const MOODS = ["hatching", "thriving", "settling", "dozing", "extinct"];
const POSE_MS = 110;
const DELIGHT_MS = 900;
/** The heartbeat's trace, in the units of its `viewBox`. */
const TRACE = { width: 120, height: 28, seconds: 60, leastSeconds: 20 };

/** @param {App} app */
export function mountCreature({ jar, edits }) {
  const creature = byId("creature");
  // Inline, rather than an image, so that the stylesheet can pose it.
  fetch(assetPath("machine/creature.svg"))
    .then((response) => response.text())
    .then((text) => creature.append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement))
    .catch(() => creature.remove());

  /** A mood from a newer server counts as a calm one. */
  const mood = () => MOODS.find((known) => known === jar.vitals?.mood) ?? (jar.vitals ? "settling" : "hatching");

  function render() {
    const { vitals, status } = jar;
    creature.dataset.mood = mood();
    setText(byId("mood"), t(`mood.${mood()}`));
    if (!vitals) return;
    const { births, deaths, history, period } = vitals;
    const repeats = mood() === "dozing" && period && period > 1;
    setText(byId("turnover"), repeats ? t("vitals.period", { period }) : t("vitals.turnover", { births, deaths }));
    byId("trace", SVGPolylineElement).setAttribute("points", trace(history));
    const beating = status?.running && jar.link === "live" && births + deaths > 0;
    byId("heart").dataset.beat = beating ? (mood() === "dozing" || mood() === "settling" ? "slow" : "quick") : "";
  }
  jar.on(["vitals", "status", "link"], render);
  preferences.on("change", render);
  render();

  // Played as a flip-book. Left to run at the screen's rate, the poses cost more than the jar itself.
  setInterval(() => {
    if (document.hidden) return;
    for (const pose of [creature, byId("heart")].flatMap((part) => part.getAnimations({ subtree: true }))) {
      if (!(pose instanceof CSSAnimation)) continue;
      pose.pause();
      pose.currentTime = performance.now();
    }
  }, POSE_MS);

  let delightTimer = 0;
  function delight() {
    creature.toggleAttribute("data-delighted", true);
    clearTimeout(delightTimer);
    delightTimer = setTimeout(() => creature.removeAttribute("data-delighted"), DELIGHT_MS);
  }
  creature.onclick = () => {
    delight();
    const saying = mood() === "dozing" && jar.link === "live" && jar.forbids("stamp") ? "watching" : mood();
    notify(t(`says.${saying}`), { topic: "creature", lasting: true });
  };
  edits.on("change", () => edits.pending.size > 0 && delight());
  jar.on(
    "log",
    (news) => news.some(({ action, colour }) => action === "lead" && colour === jar.ownColour) && delight(),
  );

  let pointer = { x: 0, y: 0 };
  function look() {
    const { left, top, width, height } = creature.getBoundingClientRect();
    creature.style.setProperty("--look-x", clamp((pointer.x - left - width / 2) / 400, -1, 1).toFixed(1));
    creature.style.setProperty("--look-y", clamp((pointer.y - top - height / 2) / 300, -1, 1).toFixed(1));
  }
  addEventListener("pointermove", (event) => {
    pointer = { x: event.clientX, y: event.clientY };
    animate(look);
  });
}

/**
 * @param {number[]} history populations, oldest first
 * @returns {string} a polyline's points, ending at the right edge
 */
function trace(history) {
  const recent = history.slice(-TRACE.seconds);
  // A young trace comes in from the right after a flat line, as on a heart monitor.
  const points = [...Array(Math.max(0, TRACE.leastSeconds - recent.length)).fill(recent[0] ?? 0), ...recent];
  const low = Math.min(...points);
  const high = Math.max(...points);
  const share = (/** @type {number} */ population) => (high === low ? 0.5 : (population - low) / (high - low));
  const place = (/** @type {number} */ population, /** @type {number} */ index) =>
    `${((index / (points.length - 1)) * TRACE.width).toFixed(1)},${((1 - share(population)) * TRACE.height).toFixed(1)}`;
  return points.map(place).join(" ");
}
