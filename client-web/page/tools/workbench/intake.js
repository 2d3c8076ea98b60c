/** How a pattern comes in: read from a file, and put in hand or loaded after the questions that it raises. */

import { centredOn, contains, whole } from "../../base/geometry.js";
import { t, wordFor } from "../../lang/index.js";
import { requestJson } from "../../link/http.js";
import { blocked, Refusal } from "../../link/messages.js";
import { ask } from "../../machine/ask.js";
import { warnOf } from "../../machine/notices.js";
import { boundsOfRle, readRle, writeRle } from "../../patterns/rle.js";
import { Grid } from "../../wire/grid.js";
import { Ghost } from "./ghost.js";
import { askToGrow, checkSize, LONGEST_SIDE } from "./room.js";

/** @import { App } from "../../app.js" */
/** @import { Point } from "../../base/geometry.js" */
/** @import { Pattern } from "../../patterns/pattern.js" */
/** @import { Size } from "./room.js" */

/**
 * @typedef {object} Source what is known of a pattern beside its cells
 * @property {Point | null} [at] the cell that the visitor pointed at
 * @property {Point | null} [corner] where its cells lay, if it is a whole jar of this size
 * @property {Size & {edge: string, content: Blob | string}} [world] the bounded grid that its file names, with the file
 */

const LARGEST_FILE = 64 * 1024 * 1024;

/**
 * Reads a file or pasted text, in any format that the server knows, and offers it.
 * @param {App} app
 * @param {File | string} content
 * @param {Point | null} [at]
 */
export async function takeFile(app, content, at) {
  if (content instanceof File && content.size > LARGEST_FILE) throw blocked(t("pattern.fileTooLarge"));
  const file = await requestJson("/api/convert", { body: content, query: { format: "rle" }, key: app.jar.key });
  if (Math.max(file.width, file.height) > LONGEST_SIDE) {
    throw blocked(t("pattern.beyondAnyJar", { width: file.width, height: file.height }));
  }
  const name = file.name ?? (content instanceof File ? content.name : null);
  const corner = isSameSize(file, app.jar.replica.shape) ? boundsOfRle(file.text) : null;
  const world = file.grid ? { ...file.grid, content } : undefined;
  await offer(app, { grid: readRle(file.text), name, rule: file.rule }, { at, corner, world });
  await warnOf(file);
}

/**
 * Puts a pattern in the visitor's hand, after asking about anything that would change the jar for everyone.
 * @param {App} app
 * @param {Pattern} pattern
 * @param {Source} [source]
 */
export async function offer(app, pattern, { at, corner, world } = {}) {
  const { jar, editor, camera, glass } = app;
  const { status } = jar;
  if (!status) throw new Refusal({ code: "offline" });
  const { grid, rule } = pattern;
  const isOtherWorld = world && !(isSameSize(world, status) && world.edge === status.edge && corner);
  const differences = [
    rule && rule !== status.rule && t("pattern.otherRule", { rule, current: status.rule }),
    isOtherWorld &&
      t("pattern.otherWorld", { width: world.width, height: world.height, edge: wordFor("edge", world.edge) }),
  ].filter(Boolean);
  if (differences.length > 0) {
    const mayLoad = !jar.forbids("load") && (!world || (await checkSize(jar, world).catch(() => false)));
    if (mayLoad) differences.push(t("pattern.loadingChanges"));
    const choices = { place: t("pattern.justPlace"), ...(mayLoad && { load: t("pattern.loadForAll") }) };
    const answer = await ask(differences.join(" "), choices);
    if (answer === "load") await (world ? load(app, world.content) : loadUnderItsRule(app, pattern, corner));
    if (answer !== "place") return;
  }
  if (grid.population() === 0) throw blocked(t("pattern.empty"));
  const fits = holds(jar.replica.shape, grid);
  if (!fits) {
    const size = await askToGrow(jar, grid);
    if (!size) return;
    await app.deeds.configure(size);
  }
  app.scene.goLive();
  app.drawers.makeRoom();
  const isPointedAt = at && fits && contains(whole(jar.replica.shape), at);
  if (corner || (!isPointedAt && !holds(camera.visible, grid))) camera.fit();
  const middle = { x: Math.floor(camera.centre.x), y: Math.floor(camera.centre.y) };
  const ghost = new Ghost(app, pattern, isPointedAt ? at : middle);
  if (corner) ghost.placeAt(corner);
  // A saved jar goes back where it was, and a jar that was grown for a pattern has its margin about the middle.
  ghost.pinned = Boolean(corner) || !fits;
  editor.pickUp(ghost);
  glass.canvas.focus();
}

/**
 * Makes a ghost all that the jar holds, just where it hovers.
 * @param {App} app
 * @param {Ghost} ghost
 */
export async function replaceWithGhost(app, { grid, box }) {
  const { jar, edits } = app;
  const forbidden = jar.forbids("load");
  if (forbidden) throw blocked(forbidden);
  const corner = edits.cornerOf(box);
  const isEmpty = jar.replica.population === 0;
  if (!isEmpty && !(await ask(t("ghost.replaceQuestion"), { replace: t("ghost.replaceAnswer") }))) return;
  await load(app, asJar(grid, corner, jar.status ?? jar.replica.shape));
}

/**
 * @param {App} app
 * @param {Pattern} pattern
 * @param {Point | null} [corner]
 */
async function loadUnderItsRule(app, { grid, rule, name }, corner) {
  const { shape } = app.jar.replica;
  const size = holds(shape, grid) ? shape : await askToGrow(app.jar, grid);
  if (!size) return;
  const place = corner ?? centredOn({ x: size.width >> 1, y: size.height >> 1 }, grid);
  await load(app, asJar(grid, place, { ...size, edge: shape.edge, rule: rule ?? shape.rule }, name));
}

/**
 * A whole jar as RLE, which names its size, edge and rule: one `load` of it sets all of them, and one Undo takes it back.
 * @param {Grid} grid
 * @param {Point} corner
 * @param {Size & {edge: string, rule: string}} shape
 * @param {string | null} [name]
 */
export function asJar(grid, corner, { width, height, edge, rule }, name) {
  const all = new Grid(width, height);
  for (const [x, y, state] of grid.states()) all.setState((corner.x + x) % width, (corner.y + y) % height, state);
  const universe = `${rule}:${edge === "torus" ? "T" : "P"}${width},${height}`;
  return writeRle(all, universe, name?.replace(/\s+/g, " "));
}

/**
 * Replaces the jar's cells. It goes over HTTP, which takes far larger patterns than a socket message.
 * @param {App} app
 * @param {Blob | string} body
 * @param {{stop?: boolean}} [options]
 */
export async function load({ jar, deeds, camera, editor, scene }, body, { stop = false } = {}) {
  await deeds.alone(async () => {
    const forbidden = jar.forbids("load");
    if (forbidden) throw blocked(forbidden);
    if (stop && jar.status?.running) await deeds.give({ type: "stop" });
    const ack = await jar.requestJson("/pattern", { method: "PUT", body, query: { name: jar.you.name } });
    deeds.note(await jar.reached(ack), { kind: "replace" });
  });
  editor.dismiss();
  scene.goLive();
  camera.fit();
}

/** @type {(a: Size, b: Size) => boolean} */
const isSameSize = (a, b) => a.width === b.width && a.height === b.height;

/** @type {(outer: Size, inner: Size) => boolean} */
const holds = (outer, inner) => inner.width <= outer.width && inner.height <= outer.height;
