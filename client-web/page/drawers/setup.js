/** The drawer for the jar's size, and for starting it from a JSON matrix. */

import { field, h, hint, section, setText } from "../base/dom.js";
import { intersect, whole, widen } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { ask } from "../machine/ask.js";
import { markForbidden } from "../machine/controls.js";
import { readMatrix } from "../patterns/matrix.js";
import { askToGrow, LONGEST_SIDE, load } from "../tools/intake.js";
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
  const { jar, camera } = app;
  const sideInput = () => h("input", { type: "number", required: true, min: 1, max: LONGEST_SIDE });
  const width = sideInput();
  const height = sideInput();
  const matrix = h("textarea", { rows: 7, spellcheck: "false", autocapitalize: "off", required: true });
  matrix.value = draft;
  const resizeKey = h("button", { class: "key" }, t("setup.resize"));
  const initializeKey = h("button", { class: "key primary" }, t("setup.initialize"));
  const forbidden = hint();
  matrix.oninput = () => {
    draft = matrix.value;
  };

  const typedSize = () => ({ width: width.valueAsNumber, height: height.valueAsNumber });
  const differs = () => typedSize().width !== jar.status?.width || typedSize().height !== jar.status?.height;

  async function resize() {
    const size = typedSize();
    const shrinks = jar.status && (size.width < jar.status.width || size.height < jar.status.height);
    const cutsOthers = shrinks && jar.presence.count > 1 && jar.replica.population > 0 && !jar.forbids("configure");
    if (cutsOthers && !(await ask(t("setup.shrinkQuestion"), { shrink: t("setup.resize") }))) return;
    await jar.command({ type: "configure", ...size });
    camera.fit();
  }

  /** A size that was typed and not yet applied counts too. */
  async function initialize() {
    if (!width.reportValidity() || !height.reportValidity()) return;
    const needs = readMatrix(matrix.value);
    const size = {
      width: Math.max(needs.width, typedSize().width),
      height: Math.max(needs.height, typedSize().height),
    };
    const grows = size.width > typedSize().width || size.height > typedSize().height;
    if (grows && !(await askToGrow(app, needs))) return;
    if (grows || differs()) await jar.command({ type: "configure", ...size });
    await jar.command({ type: "stop" });
    await load(app, JSON.stringify(needs.rows));
    camera.show(intersect(widen(whole(needs), MARGIN), whole(size)));
  }

  body.append(
    forbidden,
    section(
      t("setup.size"),
      form("row", resize, field(t("setup.width"), width), field(t("setup.height"), height), resizeKey),
      hint(t("setup.sizeHint")),
    ),
    section(
      t("setup.start"),
      form("column", initialize, field(t("setup.matrix"), matrix), initializeKey),
      hint(t("setup.matrixHint")),
    ),
  );

  let shown = "";
  function render() {
    markForbidden(resizeKey, jar.forbids("configure"));
    markForbidden(initializeKey, jar.forbids("load"));
    setText(forbidden, jar.forbids("configure") ?? "");
    // Only a new size may overwrite what is being typed.
    const size = `${jar.status?.width ?? ""} ${jar.status?.height ?? ""}`;
    if (size !== shown) [width.value, height.value] = size.split(" ");
    shown = size;
  }
  jar.on(["status", "link", "you"], render, closed);
  render();
}
