/** How a pattern comes in: read from a file, and put in hand or loaded after the questions that it raises. */

import { centredOn, contains, covers, isPlane, whole, widen } from "../../base/geometry.js";
import { SURROUNDINGS } from "../../glass/history.js";
import { t, wordFor } from "../../lang/index.js";
import { requestJson } from "../../link/http.js";
import { blocked, Refusal } from "../../link/messages.js";
import { ask } from "../../machine/ask.js";
import { warnOf } from "../../machine/notices.js";
import { placeOfRle, withPosition } from "../../patterns/position.js";
import { boundsOfRle, readRle, writeRle } from "../../patterns/rle.js";
import { Grid } from "../../wire/grid.js";
import { askForRoom } from "./endless.js";
import { Ghost } from "./ghost.js";
import { checkSize } from "./room.js";

/** @import { App } from "../../app.js" */
/** @import { Point } from "../../base/geometry.js" */
/** @import { Pattern } from "../../patterns/pattern.js" */
/** @import { Size } from "./room.js" */

/**
 * @typedef {object} Source what is known of a pattern beside its cells
 * @property {Point | null} [at] the cell that the visitor pointed at
 * @property {Point | null} [corner] where its cells lay, if it is a whole jar of this size, or has a place on this plane
 * @property {Size & {edge: string, content: Blob | string}} [world] the bounded grid that its file names, with the file
 */

const LARGEST_FILE = 64 * 1024 * 1024;
/** A file tells its position in its first lines. */
const HEAD_BYTES = 64 * 1024;
/** A plane takes a pattern of up to this many cells from a visitor's hand, even on a small server. */
const SURELY_HELD = 256 * 256;

/**
 * Reads a file or pasted text, in any format that the server knows, and offers it.
 * @param {App} app
 * @param {File | string} content
 * @param {Point | null} [at]
 */
export async function takeFile(app, content, at) {
  if (content instanceof File && content.size > LARGEST_FILE) throw blocked(t("pattern.fileTooLarge"));
  const fileName = content instanceof File ? content.name : null;
  const query = { format: "rle" };
  const file = await requestJson("/api/convert", { body: content, query, key: app.jar.key }).catch((refusal) => {
    if (refusal.cause?.type !== "too_long") throw refusal;
  });
  if (!file) return offerVast(app, content, fileName);
  const { shape } = app.jar.replica;
  const name = file.name ?? fileName;
  const corner = await cornerOf(file, content, shape);
  const world = file.grid && !isPlane(shape) ? { ...file.grid, content } : undefined;
  await offer(app, { grid: readRle(file.text), name, rule: file.rule }, { at, corner, world });
  await warnOf(file);
}

/**
 * Where the cells of a file belong in a jar, if anywhere.
 * @param {Size & {text: string}} file as the server converted it
 * @param {Blob | string} content
 * @param {Size} shape
 */
async function cornerOf(file, content, shape) {
  if (!isPlane(shape)) return isSameSize(file, shape) ? boundsOfRle(file.text) : null;
  const place = placeOfRle(await new Blob([content]).slice(0, HEAD_BYTES).text());
  const cells = place && covers(whole(shape), place) && boundsOfRle(file.text);
  return cells ? { x: place.x + cells.x, y: place.y + cells.y } : null;
}

/**
 * Offers to load a file that is spread too far for a ghost, which only a plane can hold.
 * @param {App} app
 * @param {Blob | string} content
 * @param {string | null} [name]
 */
async function offerVast(app, content, name) {
  const { jar, deeds } = app;
  const problem = t("endless.vast");
  if (isPlane(jar.replica.shape) && !jar.forbids("load")) {
    if (!(await ask(`${problem} ${t("ghost.replaceQuestion")}`, { load: t("pattern.loadForAll") }))) return;
  } else {
    if (!(await askForRoom(app, jar.replica.shape, { name, file: () => content, problem, replaces: true }))) return;
    await deeds.configure({ edge: "plane" });
  }
  const { warning, warning_causes } = await load(app, content);
  app.drawers.makeRoom();
  if (warning) await warnOf({ warnings: (warning_causes ?? [null]).map(() => warning), warning_causes });
}

/**
 * Whether a plane would refuse a ghost for the ground that its rectangle covers, and take it only as a file.
 * @param {App} app
 * @param {Size} size
 */
async function isVast({ jar }, { width, height }) {
  return (
    isPlane(jar.replica.shape) && width * height > SURELY_HELD && width * height > (await jar.requestJson("")).max_area
  );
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
    const room = await askForRoom(app, grid, { name: pattern.name, file: () => asFile(pattern, status.rule) });
    if (!room) return;
    await app.deeds.configure(room === "endless" ? { edge: "plane" } : room);
  }
  if (await isVast(app, grid)) return offerVast(app, asFile(pattern, status.rule, corner), pattern.name);
  app.scene.goLive();
  app.drawers.makeRoom();
  const isPointedAt = at && fits && contains(whole(jar.replica.shape), at);
  const needsRoom = corner || (!isPointedAt && !holds(camera.visible, grid));
  if (needsRoom && !isPlane(camera.jar)) camera.fit();
  const ghost = new Ghost(app, pattern, isPointedAt ? at : camera.middle);
  if (corner) ghost.placeAt(corner);
  if (needsRoom && isPlane(camera.jar) && !covers(camera.visible, ghost.box))
    camera.show(widen(ghost.box, SURROUNDINGS));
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
async function loadUnderItsRule(app, pattern, corner) {
  const { grid, rule, name } = pattern;
  const { shape } = app.jar.replica;
  const file = () => asFile(pattern, shape.rule);
  const size = holds(shape, grid) ? shape : await askForRoom(app, grid, { name, file, replaces: true });
  if (!size) return;
  if (size === "endless") {
    await app.deeds.configure({ edge: "plane" });
    return void (await load(app, file()));
  }
  const place = corner ?? centredOn({ x: size.width >> 1, y: size.height >> 1 }, grid);
  await load(app, asJar(grid, place, { ...size, edge: shape.edge, rule: rule ?? shape.rule }, name));
}

/**
 * A pattern as RLE for a plane.
 * @param {Pattern} pattern
 * @param {string} usualRule for a pattern that names none
 * @param {Point | null} [corner] without which it goes about the origin
 */
function asFile({ grid, rule, name }, usualRule, corner) {
  const rle = writeRle(grid, rule ?? usualRule, name?.replace(/\s+/g, " "));
  return corner ? withPosition(rle, corner) : rle;
}

/**
 * A whole jar as RLE, which names its size, edge and rule: one `load` of it sets all of them, and one Undo takes it back.
 * @param {Grid} grid
 * @param {Point} corner
 * @param {Size & {edge: string, rule: string}} shape
 * @param {string | null} [name]
 */
export function asJar(grid, corner, { width, height, edge, rule }, name) {
  if (edge === "plane") return asFile({ grid, name }, rule, corner);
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
  const ack = await deeds.alone(async () => {
    const forbidden = jar.forbids("load");
    if (forbidden) throw blocked(forbidden);
    if (stop && jar.status?.running) await deeds.give({ type: "stop" });
    const answer = await jar.requestJson("/pattern", { method: "PUT", body, query: { name: jar.you.name } });
    deeds.note(await jar.reached(answer), { kind: "replace" });
    return /** @type {import("../../link/messages.js").Ack} */ (answer);
  });
  editor.dismiss();
  scene.goLive();
  camera.fit();
  return ack;
}

/** @type {(a: Size, b: Size) => boolean} */
const isSameSize = (a, b) => a.width === b.width && a.height === b.height;

/** @type {(outer: Size, inner: Size) => boolean} */
const holds = (outer, inner) => inner.width <= outer.width && inner.height <= outer.height;
