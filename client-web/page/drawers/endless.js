/** Setup's parts for endless jars: making one, and going to a place in one. */

import { field, h, hint, key, row, section } from "../base/dom.js";
import { counted, isPlane, ORIGIN } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { markForbidden } from "../machine/controls.js";
import { Draft } from "../machine/draft.js";
import { attempt } from "../machine/notices.js";
import { CLOSE_UP } from "../machine/signs.js";
import { forbidsEndless, setEdge } from "../tools/workbench/endless.js";
import { form } from "./form.js";

/** @import { App } from "../app.js" */

/**
 * For a jar with an edge.
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function makeEndlessSection(app, closed) {
  const { jar } = app;
  const makeKey = key(t("endless.here"), ({ detail }) => detail < 2 && attempt(setEdge(app, "plane")));
  const element = section(t("endless.title"), row(makeKey), hint(t("endless.hint")));
  function render() {
    element.hidden = isPlane(jar.replica.shape);
    markForbidden(makeKey, forbidsEndless(jar));
  }
  jar.on(["frame", "status", "link", "you"], (kind) => kind === "delta" || render(), closed);
  render();
  return element;
}

/**
 * For a plane. Its fields tell where the camera is, until they are typed in.
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function placeSection({ camera, drawers }, closed) {
  const [x, y] = [0, 1].map(() => h("input", { type: "number", required: true, min: -ORIGIN, max: ORIGIN - 1 }));
  const drafts = [new Draft(x), new Draft(y)];

  async function go() {
    camera.reveal({ x: ORIGIN + x.valueAsNumber, y: ORIGIN + y.valueAsNumber }, CLOSE_UP);
    for (const draft of drafts) draft.settle();
    drawers.makeRoom();
  }

  const goKey = h("button", { class: "key" }, t("sign.goThere"));
  const fields = form("row", go, field("X", x), field("Y", y), goKey);
  const element = section(t("endless.place"), fields, hint(t("endless.placeHint")));
  function render() {
    element.hidden = !isPlane(camera.jar);
    const place = counted(camera.middle, camera.jar);
    drafts[0].follow(place.x);
    drafts[1].follow(place.y);
  }
  camera.on("move", render, closed);
  render();
  return element;
}
