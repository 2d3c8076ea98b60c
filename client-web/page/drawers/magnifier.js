/** The magnifier: the cell pointed at, among its neighbours, with why it will live or die. */

import { h, hint, key, setText, useStyle } from "../base/dom.js";
import { CALM_INTERVAL_MS } from "../base/flash.js";
import { contains, copiesOf, counted, covers, intersect, whole, widen } from "../base/geometry.js";
import { wantsCalm } from "../base/screen.js";
import { formatEither, t } from "../lang/index.js";
import { runnableRule } from "../link/stepping.js";
import { fateOf, wrapped } from "../patterns/fate.js";
import { crop } from "../patterns/pattern.js";
import { decodeSnapshot } from "../wire/frames.js";
import { ALL_EIGHT } from "../wire/rule.js";

/** @import { Rect } from "../base/geometry.js" */
/** @import { Picture } from "../glass/scene.js" */
/** @import { Fate } from "../patterns/fate.js" */

/** Cells shown on each side of the middle one. */
const REACH = 3;
const SIDE = 2 * REACH + 1;
const CALM_REFRESH_MS = 600;
const MOST_FETCHED = 8;

useStyle("drawers/magnifier.css");

/** @type {import("./index.js").Mount} */
export function mount(body, { jar, scene, editor, camera }, closed) {
  let focus = camera.middle;
  let timer = 0;
  let shownAt = -Infinity;

  const squares = Array.from({ length: SIDE * SIDE }, (_, index) => {
    const dx = (index % SIDE) - REACH;
    const dy = Math.floor(index / SIDE) - REACH;
    const ring = Math.min(2, Math.max(Math.abs(dx), Math.abs(dy)));
    // A finger cannot pick out one cell of the glass, but here it can. The arrow keys do the same.
    const onclick = () =>
      scene.picture && editor.aimAt(wrapped(scene.picture.shape, { x: focus.x + dx, y: focus.y + dy }));
    return { dx, dy, element: h("i", { "data-ring": ring, onclick }) };
  });
  const lens = h(
    "div",
    { class: "lens", "aria-hidden": "true" },
    h("div", {}, ...squares.map(({ element }) => element)),
  );
  const place = h("small");
  const verdict = h("strong");
  const why = h("span");
  const reading = h("p", { class: "card reading" }, place, verdict, why);
  const hold = key("", () => (scene.held ? scene.goLive() : scene.hold()));
  const legend = ["born", "dies"].map((fate) => h("li", { class: fate }, t(`magnifier.legend.${fate}`)));
  body.append(
    hint(t("magnifier.hint")),
    h("div", { class: "magnified" }, lens, reading),
    h("ul", { class: "hint lens-legend" }, ...legend, h("li", {}, t("magnifier.legend.count"))),
    hold,
  );

  /** Parts of one moment that were fetched for the lens. @type {Picture[]} */
  let fetched = [];
  let isFetching = false;
  let isStale = false;

  /**
   * @param {Picture} picture
   * @param {Rect[]} parts of its moment
   */
  async function fetchParts({ seq, generation }, parts) {
    fetched = fetched.filter((part) => part.seq === seq && part.generation === generation).slice(-MOST_FETCHED);
    for (const part of parts.filter((wanted) => !fetched.some(({ view }) => covers(view, wanted)))) {
      const view = [part.x, part.y, part.width, part.height].join();
      const response = await jar.request("/moment", { query: { seq, generation, view }, signal: closed });
      fetched.push(decodeSnapshot(await response.arrayBuffer()));
    }
  }

  /** Of a large jar the page follows only a part, and at a seam some neighbours lie on the far side. */
  async function render() {
    timer = 0;
    isStale = isFetching;
    const { picture } = scene;
    if (!picture || isFetching) return;
    focus = { x: Math.min(focus.x, picture.shape.width - 1), y: Math.min(focus.y, picture.shape.height - 1) };
    const cell = focus;
    const needed = widen({ ...cell, width: 1, height: 1 }, REACH + 1);
    const parts = copiesOf(needed, picture.shape).map((copy) => intersect(copy, whole(picture.shape)));
    const missing = parts.filter((part) => !covers(picture.view, part));
    if (missing.length === 0 || !contains(picture.view, cell)) return show(picture, cell, []);

    // The living picture runs on meanwhile.
    const copies = parts
      .map((part) => intersect(part, picture.view))
      .map((view) => ({ ...picture, view, grid: crop(picture, view) }));
    isFetching = true;
    // Where they cannot be had, the reading says so.
    await fetchParts(picture, missing).catch(() => {});
    isFetching = false;
    show(copies[0], cell, [...copies, ...fetched]);
    if (isStale) renderSoon();
  }

  /**
   * @param {Picture} picture
   * @param {{x: number, y: number}} cell
   * @param {Picture[]} beyond
   */
  function show(picture, cell, beyond) {
    shownAt = performance.now();
    const { held } = scene;
    const neighbours = runnableRule(picture.shape)?.neighbours ?? ALL_EIGHT;
    for (const { dx, dy, element } of squares) {
      const fate = fateOf(picture, { x: cell.x + dx, y: cell.y + dy }, beyond);
      element.dataset.fate = fate ? lookOf(fate) : "";
      const isSeen = Math.max(Math.abs(dx), Math.abs(dy)) < 2 && (neighbours >> (4 - 3 * dy - dx)) & 1;
      if (dx !== 0 || dy !== 0) element.dataset.ring = isSeen ? "1" : "2";
      setText(element, fate && (fate.alive || fate.neighbours > 0) ? String(fate.neighbours) : "");
    }
    const fate = fateOf(picture, cell, beyond);
    // A running jar would talk without a pause.
    reading.ariaLive = jar.status?.running && !held ? "off" : "polite";
    const { x, y } = counted(cell, picture.shape);
    setText(place, t("magnifier.place", { x: String(x), y: String(y), generation: picture.generation }));
    setText(verdict, fate ? t(`magnifier.${fate.reason}`) : "");
    const whyNone = runnableRule(picture.shape) ? "magnifier.unknown" : "rule.cannotRun";
    setText(why, fate ? explainFate(fate, picture.shape.rule) : t(whyNone));
    setText(hold, t(held ? "time.live" : "magnifier.hold"));
  }

  /** The lens is a large area, so it keeps to the flash limit. */
  function renderSoon() {
    const spacing = wantsCalm() ? CALM_REFRESH_MS : CALM_INTERVAL_MS;
    timer ||= setTimeout(render, shownAt + spacing - performance.now());
  }

  function follow() {
    if (editor.aim && contains(whole(camera.jar), editor.aim)) focus = editor.aim;
    renderSoon();
  }

  // A finger cannot hover, so while the magnifier is out a tap only points.
  const { chosen } = editor;
  if (matchMedia("(pointer: coarse)").matches) {
    editor.choose("hand");
    closed.addEventListener("abort", () => editor.tool === "hand" && editor.choose(chosen));
  }
  editor.on("aim", follow, closed);
  scene.on("picture", renderSoon, closed);
  closed.addEventListener("abort", () => clearTimeout(timer));
  render();
  follow();
}

/** @param {Fate} fate */
function lookOf({ alive, next, fading }) {
  return fading > 0 ? "dying" : `${alive ? "alive" : "empty"} ${next === alive ? "stays" : "flips"}`;
}

/**
 * @param {Fate} fate
 * @param {string} rule
 */
function explainFate({ alive, next, neighbours, needs, fading }, rule) {
  if (fading > 0) return t("magnifier.fading", { count: fading });
  const now = t(`magnifier.now.${alive ? "alive" : "empty"}`, { count: neighbours });
  const law = `magnifier.${alive ? "survival" : "birth"}`;
  if (!needs) return `${now} ${t(`${law}.${next ? "fits" : "misfits"}`)}`;
  return `${now} ${t(needs.length > 0 ? law : `${law}.never`, { rule, counts: formatEither(needs.map(String)) })}`;
}
