/** The keys of the bar on the glass, for a ghost and for a selection. */

import { h, key, useStyle } from "../../base/dom.js";
import { objectName, t } from "../../lang/index.js";
import { attempt, notify } from "../../machine/notices.js";
import { describe, identify } from "../../patterns/identify.js";
import { replaceWithGhost } from "./intake.js";
import { copySelection } from "./selection.js";

/** @import { App } from "../../app.js" */
/** @import { Ghost } from "./ghost.js" */

useStyle("tools/workbench/bar.css");

/** @type {(label: string, icon: string, action: () => unknown) => HTMLElement} */
const small = (label, icon, action) => key(t(label), () => attempt((async () => action())()), { icon, iconOnly: true });

/** @param {App} app */
function turnKeys({ editor }) {
  /** @param {import("../../patterns/pattern.js").Turn} way */
  const turn = (way) => () => {
    editor.turn(way);
    editor.settle();
  };
  return [
    small("turn.right", "rotate", turn("right")),
    small("turn.flipX", "flip-x", turn("flipX")),
    small("turn.flipY", "flip-y", turn("flipY")),
  ];
}

/**
 * @param {App} app
 * @param {Ghost} ghost
 */
export function ghostKeys(app, ghost) {
  const { name, phase, mode, tooLarge } = ghost;
  /** @type {(command: string, control: HTMLElement) => HTMLElement} */
  const dimmedWithout = (command, control) =>
    Object.assign(control, { ariaDisabled: app.jar.forbids(command) && "true" });
  const title = h("bdi", { class: "bar-title" }, name ?? t("ghost.unnamed"), phase > 0 && ` +${phase}`);
  const replace = key(t("ghost.replace"), () => attempt(replaceWithGhost(app, ghost)), { primary: tooLarge });
  if (tooLarge) return [title, ...turnKeys(app), dimmedWithout("load", replace)];
  const modeKey = key(t(`ghost.mode.${mode}`), () => {
    ghost.nextMode();
    notify(t(`ghost.mode.${ghost.mode}.hint`), { topic: "mode" });
  });
  for (const control of [modeKey, replace]) control.classList.add("worded");
  return [
    title,
    ...turnKeys(app),
    small("ghost.advance", "step", () => ghost.advance()),
    Object.assign(modeKey, { title: t(`ghost.mode.${mode}.hint`) }),
    dimmedWithout("load", replace),
    dimmedWithout(
      "stamp",
      key(t("ghost.drop"), () => ghost.drop(), { primary: true }),
    ),
  ];
}

/** @param {App} app */
export function selectionKeys(app) {
  const { editor, jar, scene } = app;

  async function name() {
    const grid = editor.selected();
    if (!scene.picture) return;
    const identity = await identify(grid, scene.picture.shape.rule, jar.key);
    notify([objectName(identity.name), describe(identity)].filter(Boolean).join(": "), { lasting: true });
  }

  return [
    small("selection.copy", "copy", () => copySelection(app, false)),
    small("selection.cut", "cut", () => copySelection(app, true)),
    ...turnKeys(app),
    small("selection.identify", "magnifier", name),
    small("selection.save", "save", () => app.drawers.open("save")),
  ];
}
