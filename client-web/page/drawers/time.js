/** The drawer of time: hold the view, scrub along the population chart, and bring a moment back. */

import { context2d, field, h, hint, key, row, section, setText, useStyle } from "../base/dom.js";
import { stepBack, stepForward } from "../glass/history.js";
import { palette } from "../glass/palette.js";
import { t } from "../lang/index.js";
import { mayMakeJars } from "../link/makers.js";
import { compareMoments } from "../link/messages.js";
import { takeSample } from "../link/sample.js";
import { markForbidden } from "../machine/controls.js";
import { attempt, notify, refuse } from "../machine/notices.js";
import { benchSection } from "./bench.js";
import { csvKey } from "./csv-key.js";
import { eventsSection } from "./time-events.js";

/** @import { App } from "../app.js" */
/** @import { Moment } from "../link/messages.js" */
/** @import { Timeline } from "../glass/history.js" */

const REFRESH_MS = 2000;
const EVENTS = 200;
const COLUMNS = /** @type {const} */ (["generation", "population", "time", "seq"]);

/**
 * @param {HTMLElement} body
 * @param {App} app
 * @param {AbortSignal} closed
 */
export async function mount(body, app, closed) {
  const { jar, scene } = app;
  /** @returns {Promise<Timeline>} */
  const fetchTimeline = () => jar.requestJson("/timeline", { query: { limit: EVENTS }, signal: closed });
  let [timeline] = await Promise.all([fetchTimeline(), useStyle("drawers/time.css")]);

  const chart = h("canvas", { "aria-hidden": "true" });
  const slider = h("input", { type: "range", min: 0, oninput: () => scrub() });
  const caption = h("p", { class: "caption" });
  const events = eventsSection(app, closed);
  const hold = key(t("time.hold"), () => (scene.held ? scene.goLive() : scene.hold()), { icon: "stop" });
  const live = key(t("time.live"), () => scene.goLive());
  const restoreKey = key(t("time.restore"), restore, { icon: "undo" });
  const sampleKey = key(t("time.sample"), () => attempt(takeSample(app)), { icon: "jar" });
  sampleKey.hidden = !(await mayMakeJars(jar));
  const keeperLeft = key(
    t("time.keeperLeft"),
    () => timeline.keeper_left && attempt(scene.visit(timeline.keeper_left)),
  );

  let scrubbing = false;
  /** The slider's last stop, past the samples, is the present. */
  async function scrub() {
    if (scrubbing) return;
    scrubbing = true;
    // One request at a time, always for where the slider is now.
    for (let visited = -1; visited !== slider.valueAsNumber; ) {
      visited = slider.valueAsNumber;
      const sample = timeline.samples[visited];
      if (sample) await attempt(scene.visit(sample));
      else scene.goLive();
    }
    scrubbing = false;
    render();
  }

  async function restore() {
    if (!scene.held) return refuse(t("time.pickFirst"));
    const { seq, generation } = scene.held;
    if (!(await attempt(app.deeds.restore({ seq, generation })))) return;
    scene.goLive();
    notify(t("time.restored", { generation }));
  }

  /** @param {Moment} moment */
  const stopOf = (moment) =>
    Math.max(
      0,
      timeline.samples.findLastIndex((sample) => compareMoments(sample, moment) <= 0),
    );

  function render() {
    const { held } = scene;
    slider.max = String(timeline.samples.length);
    if (!scrubbing) slider.value = String(held ? stopOf(held) : timeline.samples.length);
    const where = held ? t("time.at", { generation: held.generation, population: held.population }) : t("time.now");
    setText(caption, where);
    slider.setAttribute("aria-valuetext", where);
    hold.setAttribute("aria-pressed", String(held !== null));
    keeperLeft.hidden = !timeline.keeper_left || compareMoments(timeline.keeper_left, timeline.now) === 0;
    live.classList.toggle("primary", held !== null);
    markForbidden(restoreKey, jar.forbids("restore") ?? (held ? null : t("time.pickFirst")));
    const marks = timeline.events.filter(({ undo }) => undo).map(stopOf);
    drawChart(
      chart,
      [...timeline.samples.map(({ population }) => population), jar.replica.population],
      marks,
      slider.valueAsNumber,
    );
  }

  /** The points of the chart, the last of which is the present. */
  function table() {
    const { seq, generation, population } = jar.replica;
    const present = { seq, generation, population, time: Date.now() };
    const points = [...timeline.samples.filter((sample) => compareMoments(sample, present) < 0), present];
    const rows = points.map((point) => ({ ...point, time: new Date(point.time).toISOString() }));
    return { name: `${jar.name}-${generation}-population`, rows };
  }

  let newest = timeline;
  async function refresh() {
    if (document.hidden || jar.link !== "live") return;
    if (compareMoments(newest.now, jar.replica) !== 0) newest = await fetchTimeline().catch(() => newest);
    events.add(newest);
    // The chart stands still under a held moment, so that the slider does not creep.
    if (scene.held || scrubbing || timeline === newest) return;
    timeline = newest;
    render();
  }

  body.append(
    h(
      "div",
      { class: "column" },
      h("div", { class: "chart" }, caption, chart, field(t("time.timeline"), slider)),
      h(
        "div",
        { class: "transport" },
        key(t("time.back"), () => attempt(stepBack(app)), { icon: "back", iconOnly: true }),
        hold,
        key(t("time.forward"), () => attempt(stepForward(app)), { icon: "step", iconOnly: true }),
        live,
      ),
      hint(t("time.hint")),
      keeperLeft,
      row(csvKey(COLUMNS, table)),
    ),
    section(t("time.thisMoment"), row(restoreKey, sampleKey)),
    benchSection(app, closed),
    events.element,
  );
  // Each waits for the last, so that requests cannot pile up at a slow server.
  const refreshLater = () => setTimeout(() => closed.aborted || refresh().finally(refreshLater), REFRESH_MS);
  refreshLater();
  scene.on("held", render, closed);
  jar.on(["status", "link", "you"], render, closed);
  render();
  events.add(timeline);
  await attempt(events.fillUp());
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} populations one for each stop of the slider
 * @param {number[]} marks the stops at which the cells were replaced
 * @param {number} current
 */
function drawChart(canvas, populations, marks, current) {
  const width = canvas.clientWidth;
  const height = canvas.clientHeight;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = context2d(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  const most = Math.max(1, ...populations);
  // The inset is half the slider's thumb, so that the two line up.
  const xOf = (/** @type {number} */ stop) => 8 + (stop / Math.max(1, populations.length - 1)) * (width - 16);
  const yOf = (/** @type {number} */ population) => height - 2 - (population / most) * (height - 8);
  const curve = new Path2D();
  for (const [stop, population] of populations.entries()) curve.lineTo(xOf(stop), yOf(population));
  const area = new Path2D(curve);
  area.lineTo(xOf(populations.length - 1), height);
  area.lineTo(xOf(0), height);
  context.fillStyle = palette().glow;
  context.fill(area);
  context.fillStyle = palette().ink;
  context.strokeStyle = palette().ink;
  context.lineWidth = 2;
  context.lineJoin = "round";
  context.stroke(curve);
  for (const stop of marks) context.fillRect(xOf(stop) - 1, height - 8, 2, 8);
  context.fillStyle = palette().mark;
  context.fillRect(xOf(current) - 1, 0, 2, height);
}
