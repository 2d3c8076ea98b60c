/** The lid: the name tape, the counters, who is here and the lamp. Also the rule on the care plate, and the summary for screen readers. */

import { animate, throttled } from "../base/animation.js";
import { knownColour } from "../base/colour.js";
import { byId, fill, h, setText } from "../base/dom.js";
import { counted, isPlane } from "../base/geometry.js";
import { preferences } from "../base/preferences.js";
import { isAlive } from "../glass/scene.js";
import { formatEither, formatNumber, t } from "../lang/index.js";
import { runnableRule } from "../link/stepping.js";

/** @import { App } from "../app.js" */

const DIGITS = 6;
/** After a jump, a count may be too long for the wheels. A phone then shows it as 4.5e15. */
const VAST = 1e9;
const MOST_FACES = 4;
const SUMMARY_MS = 1000;

/** @param {App} app */
export function mountReadouts({ jar, scene, editor }) {
  /** @type {(id: string, value: number) => void} */
  function count(id, value) {
    const counter = byId(id);
    setText(counter, String(value));
    // The leading zeros are paint, so that a screen reader hears only the number.
    const zeros = "0".repeat(Math.max(0, DIGITS - String(value).length));
    if (counter.dataset.zeros !== zeros) counter.dataset.zeros = zeros;
    counter.classList.toggle("long", value >= 10 ** DIGITS);
    if (value >= VAST) counter.dataset.short = value.toExponential(2).replace("+", "");
    else delete counter.dataset.short;
  }

  function showCounters() {
    if (!scene.picture) return;
    count("generation", scene.picture.generation);
    count("population", scene.picture.population);
  }

  function summarise() {
    if (!scene.picture) return;
    const { shape, generation, population } = scene.picture;
    const summary = isPlane(shape) ? "glass.summary.plane" : "glass.summary";
    setText(byId("summary"), t(summary, { width: shape.width, height: shape.height, generation, population }));
  }

  function announceCursor() {
    const { aim, aimedByKeys } = editor;
    if (!aim || !aimedByKeys || !scene.picture) return;
    const report = isAlive(scene.picture, aim) ? "glass.cursorAlive" : "glass.cursorDead";
    setText(byId("cursor-report"), t(report, counted(aim, scene.picture.shape)));
  }

  function showLid() {
    const name = jar.status?.title || (jar.name === "main" ? null : jar.name);
    setText(byId("jar-name"), name ?? t("page.tagline"));
    document.title = name ? `${name} · lifejar` : "lifejar";
    const rule = jar.status && runnableRule(jar.status);
    // The label can only say what counts do.
    byId("care").hidden = jar.status !== null && !rule?.totalistic;
    setText(byId("care-birth"), counts(rule?.birth ?? 0));
    setText(byId("care-survival"), counts(rule?.survival ?? 0));
    const lamp = jar.isStalled ? "stalled" : jar.link;
    document.body.dataset.link = lamp;
    setText(byId("lamp"), t(`lamp.${lamp}`));
    setText(byId("drawer-link"), lamp === "live" ? "" : t(`state.${lamp}`));
    const { count: here, visitors } = jar.link === "live" ? jar.presence : { count: 0, visitors: [] };
    setText(byId("viewers"), here ? formatNumber(here) : "–");
    byId("open-visitors").title = visitors.map((visitor) => visitor.name).join(", ");
    fill(byId("faces"), ...visitors.slice(0, MOST_FACES).map(face));
  }

  scene.on("picture", () => {
    animate(showCounters);
    if (!jar.status?.running) announceCursor();
  });
  scene.on("picture", throttled(summarise, SUMMARY_MS));
  editor.on("aim", announceCursor);
  jar.on(["status", "link", "stalled", "presence"], showLid);
  preferences.on("change", () => {
    showLid();
    summarise();
  });
  showLid();
}

/** @param {{colour: number}} visitor */
function face({ colour }) {
  return h("i", { class: "face", "data-colour": knownColour(colour) });
}

/** @param {number} mask with a bit for each count, which becomes text such as "2 or 3" */
function counts(mask) {
  const digits = [..."012345678"].filter((_, count) => (mask >> count) & 1);
  if (digits.length > 3) return digits.join(" ");
  return formatEither(digits) || "–";
}
