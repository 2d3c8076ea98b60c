/** The controls that change the jar for everyone: Start and Stop, Step, Clear, Regenerate and the dials. */

import { byId, iconAddress, setText } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { t } from "../lang/index.js";
import { FAVOURITES } from "../patterns/favourites.js";
import { ask } from "./ask.js";
import { Dial } from "./dial.js";
import { attempt } from "./notices.js";

/** @import { App } from "../app.js" */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 250, 500, 1000];
const RATIOS = Array.from({ length: 19 }, (_, step) => (step + 1) / 20);
const SIZES = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 2048, 4096, 8192];

/** The command that each control leads to, by the control's id. */
const COMMANDS = {
  step: "step",
  clear: "clear",
  speed: "configure",
  regenerate: "reseed",
  "seed-size": "reseed",
  ratio: "reseed",
  "tool-spark": "stamp",
  ...Object.fromEntries(FAVOURITES.map((name) => [`tool-${name}`, "stamp"])),
  "pick-sign": "sign",
  "tool-pen": "set",
  "tool-eraser": "set",
};

/**
 * Marks a control that would be refused. It stays focusable and pressable, so that pressing it can say why.
 * @param {HTMLElement} control
 * @param {string | null} why
 */
export function markForbidden(control, why) {
  control.setAttribute("aria-disabled", String(why !== null));
  control.title = why ?? control.getAttribute("aria-label") ?? "";
}

/** @param {App} app */
export function mountControls({ jar, scene }) {
  const fillJar = byId("fill-jar", HTMLInputElement);
  const speed = new Dial("speed", SPEEDS, async (rate) => {
    if (!(await attempt(jar.command({ type: "configure", rate }))) && jar.status) speed.value = jar.status.rate;
  });
  const ratio = new Dial("ratio", RATIOS, () => {});
  const size = new Dial("seed-size", SIZES, () => {
    fillJar.checked = size.value >= Number(size.input.max);
  });
  fillJar.onchange = () => {
    const side = Number(size.input.max);
    size.value = fillJar.checked ? side : Math.ceil(side / 2);
  };

  /** @param {{type: string} & Record<string, unknown>} command */
  async function press(command) {
    const ack = await attempt(jar.command(command));
    // Whoever changes the jar wants to see the change.
    if (ack) scene.goLive();
    return ack;
  }

  /**
   * Asks before wiping the cells of others who are here.
   * @param {string} command
   * @param {string} label of its key
   */
  async function mayWipe(command, label) {
    const { presence, you, tally } = jar;
    const hitsOthers = presence.visitors.some(({ id, colour }) => id !== you.id && colour > 0 && tally[colour] > 0);
    if (!hitsOthers || jar.forbids(command)) return true;
    return (await ask(t("control.wipeQuestion"), { wipe: label })) === "wipe";
  }

  const runOrStop = () => (jar.status?.running ? "stop" : "start");
  byId("run").onclick = () => press({ type: runOrStop() });
  byId("step").onclick = () => press({ type: "step" });
  byId("clear").onclick = async () => {
    if (await mayWipe("clear", t("control.clear"))) await press({ type: "clear" });
  };
  byId("regenerate").onclick = async () => {
    if (!size.input.reportValidity() || !ratio.input.reportValidity()) return;
    if (!(await mayWipe("reseed", t("control.regenerate")))) return;
    // Nobody chose to stop a jar that came to rest, so new life sets it going again.
    const rested = jar.status?.rested;
    const seeded = await press({ type: "reseed", ratio: ratio.value, size: fillJar.checked ? undefined : size.value });
    if (seeded) showSeeding(false);
    if (seeded && rested) await press({ type: "start" });
  };

  const seedingKey = byId("show-seeding");
  /** @param {boolean} shown on a phone, where the seed controls take turns with the favourites */
  function showSeeding(shown) {
    if (!shown && document.activeElement === byId("regenerate")) seedingKey.focus();
    seedingKey.ariaExpanded = String(shown);
  }
  seedingKey.onclick = () => showSeeding(seedingKey.ariaExpanded !== "true");

  function render() {
    const run = runOrStop();
    setText(byId("run-label"), t(`control.${run}`));
    byId("run").dataset.does = run;
    byId("run-icon", SVGUseElement).setAttribute("href", iconAddress(run));
    for (const [id, command] of Object.entries({ ...COMMANDS, run })) markForbidden(byId(id), jar.forbids(command));
  }

  let rate = 0;
  jar.on("status", () => {
    if (!jar.status) return;
    // Another change of status must not wipe out a speed that is being typed.
    if (jar.status.rate !== rate) speed.value = jar.status.rate;
    rate = jar.status.rate;
    const side = Math.max(jar.status.width, jar.status.height);
    size.detents = [...SIZES.filter((detent) => detent < side), side];
    if (fillJar.checked || size.value > side) size.value = side;
  });
  jar.on(["status", "link", "you"], render);
  preferences.on("change", render);
  render();
}
