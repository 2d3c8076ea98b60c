/** The controls that change the jar for everyone: Start and Stop, Step, Clear, Regenerate and the dials. */

import { byId, iconAddress, setText } from "../base/dom.js";
import { contains, isPlane, ORIGIN } from "../base/geometry.js";
import { preferences } from "../base/preferences.js";
import { t } from "../lang/index.js";
import { FAVOURITES } from "../patterns/favourites.js";
import { Dial } from "./dial.js";
import { attempt } from "./notices.js";

/** @import { App } from "../app.js" */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 250, 500, 1000];
const RATIOS = Array.from({ length: 19 }, (_, step) => (step + 1) / 20);
const SIZES = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 2048, 4096, 8192];
/** A plane cannot be filled: the side of its usual soup, and of its largest. */
const PLANE_SOUP = { usual: 128, most: 2048 };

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

/**
 * The colours of the others who are here, where they have cells.
 * @param {App["jar"]} jar
 */
export function coloursOfOthers({ presence, you, tally }) {
  return presence.visitors.flatMap(({ id, colour }) =>
    id !== you.id && colour > 0 && tally[colour] > 0 ? colour : [],
  );
}

/** @param {App} app */
export function mountControls({ jar, scene, camera, deeds }) {
  const fillJar = byId("fill-jar", HTMLInputElement);
  let speedsUnderWay = 0;
  /** @type {Dial} */
  const speed = new Dial("speed", SPEEDS, async (rate) => {
    speedsUnderWay++;
    if (rate !== null) await attempt(deeds.configure({ rate }));
    speedsUnderWay--;
    showSpeed();
  });
  /** The field shows the jar's speed again, also in place of one that was refused. */
  function showSpeed() {
    if (!speed.draft.typed && speedsUnderWay === 0) speed.draft.settle();
  }
  speed.input.addEventListener("blur", () => {
    speed.draft.typed = false;
    showSpeed();
  });
  const ratio = new Dial("ratio", RATIOS, () => {});
  const size = new Dial("seed-size", SIZES, () => {
    fillJar.checked = !fillJar.disabled && size.value === Number(size.input.max);
  });
  fillJar.onchange = () => {
    const side = Number(size.input.max);
    size.value = fillJar.checked ? side : Math.ceil(side / 2);
  };

  /** @param {Promise<unknown>} gesture which gives nothing where it changed nothing */
  async function press(gesture) {
    // Whoever changes the jar wants to see the change.
    if (await attempt(gesture)) scene.goLive();
  }

  /**
   * Asks before wiping the cells of others who are here.
   * @param {string} command
   * @param {string} label of its key
   */
  async function mayWipe(command, label) {
    if (coloursOfOthers(jar).length === 0 || jar.forbids(command)) return true;
    const { ask } = await import("./ask.js");
    return (await ask(t("control.wipeQuestion"), { wipe: label })) === "wipe";
  }

  const runOrStop = () => (jar.status?.running ? "stop" : "start");
  const run = () =>
    jar.status?.running ? deeds.give({ type: "stop" }) : deeds.give({ type: "start" }, { kind: "run" });

  async function clear() {
    // Clearing an empty jar would only bury the Undo of the clear before.
    const isClear = jar.replica.population === 0 && jar.replica.generation === 0 && !jar.status?.running;
    if (isClear && !jar.forbids("clear")) return true;
    return (await mayWipe("clear", t("control.clear"))) && deeds.give({ type: "clear" }, { kind: "replace" });
  }

  async function regenerate() {
    if (!size.check() || !ratio.check() || !(await mayWipe("reseed", t("control.regenerate")))) return false;
    // Nobody chose to stop a jar that came to rest, so new life sets it going again.
    const rested = jar.status?.rested;
    const command = { type: "reseed", ratio: ratio.value, size: fillJar.checked ? undefined : size.value };
    await deeds.give(command, { kind: "replace" });
    showSeeding(false);
    if (isPlane(camera.jar) && !contains(camera.visible, { x: ORIGIN, y: ORIGIN })) camera.fill();
    return !rested || deeds.give({ type: "start" });
  }

  byId("run").onclick = () => press(deeds.next(run));
  byId("step").onclick = () => attempt(deeds.step(1));
  // A double click is one gesture.
  byId("clear").onclick = ({ detail }) => detail === 2 || press(deeds.alone(clear));
  byId("regenerate").onclick = ({ detail }) => detail === 2 || press(deeds.alone(regenerate));

  const seedingKey = byId("show-seeding");
  /** @param {boolean} shown on a phone, where the seed controls take turns with the favourites */
  function showSeeding(shown) {
    if (!shown && document.activeElement === byId("regenerate")) seedingKey.focus();
    seedingKey.ariaExpanded = String(shown);
  }
  seedingKey.onclick = () => showSeeding(seedingKey.ariaExpanded !== "true");

  function render() {
    const does = runOrStop();
    setText(byId("run-label"), t(`control.${does}`));
    byId("run").dataset.does = does;
    byId("run-icon", SVGUseElement).setAttribute("href", iconAddress(does));
    for (const [id, command] of Object.entries({ ...COMMANDS, run: does }))
      markForbidden(byId(id), jar.forbids(command));
  }

  jar.on("status", () => {
    if (!jar.status) return;
    speed.draft.follow(jar.status.rate);
    fillJar.disabled = isPlane(jar.status);
    if (fillJar.disabled && fillJar.checked) [fillJar.checked, size.value] = [false, PLANE_SOUP.usual];
    const side = fillJar.disabled ? PLANE_SOUP.most : Math.max(jar.status.width, jar.status.height);
    if (String(side) === size.input.max) return;
    size.detents = [...SIZES.filter((detent) => detent < side), side];
    if (!size.draft.typed && (fillJar.checked || size.value > side)) size.value = side;
  });
  jar.on(["status", "link", "you"], render);
  preferences.on("change", render);
  render();
}
