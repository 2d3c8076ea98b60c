/** Taking things back: cell by cell while the jar has stood still, and else by restoring the moment before. */

import { boundsOf } from "../../base/geometry.js";
import { formatBoth, t, wordFor } from "../../lang/index.js";
import { blocked, Refusal } from "../../link/messages.js";
import { DRAWING } from "../../link/policy.js";
import { ask } from "../../machine/ask.js";
import { actorName } from "../../machine/paper-log.js";
import { cellsIn } from "../../patterns/pattern.js";
import { decodeSnapshot } from "../../wire/frames.js";
import { isWork } from "../deeds.js";
import { commandsSince } from "./past.js";
import { rewrite } from "./rewrite.js";

/** @import { App } from "../../app.js" */
/** @import { Jar } from "../../link/jar.js" */
/** @import { LogEntry, Moment } from "../../link/messages.js" */
/** @import { Deed } from "../deeds.js" */
/** @typedef {Awaited<ReturnType<typeof commandsSince>>} Since */

const MOST_NAMES = 3;
/** More cells than this are brought back by a restore where that loses nothing, since it keeps their colours. */
const MOST_RECOLOURED = 100;

/**
 * Takes back this visitor's last deed. Rejects with a `Refusal`.
 * @param {App} app
 */
export async function undo(app) {
  const { jar, deeds, scene } = app;
  const deed = deeds.done.at(-1);
  if (!deed) return;
  const forbidden = jar.forbids("set");
  if (forbidden) throw blocked(forbidden);
  const since = await sinceDeed(app, deed);
  scene.goLive();
  const reversed = await reverse(app, deed, since);
  if (reversed) return deeds.forget(deed, reversed.seq);
  try {
    const why = jar.forbids("restore");
    if (why) throw blocked(deed.kind === "edit" ? t("undo.movedOn") : why);
    const generations = jar.replica.generation - deed.before.generation;
    const rewindsOthers = deed.kind === "edit" && generations > 0 && jar.presence.count > 1;
    const remark = rewindsOthers ? t("undo.generations", { count: generations }) : null;
    if (!(await mayGoBack(app, deed.before, since, { remark }))) return;
    const { seq } = await goBack(app, deed.before, { stop: deed.kind === "run" });
    deeds.forget(deed, seq);
  } catch (error) {
    // A deed that can never be undone must not stand in the way of those before it.
    if (error instanceof Refusal && ["blocked", "not_found"].includes(error.code) && jar.link === "live") {
      deeds.forget(deed);
    }
    throw error;
  }
}

/**
 * Takes back anyone's event, as the log offers to.
 * @param {App} app
 * @param {LogEntry} event
 */
export async function takeBack(app, event) {
  if (app.deeds.done.at(-1)?.seq === event.seq) return undo(app);
  if (!event.undo) return;
  const { events, complete } = await commandsSince(app.jar, event.undo);
  const since = { events: events.filter(({ seq }) => seq !== event.seq), complete };
  if (await mayGoBack(app, event.undo, since, { ownWork: true })) await goBack(app, event.undo, { kind: "replace" });
}

/**
 * Brings back a moment for everyone, after asking about what that would cost.
 * @param {App} app
 * @param {Moment} moment
 * @param {{kind?: Deed["kind"], stop?: boolean}} [how]
 */
export async function restore(app, moment, how = { kind: "replace" }) {
  const forbidden = app.jar.forbids("restore");
  if (forbidden) throw blocked(forbidden);
  return (await mayGoBack(app, moment, await commandsSince(app.jar, moment))) ? goBack(app, moment, how) : null;
}

/**
 * This visitor's later deeds have all been undone, so only what others did has to be looked up.
 * @param {App} app
 * @param {Deed} deed
 * @returns {Promise<Since>}
 */
async function sinceDeed({ jar, deeds }, deed) {
  let seq = deed.seq + 1;
  while (deeds.own.has(seq)) seq++;
  if (seq > jar.replica.seq) return { events: [], complete: true };
  const { events, complete } = await commandsSince(jar, { seq: deed.seq, generation: 0 });
  return { events: events.filter((event) => !deeds.own.has(event.seq)), complete };
}

/**
 * Makes the opposite edit, which touches nobody else's cells.
 * @param {App} app
 * @param {Deed} deed
 * @param {Since} since
 * @returns {Promise<{seq: number} | null>} null where the jar has moved on
 */
async function reverse(app, { seq, cells, before }, { events, complete }) {
  const { jar, scene, edits } = app;
  const { shape, generation } = jar.replica;
  const replaced = events.some((event) => isWork(event) && !DRAWING.includes(event.action));
  if (!cells || !complete || replaced || jar.status?.running || generation !== before.generation) return null;
  if (shape.width !== cells.width || shape.height !== cells.height) return null;
  if (cells.died.length > MOST_RECOLOURED && events.length === 0 && !jar.forbids("restore")) return null;

  const born = cells.born.filter((cell) => [cells.colour, 0].includes(jar.replica.colour(...edits.wrap(cell))));
  const { died } = cells;
  const box = boundsOf([...born, ...died]);
  if (!box) return { seq };
  if (born.length === 0 || died.length === 0) {
    const change = { cells: [...born, ...died], alive: died.length > 0 };
    return edits.send({ type: "set", ...change, cells: change.cells.map(edits.wrap) }, [change], { isUndo: true });
  }
  if (!scene.picture || !cellsIn(scene.picture, box)) return null;
  const change = (/** @type {import("../../wire/grid.js").Grid} */ grid) => {
    for (const [x, y] of born) grid.set(x - box.x, y - box.y, false);
    for (const [x, y] of died) grid.set(x - box.x, y - box.y, true);
  };
  return rewrite(app, box, change, { isUndo: true });
}

/**
 * Asks first where going back to a moment would do more than it seems to.
 * @param {App} app
 * @param {Moment} moment
 * @param {Since} since
 * @param {{ownWork?: boolean, remark?: string | null}} [options] `ownWork` counts this visitor's later work as a loss
 */
async function mayGoBack({ jar, deeds }, moment, { events, complete }, { ownWork = false, remark = null } = {}) {
  const work = events.filter((event) => isWork(event) && deeds.own.get(event.seq) !== false);
  const byOthers = work.filter(({ seq }) => !deeds.own.has(seq));
  const mayReshape = !complete || events.some(({ action, undo }) => undo && !DRAWING.includes(action));
  const losses = [
    !complete && t("undo.much"),
    byOthers.length > 0 && t("undo.others", { names: namesOf(byOthers) }),
    ownWork && work.length > byOthers.length && t("undo.own"),
    ...(mayReshape ? await changesOfShape(jar, moment) : []),
    remark,
  ].filter(Boolean);
  return losses.length === 0 || (await ask(losses.join(" "), { back: t("undo.anyway") })) === "back";
}

/** @param {LogEntry[]} events */
function namesOf(events) {
  const names = [...new Set(events.map(({ actor }) => actorName(actor)))];
  const listed = names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES), t("undo.andOthers")] : names;
  return formatBoth(listed);
}

/**
 * @param {Jar} jar
 * @param {Moment} moment
 */
async function changesOfShape(jar, { seq, generation }) {
  const response = await jar.request("/moment", { query: { seq, generation, view: "0,0,1,1" } });
  const { width, height, edge, rule } = decodeSnapshot(await response.arrayBuffer()).shape;
  const now = jar.replica.shape;
  return [
    rule !== now.rule && t("undo.rule", { rule }),
    edge !== now.edge && (edge === "plane" ? t("endless.again") : t("undo.edge", { edge: wordFor("edge", edge) })),
    edge !== "plane" && (width !== now.width || height !== now.height) && t("undo.size", { width, height }),
  ];
}

/**
 * @param {App} app
 * @param {Moment} moment
 * @param {{kind?: Deed["kind"], stop?: boolean}} how with a `kind`, going back is a deed of its own
 */
async function goBack({ jar, deeds, scene }, { seq, generation }, { kind, stop }) {
  if (stop && jar.status?.running) await deeds.give({ type: "stop" });
  const ack = await deeds.give({ type: "restore", seq, generation }, kind && { kind });
  scene.goLive();
  return ack;
}
