/** Moving through a jar's past one generation at a time, which only this visitor sees. */

import { widen } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { blocked, compareMoments } from "../link/messages.js";
import { DRAWING } from "../link/policy.js";

/** @import { App } from "../app.js" */
/** @import { Find, LogEntry, Moment } from "../link/messages.js" */
/** @typedef {Moment & {time: number, population: number}} Sample */
/**
 * @typedef {{now: Moment, oldest: Moment, events: LogEntry[], next_before: number | null, samples: Sample[],
 *   keeper_left?: Moment | null}} Timeline
 */

const EVENTS_PER_PAGE = 200;
/** How far back one press looks for the start of a generation in which much was drawn. */
const MOST_PAGES = 25;
/** Cells shown around an object that has been looked up. */
export const SURROUNDINGS = 14;

/**
 * Whether an event is the jar's stopping by itself, which is no command.
 * @param {LogEntry} event
 */
export function isHalt({ action }) {
  return ["still", "extinct", "outgrown"].includes(action);
}

/**
 * Where a command took the jar from, if it leapt: by replacing the cells, or by a step, inside which there are no moments.
 * @param {LogEntry} event
 */
function leapFrom({ action, detail, seq, generation, undo }) {
  return action === "step" ? { seq: seq - 1, generation: generation - Number(detail) } : undo;
}

/**
 * The moment one generation earlier, or just before the last leap. In the first generation that the jar remembers, it
 * is the moment before the last drawing.
 * @param {Moment} from
 * @param {Timeline} timeline with the events up to `from`
 * @returns {Moment | null}
 */
export function momentBefore(from, { events, oldest, next_before: hasEarlierPage }) {
  let { seq } = from;
  // Commands of this very generation had not happened yet in the one before.
  for (const event of events.filter((other) => other.seq <= from.seq).toReversed()) {
    if (event.generation < from.generation) break;
    if (isHalt(event)) continue;
    const leapt = leapFrom(event);
    if (leapt) return leapt;
    seq = event.seq - 1;
  }
  const earlier = { seq, generation: from.generation - 1 };
  if (earlier.generation >= 0 && compareMoments(earlier, oldest) >= 0) return earlier;
  if (hasEarlierPage) return null;
  const drawn = events.findLast((event) => event.seq <= from.seq && event.seq > seq && DRAWING.includes(event.action));
  return drawn && drawn.seq > oldest.seq ? { seq: drawn.seq - 1, generation: from.generation } : null;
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

/** Steps that were asked for and are not yet on their way; back is negative. A held key adds to it, not to the requests. */
let owed = 0;
/** @type {Promise<void> | null} */
let journey = null;

/**
 * @param {App["jar"]} jar
 * @param {number} before
 * @returns {Promise<Timeline>}
 */
function fetchPage(jar, before) {
  return jar.requestJson("/timeline", { query: { before, limit: EVENTS_PER_PAGE } });
}

/**
 * As many steps back as the jar remembers.
 * @param {App["jar"]} jar
 * @param {Moment} from
 * @param {number} steps
 */
async function walkBack(jar, from, steps) {
  let timeline = await fetchPage(jar, from.seq + 1);
  let at = from;
  for (let taken = 0, pages = 1; taken < steps; ) {
    const earlier = momentBefore(at, timeline);
    const { next_before: firstKnown, events } = timeline;
    if (firstKnown !== null && (earlier?.seq ?? 0) < firstKnown && pages++ < MOST_PAGES) {
      const older = await fetchPage(jar, firstKnown);
      timeline = { ...older, events: [...older.events, ...events] };
    } else if (earlier) {
      at = earlier;
      taken++;
    } else {
      break;
    }
  }
  return at;
}

/**
 * @param {App["jar"]} jar
 * @param {Moment} from
 * @param {number} steps
 * @returns {Promise<Moment | null>} null past the present
 */
async function walkForward(jar, from, steps) {
  const timeline = await fetchPage(jar, from.seq + 1 + EVENTS_PER_PAGE);
  /** @type {Moment | null} */
  let at = from;
  for (let taken = 0; at && taken < steps; taken++) at = momentAfter(at, timeline);
  return at;
}

/** @param {App} app */
async function takeOwedSteps({ jar, scene }) {
  let holdsOnlyToStep = !scene.held;
  scene.hold();
  try {
    while (owed !== 0 && scene.held) {
      const [from, steps] = [scene.held, owed];
      owed = 0;
      const to = await (steps < 0 ? walkBack(jar, from, -steps) : walkForward(jar, from, steps));
      // The visitor may have gone elsewhere meanwhile.
      if (!scene.held || compareMoments(scene.held, from) !== 0) return;
      if (to === from) throw blocked(t("time.noEarlier"));
      await (to ? scene.visit(to) : scene.goLive());
      holdsOnlyToStep = false;
    }
  } catch (refusal) {
    if (holdsOnlyToStep && !scene.rewound) scene.goLive();
    throw refusal;
  }
}

/**
 * @param {App} app
 * @param {number} steps
 */
function travel(app, steps) {
  owed += steps;
  journey ??= takeOwedSteps(app).finally(() => {
    owed = 0;
    journey = null;
  });
  return journey;
}

/** @param {App} app */
export function stepBack(app) {
  return travel(app, -1);
}

/** @param {App} app */
export function stepForward(app) {
  return travel(app, 1);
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
