/** The tool keys on the machine, and the bar that appears on the glass for a ghost, a selection or a sign. */

import { byId, fill, h, key } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { t } from "../lang/index.js";
import { attempt, notify, refuse } from "../machine/notices.js";
import { SIGNS } from "../machine/signs.js";
import { FAVOURITES } from "../patterns/favourites.js";
import { describe, identify } from "../patterns/identify.js";
import { writeRle } from "../patterns/rle.js";
import { copySelection } from "./clipboard.js";
import { load } from "./intake.js";

/** @import { App } from "../app.js" */

const TOOLS = /** @type {const} */ (["spark", ...FAVOURITES, "pen", "eraser", "select", "hand"]);

/** @param {App} app */
export function mountToolbar(app) {
  const { editor, edits, camera, scene, jar, glass } = app;
  const bar = byId("hand-bar");
  let showing = "";

  for (const tool of TOOLS) byId(`tool-${tool}`).onclick = () => editor.choose(tool);
  byId("pick-sign").onclick = () => {
    const why = jar.forbids("sign");
    if (why) refuse(why);
    else if (editor.sign) editor.dismiss();
    else editor.pickUpSign(SIGNS[0]);
  };
  byId("undo").onclick = () => attempt(edits.undo());
  byId("zoom-in").onclick = () => camera.zoomBy(2);
  byId("zoom-out").onclick = () => camera.zoomBy(0.5);
  byId("fit").onclick = () => (camera.framing === "whole" ? camera.fill() : camera.fit());
  edits.on("change", () => byId("undo").setAttribute("aria-disabled", String(!edits.canUndo)));

  /** @type {(label: string, icon: string, action: () => unknown) => HTMLElement} */
  const small = (label, icon, action) => key(t(label), action, { icon, iconOnly: true });
  const turns = () => [
    small("turn.right", "rotate", () => editor.turn("right")),
    small("turn.flipX", "flip-x", () => editor.turn("flipX")),
    small("turn.flipY", "flip-y", () => editor.turn("flipY")),
  ];

  async function nameSelection() {
    const grid = editor.selected();
    if (!grid || !scene.picture) return;
    const identity = await identify(grid, scene.picture.shape.rule, jar.key);
    notify([identity.name, describe(identity)].filter(Boolean).join(": "), { lasting: true });
  }

  /** @type {(command: string, control: HTMLElement) => HTMLElement} */
  const dimmedWithout = (command, control) => Object.assign(control, { ariaDisabled: jar.forbids(command) && "true" });
  const replace = () => editor.ghost && attempt(load(app, writeRle(editor.ghost.grid)));
  const ghostKeys = () => [
    h("bdi", { class: "bar-title" }, editor.ghost?.name ?? t("ghost.unnamed")),
    ...turns(),
    ...(editor.ghost?.tooLarge
      ? [dimmedWithout("load", key(t("ghost.replace"), replace, { primary: true }))]
      : [
          dimmedWithout(
            "stamp",
            key(t("ghost.drop"), () => editor.drop(), { primary: true }),
          ),
          dimmedWithout("load", small("ghost.replace", "jar", replace)),
        ]),
  ];
  const selectionKeys = () => [
    small("selection.copy", "copy", () => copySelection(app, false)),
    small("selection.cut", "cut", () => copySelection(app, true)),
    ...turns(),
    small("selection.identify", "magnifier", () => attempt(nameSelection())),
    small("selection.save", "save", () => app.drawers.open("save")),
  ];

  const signKeys = () =>
    SIGNS.map((sign) => {
      const pick = () => {
        editor.pickUpSign(sign);
        glass.canvas.focus();
      };
      const ariaPressed = String(sign === editor.sign);
      return Object.assign(key(t(`sign.${sign}`), pick, { icon: `sign-${sign}` }), { ariaPressed });
    });

  function render() {
    byId("pick-sign").setAttribute("aria-pressed", String(editor.sign !== null));
    for (const tool of TOOLS) byId(`tool-${tool}`).setAttribute("aria-pressed", String(editor.tool === tool));
    const { ghost } = editor;
    const forGhost = ghost && String([ghost.name, ghost.tooLarge, jar.forbids("stamp"), jar.forbids("load")]);
    const wanted = forGhost ?? editor.sign ?? (editor.selection && !editor.pressed ? "selection" : "");
    if (wanted === showing) return;
    showing = wanted;
    if (bar.contains(document.activeElement)) glass.canvas.focus();
    bar.hidden = !wanted;
    bar.classList.toggle("signs", editor.sign !== null);
    fill(
      bar,
      ...(editor.ghost ? ghostKeys() : editor.sign ? signKeys() : selectionKeys()),
      small("common.cancel", "close", () => editor.dismiss()),
    );
  }
  editor.on("change", render);
  jar.on(["status", "you", "link"], render);
  preferences.on("change", () => {
    showing = "stale";
    render();
  });
}
