/** How a pattern comes in: read from a file, and put in hand or loaded after the questions that it raises. */

import { byId } from "../base/dom.js";
import { t, wordFor } from "../lang/index.js";
import { requestJson } from "../link/http.js";
import { blocked, Refusal } from "../link/messages.js";
import { ask } from "../machine/ask.js";
import { attempt } from "../machine/notices.js";
import { readRle, writeRle } from "../patterns/rle.js";

/** @import { App } from "../app.js" */
/** @import { Pattern } from "../patterns/pattern.js" */
/** @typedef {{width: number, height: number}} Size */

export const LONGEST_SIDE = 16_384;
const LARGEST_FILE = 64 * 1024 * 1024;

/** @param {App} app */
export function mountFileDrop(app) {
  const invitation = byId("drop-here");
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    invitation.hidden = false;
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) invitation.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    invitation.hidden = true;
    if (!file) return;
    event.preventDefault();
    attempt(takeFile(app, file));
  });
}

/**
 * Reads a file or pasted text, in any format that the server knows, and offers it.
 * @param {App} app
 * @param {File | string} content
 */
export async function takeFile(app, content) {
  if (content instanceof File && content.size > LARGEST_FILE) throw blocked(t("pattern.fileTooLarge"));
  const file = await requestJson("/api/convert", { body: content, query: { format: "rle" }, key: app.jar.key });
  if (Math.max(file.width, file.height) > LONGEST_SIDE) {
    throw blocked(t("pattern.beyondAnyJar", { width: file.width, height: file.height }));
  }
  const name = file.name ?? (content instanceof File ? content.name : null);
  await offer(app, { grid: readRle(file.text), name, rule: file.rule }, { content, world: file.grid });
}

/**
 * Puts a pattern in the visitor's hand, after asking about anything that would change the jar for everyone.
 * @param {App} app
 * @param {Pattern} pattern
 * @param {{content: Blob | string, world: (Size & {edge: string}) | null}} [file] with the bounded grid that it names
 */
export async function offer(app, pattern, file) {
  const { jar, editor, camera, glass } = app;
  const { status } = jar;
  if (!status) throw new Refusal({ code: "offline" });
  const { grid, rule } = pattern;
  const world = file?.world;
  const differences = [
    rule && rule !== status.rule && t("pattern.otherRule", { rule, current: status.rule }),
    world &&
      (world.width !== status.width || world.height !== status.height || world.edge !== status.edge) &&
      t("pattern.otherWorld", { width: world.width, height: world.height, edge: wordFor("edge", world.edge) }),
  ].filter(Boolean);
  if (differences.length > 0) {
    const mayLoad = !jar.forbids("load");
    if (mayLoad) differences.push(t("pattern.loadingChanges"));
    const choices = { place: t("pattern.justPlace"), ...(mayLoad && { load: t("pattern.loadForAll") }) };
    const answer = await ask(differences.join(" "), choices);
    if (answer === "load") await load(app, file?.content ?? writeRle(grid, rule));
    if (answer !== "place") return;
  }
  if (grid.population() === 0) throw blocked(t("pattern.empty"));
  if (grid.width > status.width || grid.height > status.height) {
    if (!(await askToGrow(app, grid))) return;
    await jar.command({
      type: "configure",
      width: Math.max(grid.width, status.width),
      height: Math.max(grid.height, status.height),
    });
  }
  const { visible } = camera;
  if (grid.width > visible.width || grid.height > visible.height) camera.fit();
  app.scene.goLive();
  app.drawers.makeRoom();
  editor.pickUp(pattern, { x: Math.floor(camera.centre.x), y: Math.floor(camera.centre.y) });
  glass.canvas.focus();
}

/**
 * @param {App} app
 * @param {Size} needs
 */
export async function askToGrow({ jar }, { width, height }) {
  const problem = t("pattern.doesNotFit", { width, height });
  const forbidden = jar.forbids("configure");
  if (forbidden) throw blocked(`${problem} ${forbidden}`);
  return (await ask(`${problem} ${t("pattern.growQuestion")}`, { grow: t("pattern.grow") })) === "grow";
}

/**
 * Replaces the jar's cells. It goes over HTTP, which takes far larger patterns than a socket message.
 * @param {App} app
 * @param {Blob | string} body
 */
export async function load(app, body) {
  const { jar, camera, editor, scene } = app;
  const message = jar.forbids("load");
  if (message) throw blocked(message);
  const put = (/** @type {boolean} */ grow) =>
    jar.requestJson("/pattern", { method: "PUT", body, query: { grow, name: jar.you.name } });
  const ack = await put(false).catch(async (refusal) => {
    if (!refusal.needs) throw refusal;
    return (await askToGrow(app, refusal.needs)) ? put(true) : null;
  });
  if (!ack) return;
  await jar.reached(ack);
  editor.dismiss();
  scene.goLive();
  camera.fit();
}
