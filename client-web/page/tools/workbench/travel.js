/** The builder's ways through time, for everyone: back to the start of a run, and to any generation of it. */

import { isPlane } from "../../base/geometry.js";
import { t } from "../../lang/index.js";
import { blocked } from "../../link/messages.js";
import { notify, warnOf } from "../../machine/notices.js";
import { commandsBack, returnedTo } from "./past.js";
import { restore } from "./undo.js";

/** @import { App } from "../../app.js" */
/** @import { Jar } from "../../link/jar.js" */
/** @import { Ack, Moment } from "../../link/messages.js" */

export const LAST_GENERATION = 2 ** 52;
const LONGEST_STEP = 10_000;
/** A jump that takes longer than this is said to be under way. */
const PATIENCE_MS = 700;

/**
 * The most generations that the server takes in one `step`. On a plane with much life it takes fewer.
 * @param {{width: number, height: number}} size the jar's
 */
export function longestStep({ width, height }) {
  return isPlane({ width }) ? LONGEST_STEP : Math.min(LONGEST_STEP, Math.floor(2 ** 32 / (width * height)));
}

/**
 * Stops the jar where this visitor set it going.
 * @param {App} app
 */
export async function reset(app) {
  const { jar, deeds, scene } = app;
  const { origin } = deeds;
  if (!origin) throw blocked(jar.forbids("restore") ?? t("bench.noOrigin"));
  // A second press would only bury the run under an Undo that does nothing.
  const last = deeds.done.at(-1);
  const isThere = last?.kind === "run" && last.seq === jar.replica.seq && jar.replica.generation === origin.generation;
  if (isThere && !jar.status?.running) return scene.goLive();
  await restore(app, origin, { kind: "run", stop: true });
}

/**
 * Stops the jar at a generation, ahead or behind.
 * @param {App} app
 * @param {number} generation
 */
export async function goTo(app, generation) {
  const { jar, deeds, scene } = app;
  const forbidden = jar.forbids("step");
  if (forbidden) throw blocked(forbidden);
  const isNear = generation <= jar.replica.generation + longestStep(jar.replica.shape);
  // How far there is to step is only known once the jar stands still.
  if (generation >= jar.replica.generation && isNear && jar.status?.running) await deeds.give({ type: "stop" });
  if (generation >= jar.replica.generation) {
    await advance(app, generation, { kind: "run" });
  } else {
    const moment = await momentAtOrBefore(jar, generation);
    if (!(await restore(app, moment, { kind: "run", stop: true }))) return;
    await advance(app, generation);
  }
  scene.goLive();
}

/**
 * Steps where one `step` will do, since that keeps the colours and has no cooldown, and else jumps.
 * @param {App} app
 * @param {number} generation
 * @param {{kind: "run"}} [deed]
 */
async function advance(app, generation, deed) {
  const { jar, deeds } = app;
  const count = generation - jar.replica.generation;
  if (count <= 0) return;
  if (count > longestStep(jar.replica.shape)) return jump(app, generation, deed);
  await deeds.give({ type: "step", count }, deed).catch((refusal) => {
    if (refusal.cause?.type !== "step_too_long") throw refusal;
    return jump(app, generation, deed);
  });
}

/**
 * It goes over HTTP: on the socket, all else would wait behind it, and the server would seem to have stalled.
 * @param {App} app
 * @param {number} generation
 * @param {{kind: "run"}} [deed]
 */
async function jump({ jar, deeds }, generation, deed) {
  const working = setTimeout(notify, PATIENCE_MS, t("bench.working", { generation }), { topic: "jump", lasting: true });
  try {
    /** @type {Ack} */
    const { undo, warning, warning_causes, ...ack } = await jar.reached(
      await jar.requestJson("/commands", { json: { type: "jump", generation }, query: { name: jar.you.name } }),
    );
    // To Reset it is one more run, and no new beginning.
    deeds.note(ack, deed, generation - (undo?.generation ?? 0));
    if (warning) await warnOf({ warnings: [warning], warning_causes });
  } finally {
    clearTimeout(working);
    document.querySelector(".notice[data-topic=jump]")?.remove();
  }
}

/**
 * The moment on the way to the present that has this generation. Inside a `step` or a `jump` there is none, so it is
 * the one before.
 * @param {Jar} jar
 * @param {number} generation
 * @returns {Promise<Moment>}
 */
async function momentAtOrBefore(jar, generation) {
  let { seq } = jar.replica;
  for await (const event of commandsBack(jar)) {
    if (!event) throw blocked(t("time.noEarlier"));
    if (event.seq > seq) continue;
    if (event.generation <= generation) break;
    seq = returnedTo(event) ?? event.seq - 1;
    if (event.action === "jump" && event.undo && event.undo.generation <= generation) return event.undo;
    const from = event.generation - Number(event.detail);
    if (event.action === "step" && from <= generation) return { seq, generation: from };
  }
  return { seq, generation };
}
