/** The drawer for taking things away: files, named patterns, links and pictures, of the selection or else the jar. */

import { field, h, hint, key, row, section, setText } from "../base/dom.js";
import { counted, covers, isPlane, whole, widen } from "../base/geometry.js";
import { download } from "../base/transfer.js";
import { palette } from "../glass/palette.js";
import { t } from "../lang/index.js";
import { requestJson } from "../link/http.js";
import { jarPath } from "../link/identity.js";
import { blocked, Refusal } from "../link/messages.js";
import { runnableRule } from "../link/stepping.js";
import { ask } from "../machine/ask.js";
import { attempt, notify } from "../machine/notices.js";
import { keepPattern, keptPatterns, patternPath } from "../patterns/kept.js";
import { cellsIn, trimmed } from "../patterns/pattern.js";
import { withPosition } from "../patterns/position.js";
import { boundsOfRle, readRle, writeRle } from "../patterns/rle.js";
import { LONGEST_SIDE as LONGEST_KEPT } from "../tools/workbench/room.js";
import { decodeSnapshot } from "../wire/frames.js";
import { form } from "./form.js";
import { shareLink } from "./share.js";

/** @import { App } from "../app.js" */

/** Of a view that the server gives in one piece, and of a picture. */
const LONGEST_SIDE = 4096;
/** More would fit neither in a link nor in the browser's storage. */
const MOST_KEPT = 2_000_000;
const PLANE_MARGIN = 4;

/** By the server's name for each: what it is called, and how its files end. */
const FORMATS = {
  rle: ["RLE", "rle"],
  cells: ["Plaintext", "cells"],
  life106: ["Life 1.06", "lif"],
  json: ["JSON", "json"],
};

/**
 * @param {HTMLElement} body
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function mount(body, app, closed) {
  const { jar, scene, editor, camera, coverage } = app;
  const subject = h("p", { class: "card" });
  const format = h("select", {}, ...Object.entries(FORMATS).map(([value, [label]]) => h("option", { value }, label)));
  const name = h("input", { required: true, maxlength: 60 });
  const generations = h("input", { type: "number", required: true, min: 1, max: 1000, value: 60 });

  function shown() {
    if (!scene.picture) throw new Refusal({ code: "offline" });
    return scene.picture;
  }
  const heldMoment = () => ({ seq: scene.held?.seq, generation: scene.held?.generation });

  /**
   * The selection, or else the jar. Of a large jar the page has only what is on the glass, and the server the rest.
   * @param {number} [margin] the bare ground to keep around the life of a plane
   */
  async function cells(margin = PLANE_MARGIN) {
    const all = editor.selection ?? (await coverage.extent());
    if (!all) throw blocked(t("pattern.empty"));
    const picture = shown();
    const { shape } = picture;
    const part = isPlane(shape) && !editor.selection ? widen(all, margin) : all;
    const wraps = shape.edge === "torus" && covers(part, whole(shape));
    const grid = cellsIn(picture, part) ?? (await fetchCells(part));
    return { grid, shape, part, wrap: { wrapX: wraps, wrapY: wraps } };
  }

  /** @param {import("../base/geometry.js").Rect} part */
  async function fetchCells(part) {
    const { x, y, width, height } = part;
    if (Math.max(width, height) > LONGEST_SIDE) throw blocked(t("save.tooLarge", { side: LONGEST_SIDE }));
    const response = await jar.request("/moment", { query: { ...heldMoment(), view: [x, y, width, height].join() } });
    const grid = cellsIn(decodeSnapshot(await response.arrayBuffer()), part);
    if (!grid) throw blocked(t("selection.outOfView"));
    return grid;
  }

  /** The live cells, without the blank around them. @param {string} tooMany what to say of millions */
  async function rle(tooMany = "save.noRoom") {
    const { shape, view, population } = shown();
    const isElsewhere = !editor.selection && !covers(view, whole(shape));
    if (isElsewhere && population > MOST_KEPT) throw blocked(t(tooMany));
    const all = isElsewhere && (await (await jar.request("/pattern", { query: heldMoment() })).text());
    const box = all && boundsOfRle(all);
    if (box && Math.max(box.width, box.height) > LONGEST_KEPT) throw blocked(t("endless.tooSpread"));
    const grid = all ? readRle(all) : trimmed((await cells()).grid)?.grid;
    if (!grid?.population()) throw blocked(t("pattern.empty"));
    return writeRle(grid, shape.rule);
  }

  /** @type {(content: Blob, extension: string) => void} */
  const save = (content, extension) => download(content, `${jar.name}-${scene.picture?.generation}.${extension}`);

  /** On a plane, RLE also tells where the selected cells lie. */
  async function selectionFile() {
    const { grid, shape, part } = await cells();
    const live = trimmed(grid);
    if (!live) throw blocked(t("pattern.empty"));
    const body = writeRle(live.grid, shape.rule);
    const { text } = await requestJson("/api/convert", { body, query: { format: format.value } });
    const corner = { x: part.x + live.box.x, y: part.y + live.box.y };
    return new Blob([isPlane(shape) && format.value === "rle" ? withPosition(text, corner) : text]);
  }

  async function downloadFile() {
    const query = { format: format.value, ...heldMoment() };
    const content = editor.selection ? await selectionFile() : await (await jar.request("/pattern", { query })).blob();
    save(content, FORMATS[/** @type {keyof typeof FORMATS} */ (format.value)][1]);
    if (format.value !== "rle" && scene.picture?.grid.ages.length) notify(t("save.withoutDying"));
  }

  async function keep() {
    const pattern = { name: name.value.trim() || t("ghost.unnamed"), rule: shown().shape.rule, rle: await rle() };
    const taken = keptPatterns().some((kept) => kept.name === pattern.name);
    if (taken && !(await ask(t("save.replaceQuestion", { name: pattern.name }), { replace: t("save.replace") })))
      return;
    keepPattern(pattern);
    name.value = "";
    notify(t("save.kept", { name: pattern.name }));
  }

  /** @param {boolean} withMoment */
  function placePath(withMoment) {
    const { cellSize } = camera;
    const centre = counted(camera.centre, camera.jar);
    const at = [centre.x.toFixed(1), centre.y.toFixed(1), cellSize.toPrecision(4)];
    const moment = withMoment && scene.picture ? `&moment=${scene.picture.seq},${scene.picture.generation}` : "";
    return `${jarPath(jar.name)}#at=${at}${moment}`;
  }

  /** @param {"png" | "gif"} kind */
  async function exportPicture(kind) {
    if (kind === "gif" && !generations.reportValidity()) return;
    // In Life nothing flies faster than a cell in two generations.
    const flight = kind === "gif" ? Math.ceil(generations.valueAsNumber / 2) : 0;
    const { grid, shape, wrap } = await cells(PLANE_MARGIN + flight);
    const { exportGif, exportPng } = await import("../export/index.js");
    const colours = { ...palette().cells, paper: palette().paper };
    if (kind === "png") return save(await exportPng(grid, colours), kind);
    const rule = runnableRule(shape);
    if (!rule) throw blocked(t("rule.cannotRun"));
    save(await exportGif(grid, rule, wrap, { generations: generations.valueAsNumber, colours }), kind);
  }

  /**
   * A key that cannot be pressed again until its work is done.
   * @param {string} label
   * @param {() => Promise<unknown>} work
   */
  function task(label, work) {
    const pressed = async () => {
      if (button.ariaDisabled === "true") return;
      button.ariaDisabled = "true";
      await attempt(work());
      button.ariaDisabled = null;
    };
    const button = key(t(label), pressed);
    return button;
  }

  const keepKey = h("button", { class: "key" }, t("save.keep"));
  body.append(
    subject,
    section(t("save.file"), row(field(t("save.format"), format), task("save.download", downloadFile))),
    section(t("save.browser"), form("row", keep, field(t("save.name"), name), keepKey)),
    section(
      t("save.links"),
      row(
        task("save.linkPattern", async () => shareLink(patternPath(jar.name, await rle("save.linkTooLong")))),
        task("save.linkPlace", () => shareLink(placePath(false))),
        task("save.linkMoment", () => shareLink(placePath(true))),
      ),
    ),
    section(
      t("save.picture"),
      row(
        field(t("save.generations"), generations),
        task("save.gif", () => exportPicture("gif")),
        task("save.png", () => exportPicture("png")),
      ),
      hint(t("save.gifHint")),
    ),
  );

  const describeSubject = () =>
    setText(subject, editor.selection ? t("save.ofSelection", editor.selection) : t("save.ofJar"));
  editor.on("change", describeSubject, closed);
  describeSubject();
}
