/** Starts the page. */

import { App } from "./app.js";
import { linkedJar } from "./base/address.js";
import { preferences } from "./base/preferences.js";
import { headStart } from "./early.js";
import { mountOwnCursor } from "./glass/own-cursor.js";
import { mountPalette } from "./glass/palette.js";
import { mountPresence } from "./glass/presence.js";
import { followLink, takeLinkedKey } from "./links.js";
import { mountAllowanceMeter } from "./machine/allowance-meter.js";
import { mountControls } from "./machine/controls.js";
import { mountCreature } from "./machine/creature.js";
import { mountPaperLog } from "./machine/paper-log.js";
import { mountReadouts } from "./machine/readouts.js";
import { mountSigns } from "./machine/signs.js";
import { mountStatusLine } from "./machine/status-line.js";
import { mountColourKey, mountTally } from "./machine/tally.js";
import { mountValidity } from "./machine/validity.js";
import { mountClipboard, mountFileDrop } from "./tools/clipboard.js";
import { mountGestures } from "./tools/gestures.js";
import { mountKeys } from "./tools/keys.js";
import { mountMarks } from "./tools/marks.js";
import { mountToolbar } from "./tools/toolbar.js";

await preferences.apply();

/** Exported for the browser's console and for tests: `const { app } = await import(document.scripts[1].src)`. */
export const app = new App(linkedJar(), takeLinkedKey());

const machine = [
  mountReadouts,
  mountStatusLine,
  mountControls,
  mountCreature,
  mountPaperLog,
  mountTally,
  mountColourKey,
  mountAllowanceMeter,
  mountValidity,
];
const glass = [mountPalette, mountPresence, mountOwnCursor, mountSigns];
const tools = [mountGestures, mountKeys, mountMarks, mountToolbar, mountClipboard, mountFileDrop];
for (const mount of [...machine, ...glass, ...tools, followLink]) mount(app);
app.jar.connect(headStart);

/**
 * Loads a part of the page when it is first needed, and never while offline: a browser may not retry a failed module.
 * @param {(need: () => void, signal: AbortSignal) => void} listen
 * @param {() => Promise<unknown>} load
 */
function whenNeeded(listen, load) {
  const unneeded = new AbortController();
  listen(() => {
    if (app.jar.link !== "live") return;
    unneeded.abort();
    load().catch(() => {});
  }, unneeded.signal);
}

whenNeeded(
  (need, signal) => app.editor.on("aim", need, signal),
  async () => (await import("./tools/labels.js")).mountLabels(app),
);
whenNeeded(
  (need, signal) => app.camera.on("move", () => app.camera.framing === "free" && need(), signal),
  async () => (await import("./glass/minimap.js")).mountMinimap(app),
);
