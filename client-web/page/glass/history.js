/** Moving through a jar's past one generation at a time, which only this visitor sees. */

import { widen } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { blocked, compareMoments } from "../link/messages.js";

/** @import { App } from "../app.js" */
/** @import { Find, LogEntry, Moment } from "../link/messages.js" */
/** @typedef {Moment & {time: number, population: number}} Sample */
/** @typedef {{now: Moment, oldest: Moment, events: LogEntry[], samples: Sample[]}} Timeline */

const EVENTS_PER_PAGE = 200;
/** Cells shown around an object that has been looked up. */
export const SURROUNDINGS = 14;

/**
 * Where a command took the jar from, if it leapt: by replacing the cells, or by a step, inside which there are no moments.
 * @param {LogEntry} event
 */
function leapFrom({ action, detail, seq, generation, undo }) {
  return action === "step" ? { seq: seq - 1, generation: generation - Number(detail) } : undo;
}

/**
 * The moment one generation earlier, or just before the last leap.
 * @param {Moment} from
 * @param {Timeline} timeline with the events up to `from`
 * @returns {Moment | null}
 */
export function momentBefore(from, { events, oldest }) {
  let { seq } = from;
  // Commands of this very generation had not happened yet in the one before.
  for (const event of events.filter((other) => other.seq <= from.seq).toReversed()) {
    if (event.generation < from.generation) break;
    if (event.action === "still" || event.action === "extinct") continue;
    const leapt = leapFrom(event);
    if (leapt) return leapt;
    seq = event.seq - 1;
  }
  const earlier = { seq, generation: from.generation - 1 };
  return earlier.generation >= 0 && compareMoments(earlier, oldest) >= 0 ? earlier : null;
}

/**
 * The moment one generation later, or just after the next leap.
 * @param {Moment} from
 * @param {Timeline} timeline with the events after `from`
 * @returns {Moment | null} null at the present
 */
export function momentAfter(from, { events, now }) {
  let { seq } = from;
  for (const event of events.filter((other) => other.seq > from.seq)) {
    const leapt = leapFrom(event);
    if (leapt && leapt.generation <= from.generation) return event;
    if (leapt || event.generation > from.generation + 1) break;
    seq = event.seq;
  }
  const later = { seq, generation: from.generation + 1 };
  return compareMoments(later, now) <= 0 ? later : null;
}

/** Presses that come while one is on its way are dropped, so a held key cannot pile up requests. */
let travelling = false;

/**
 * @param {App} app
 * @param {number} ahead how many commands past the held moment the timeline must reach
 * @param {(from: Moment, timeline: Timeline) => unknown} travel
 */
async function fromHere({ jar, scene }, ahead, travel) {
  scene.hold();
  const from = scene.held;
  if (travelling || !from) return;
  travelling = true;
  try {
    const query = { before: from.seq + 1 + ahead, limit: EVENTS_PER_PAGE };
    const timeline = await jar.requestJson("/timeline", { query });
    // The visitor may have gone elsewhere meanwhile.
    if (scene.held && compareMoments(scene.held, from) === 0) await travel(from, timeline);
  } finally {
    travelling = false;
  }
}

/** @param {App} app */
export function stepBack(app) {
  return fromHere(app, 0, (from, timeline) => {
    const earlier = momentBefore(from, timeline);
    if (!earlier) throw blocked(t("time.noEarlier"));
    return app.scene.visit(earlier);
  });
}

/** @param {App} app */
export function stepForward(app) {
  return fromHere(app, EVENTS_PER_PAGE, (from, timeline) => {
    const later = momentAfter(from, timeline);
    return later ? app.scene.visit(later) : app.scene.goLive();
  });
}

/**
 * Shows a find where and when it appeared. Rejects with a `Refusal` where the jar no longer remembers that.
 * @param {App} app
 * @param {Find} find
 */
export async function showFind({ scene, camera, editor, drawers }, find) {
  await scene.visit(find);
  if (drawers.hidesGlass) drawers.close();
  camera.show(widen(find, SURROUNDINGS));
  editor.select(find);
}
