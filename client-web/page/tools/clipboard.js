/** Copying and cutting the selection, and pasting a pattern. */

import { copyText } from "../base/transfer.js";
import { t } from "../lang/index.js";
import { attempt, notify, refuse } from "../machine/notices.js";
import { readRle, writeRle } from "../patterns/rle.js";
import { takeFile } from "./intake.js";
import { isTyping } from "./keys.js";

/** @import { App } from "../app.js" */

/** @param {App} app */
export function mountClipboard(app) {
  document.addEventListener("paste", (event) => {
    const content = event.clipboardData?.files[0] ?? event.clipboardData?.getData("text/plain");
    if (content && !isTyping(event)) attempt(takeFile(app, content));
  });
  for (const type of /** @type {const} */ (["copy", "cut"])) {
    document.addEventListener(type, (event) => {
      const text = app.editor.selection && !isTyping(event) && !getSelection()?.toString() && selectionAsRle(app);
      if (!text) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", text);
      if (type === "cut") app.editor.erase();
      notify(t("selection.copied"));
    });
  }
}

/** @param {App} app */
function selectionAsRle({ editor, scene }) {
  const grid = editor.selected();
  return grid && writeRle(grid, scene.picture?.shape.rule);
}

/**
 * Copies the selection, and hands it over as a ghost too, since a phone has no key for pasting.
 * @param {App} app
 * @param {boolean} cut
 */
export async function copySelection(app, cut) {
  const text = selectionAsRle(app);
  if (!text) return;
  const { editor } = app;
  const { x, y, width, height } = /** @type {import("../base/geometry.js").Rect} */ (editor.selection);
  const grid = readRle(text);
  if (grid.population() === 0) return refuse(t("pattern.empty"));
  if (cut) editor.erase();
  editor.pickUp({ grid }, { x: x + (width >> 1), y: y + (height >> 1) });
  if (await copyText(text)) notify(t("selection.copied"));
}
