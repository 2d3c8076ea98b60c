/** Patterns that come and go by the system's hand: the clipboard, and files dragged onto the page. */

import { byId } from "../base/dom.js";
import { t } from "../lang/index.js";
import { attempt, notify } from "../machine/notices.js";
import { trimmed } from "../patterns/pattern.js";
import { writeRle } from "../patterns/rle.js";
import { isTyping } from "./keys.js";

/** @import { App } from "../app.js" */

/** @param {App} app */
export function mountClipboard(app) {
  const { editor, scene } = app;
  document.addEventListener("paste", (event) => {
    const content = event.clipboardData?.files[0] ?? event.clipboardData?.getData("text/plain");
    if (content && !isTyping(event)) editor.take(content, editor.aim);
  });

  /** The clipboard can only be written before the event ends. @param {ClipboardEvent} event */
  async function copy(event) {
    if (!editor.selection || isTyping(event) || getSelection()?.toString()) return;
    event.preventDefault();
    const grid = editor.selected();
    event.clipboardData?.setData("text/plain", writeRle(trimmed(grid)?.grid ?? grid, scene.picture?.shape.rule));
    notify(t("selection.copied"));
    if (event.type === "cut") editor.erase();
  }
  document.addEventListener("copy", (event) => attempt(copy(event)));
  document.addEventListener("cut", (event) => attempt(copy(event)));
}

/** @param {App} app */
export function mountFileDrop({ editor, camera, glass }) {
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
    editor.take(file, event.target === glass.canvas ? camera.cellAt(glass.pixelOf(event)) : null);
  });
}
