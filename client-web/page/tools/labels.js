/** Names the object that the pointer rests on. */

import { byId, fill, h } from "../base/dom.js";
import { boundsOf, clamp } from "../base/geometry.js";
import { loadNames, objectName } from "../lang/index.js";
import { clusterAt, isClearOfEdges } from "../patterns/cluster.js";
import { wrapped } from "../patterns/fate.js";
import { describe, identify } from "../patterns/identify.js";
import { gridOf } from "../patterns/pattern.js";
import { writeRle } from "../patterns/rle.js";

/** @import { App } from "../app.js" */
/** @import { Point, Rect } from "../base/geometry.js" */
/** @import { CellInState } from "../patterns/pattern.js" */
/** @import { Identity } from "../patterns/identify.js" */

const DWELL_MS = 350;
const RECHECK_MS = 1500;
/** Most objects hang together closely, but some phases of a pentadecathlon or a gun fall into distant parts. */
const REACHES = [2, 6];
const MOST_REMEMBERED = 500;
/** A pointer resting on a boiling region stops asking after this many new shapes. */
const QUESTIONS_PER_REST = 6;

/** @param {App} app */
export function mountLabels({ jar, scene, camera, coverage, editor }) {
  const label = byId("label");
  /** @type {Map<string, Identity>} */
  const known = new Map();
  let timer = 0;
  let rest = { questions: 0 };

  /**
   * @param {Point} cell
   * @returns {Promise<{identity: Identity, box: Rect} | null>}
   */
  async function objectAt(cell) {
    const { picture } = scene;
    if (!picture) return null;
    const { view, shape: jarShape } = picture;
    // A jar so small that a cluster would meet itself round the seams is taken as it lies.
    const isTiny = Math.min(jarShape.width, jarShape.height) <= 2 * Math.max(...REACHES);
    const stateAt = (/** @type {Point} */ place) => {
      const inJar = isTiny ? place : wrapped(jarShape, place);
      return inJar ? picture.grid.state(inJar.x - view.x, inJar.y - view.y) : 0;
    };
    /** @type {(reach: number) => CellInState[]} */
    const gather = (reach) =>
      clusterAt((place) => stateAt(place) > 0, cell, reach).map(([x, y]) => [x, y, stateAt({ x, y })]);
    // Both are gathered before any waiting, while the cells stand still.
    const clusters = REACHES.map(gather);
    for (const cells of clusters) {
      const box = boundsOf(cells);
      if (!box || cells.length < 3) continue;
      const grid = gridOf(cells);
      const shape = writeRle(grid, picture.shape.rule);
      if (!known.has(shape) && rest.questions++ < QUESTIONS_PER_REST) {
        if (known.size >= MOST_REMEMBERED) known.clear();
        known.set(shape, await identify(grid, picture.shape.rule, jar.key));
      }
      const identity = known.get(shape);
      const isKnown = identity && (identity.period || identity.name);
      if (isKnown && isClearOfEdges(cells, picture.shape, identity.period ?? 1)) return { identity, box };
    }
    return null;
  }

  async function look() {
    const { aim } = editor;
    if (!aim || editor.inHand || editor.sign || editor.pressed || coverage.far || camera.cellSize < 2) return;
    const began = rest;
    // A label is a courtesy: where the server is busy, there is none.
    const object = await objectAt(aim).catch(() => null);
    if (object?.identity.name) await loadNames();
    if (rest !== began) return;
    timer = setTimeout(look, RECHECK_MS);
    label.hidden = !object;
    if (!object) return;
    const { identity, box } = object;
    fill(label, identity.name && h("b", {}, objectName(identity.name)), h("span", {}, describe(identity)));
    const [left, top, width, height] = camera.pixelsOf(box).map((pixels) => pixels / camera.ratio);
    const room = camera.width / camera.ratio - label.offsetWidth - 4;
    const above = top - label.offsetHeight - 10;
    label.style.left = `${clamp(left + (width - label.offsetWidth) / 2, 4, room)}px`;
    label.style.top = `${above >= 4 ? above : Math.min(top + height + 10, camera.height / camera.ratio - label.offsetHeight - 4)}px`;
  }

  function restart() {
    label.hidden = true;
    rest = { questions: 0 };
    clearTimeout(timer);
    timer = setTimeout(look, DWELL_MS);
  }
  editor.on(["aim", "change"], restart);
  camera.on("move", restart);
  restart();
}
