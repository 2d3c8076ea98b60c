/** Starts the page. */

import { App } from "./app.js";
import { linkedJar } from "./base/address.js";
import { preferences } from "./base/preferences.js";
import { mountMinimap } from "./glass/minimap.js";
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
import { mountClipboard, mountFileDrop } from "./tools/clipboard.js";
import { mountGestures } from "./tools/gestures.js";
import { mountKeys } from "./tools/keys.js";
import { mountMarks } from "./tools/marks.js";
import { mountToolbar } from "./tools/toolbar.js";

await preferences.apply();

/** Exported for the browser's console and for tests: `const { app } = await import("/assets/main.js")`. */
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
];
const glass = [mountPalette, mountMinimap, mountPresence, mountSigns];
const tools = [mountGestures, mountKeys, mountMarks, mountToolbar, mountClipboard, mountFileDrop];
for (const mount of [...machine, ...glass, ...tools, followLink]) mount(app);
app.jar.connect();

// Objects need no names until one is pointed at.
const unpointed = new AbortController();
async function loadLabels() {
  if (app.jar.link !== "live") return;
  unpointed.abort();
  (await import("./tools/labels.js")).mountLabels(app);
}
app.editor.on("aim", () => loadLabels().catch(() => {}), unpointed.signal);
