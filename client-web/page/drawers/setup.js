/** The drawer for the jar's size, and for starting it from a JSON matrix. */

import { field, h, hint, section, setText } from "../base/dom.js";
import { intersect, isPlane, ORIGIN, whole, widen } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { blocked } from "../link/messages.js";
import { ask } from "../machine/ask.js";
import { coloursOfOthers, markForbidden } from "../machine/controls.js";
import { Draft } from "../machine/draft.js";
import { readMatrix } from "../patterns/matrix.js";
import { forbidsEndless, setEdge, USUAL_SIZE } from "../tools/workbench/endless.js";
import { asJar, load } from "../tools/workbench/intake.js";
import { askToGrow, checkSize, LONGEST_SIDE } from "../tools/workbench/room.js";
import { Grid } from "../wire/grid.js";
import { makeEndlessSection, placeSection } from "./endless.js";
import { form } from "./form.js";

/** @import { App } from "../app.js" */

/** Dead cells to show around a matrix. */
const MARGIN = 12;

let draft = "[[0,1,0],\n [0,0,1],\n [1,1,1]]";

/**
 * @param {HTMLElement} body
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function mount(body, app, closed) {
  const { jar, camera, deeds } = app;
  const sideInput = () => h("input", { type: "number", required: true, min: 1, max: LONGEST_SIDE });
  const width = sideInput();
  const height = sideInput();
  const sides = [new Draft(width), new Draft(height)];
  const matrix = h("textarea", { rows: 7, spellcheck: "false", autocapitalize: "off", required: true });
  matrix.value = draft;
  const resizeKey = h("button", { class: "key" }, t("setup.resize"));
  const initializeKey = h("button", { class: "key primary" }, t("setup.initialize"));
  const forbidden = hint();
  const sizeHint = hint();
  const matrixHint = hint();
  const isEndless = () => isPlane(jar.replica.shape);
  matrix.oninput = () => {
    draft = matrix.value;
  };

  const typedSize = () => ({ width: width.valueAsNumber, height: height.valueAsNumber });
  /** @param {{width: number, height: number}} size */
  const shrinksTo = (size) => size.width < jar.replica.shape.width || size.height < jar.replica.shape.height;

  async function resize() {
    const size = typedSize();
    const cutsOthers = shrinksTo(size) && jar.presence.count > 1 && jar.replica.population > 0;
    const asks = cutsOthers && !jar.forbids("configure") && !isEndless();
    if (asks && !(await ask(t("setup.shrinkQuestion"), { shrink: t("setup.resize") }))) return;
    if (!(await (isEndless() ? setEdge(app, "torus", size) : deeds.configure(size)))) return;
    for (const side of sides) side.settle();
    camera.fit();
  }

  /** A size that was typed and not yet applied counts too, and goes in the same command as the cells. A plane stays one. */
  async function initialize() {
    if (!width.reportValidity() || !height.reportValidity()) return;
    const needs = readMatrix(matrix.value);
    const forbidden = jar.forbids("load");
    if (forbidden) throw blocked(forbidden);
    const typed = isEndless() ? jar.replica.shape : typedSize();
    const fits = needs.width <= typed.width && needs.height <= typed.height;
    if (fits && !isEndless()) await checkSize(jar, typed);
    const size = fits ? typed : await askToGrow(jar, needs, { from: typed, margin: false });
    if (!size) return;
    const costs = [
      shrinksTo(size) && t("setup.shrinks", size),
      coloursOfOthers(jar).length > 0 && t("control.wipeQuestion"),
    ].filter(Boolean);
    if (costs.length > 0 && !(await ask(costs.join(" "), { go: t("setup.initializeAnyway") }))) return;
    const grid = new Grid(needs.width, needs.height);
    for (const [y, row] of needs.rows.entries()) for (const [x, alive] of row.entries()) grid.set(x, y, Boolean(alive));
    const { edge, rule } = jar.status ?? jar.replica.shape;
    const corner = isEndless() ? { x: ORIGIN, y: ORIGIN } : { x: 0, y: 0 };
    await load(app, asJar(grid, corner, { ...size, edge, rule }), { stop: true });
    for (const side of sides) side.settle();
    camera.show(intersect(widen({ ...whole(needs), ...corner }, MARGIN), whole(size)));
  }

  body.append(
    placeSection(app, closed),
    forbidden,
    section(
      t("setup.size"),
      form("row", resize, field(t("setup.width"), width), field(t("setup.height"), height), resizeKey),
      sizeHint,
    ),
    makeEndlessSection(app, closed),
    section(t("setup.start"), form("column", initialize, field(t("setup.matrix"), matrix), initializeKey), matrixHint),
  );

  function render() {
    const endless = jar.status !== null && isPlane(jar.status);
    setText(sizeHint, t(endless ? "endless.sizeHint" : "setup.sizeHint"));
    setText(matrixHint, t(endless ? "endless.matrixHint" : "setup.matrixHint"));
    markForbidden(resizeKey, endless ? forbidsEndless(jar) : jar.forbids("configure"));
    markForbidden(initializeKey, jar.forbids("load"));
    setText(forbidden, jar.forbids("configure") ?? "");
    if (!jar.status) return;
    const size = endless ? USUAL_SIZE : jar.status;
    sides[0].follow(size.width);
    sides[1].follow(size.height);
  }
  jar.on(["status", "link", "you"], render, closed);
  render();
}
