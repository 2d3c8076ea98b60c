/** The builder's ways through time, for everyone: back to the start of a run, and to any generation of it. */

import { t } from "../../lang/index.js";
import { blocked } from "../../link/messages.js";
import { commandsBack, returnedTo } from "./past.js";
import { restore } from "./undo.js";

/** @import { App } from "../../app.js" */
/** @import { Jar } from "../../link/jar.js" */
/** @import { Moment } from "../../link/messages.js" */

/**
 * The most generations that the server takes in one `step`.
 * @param {{width: number, height: number}} size the jar's
 */
export function longestStep({ width, height }) {
  return Math.min(10_000, Math.floor(2 ** 32 / (width * height)));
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
  const furthest = jar.replica.generation + longestStep(jar.replica.shape);
  if (generation > furthest) throw blocked(t("bench.tooFar", { furthest }));
  // How far there is to go is only known once the jar stands still.
  if (generation >= jar.replica.generation && jar.status?.running) await deeds.give({ type: "stop" });
  const ahead = generation - jar.replica.generation;
  if (ahead > 0) await deeds.give({ type: "step", count: ahead }, { kind: "run" });
  if (ahead < 0) {
    const moment = await momentAtOrBefore(jar, generation);
    if (!(await restore(app, moment, { kind: "run", stop: true }))) return;
    if (moment.generation < generation) await deeds.give({ type: "step", count: generation - moment.generation });
  }
  scene.goLive();
}

/**
 * The moment on the way to the present that has this generation. Inside a `step` there is none, so it is the one before.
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
    const from = event.generation - Number(event.detail);
    if (event.action === "step" && from <= generation) return { seq, generation: from };
  }
  return { seq, generation };
}
