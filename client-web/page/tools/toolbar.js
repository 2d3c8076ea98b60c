/** The tool keys on the machine, and the bar that appears on the glass for a ghost, a selection or a sign. */

import { byId, fill, key } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { t } from "../lang/index.js";
import { attempt, refuse } from "../machine/notices.js";
import { SIGNS } from "../machine/signs.js";
import { FAVOURITES } from "../patterns/favourites.js";

/** @import { App } from "../app.js" */

const TOOLS = /** @type {const} */ (["spark", ...FAVOURITES, "pen", "eraser", "select", "hand"]);

/** @param {App} app */
export function mountToolbar(app) {
  const { editor, deeds, camera, jar, glass } = app;
  const bar = byId("hand-bar");
  let showing = "";
  let shownGhost = editor.ghost;

  for (const tool of TOOLS) byId(`tool-${tool}`).onclick = () => editor.choose(tool);
  byId("pick-sign").onclick = () => {
    const why = jar.forbids("sign");
    if (why) refuse(why);
    else if (editor.sign) editor.dismiss();
    else editor.pickUpSign(SIGNS[0]);
  };
  byId("undo").onclick = () => attempt(deeds.undo());
  byId("zoom-in").onclick = () => camera.zoomBy(2);
  byId("zoom-out").onclick = () => camera.zoomBy(0.5);
  byId("fit").onclick = () => (camera.framing === "whole" ? camera.fill() : camera.fit());
  deeds.on("change", () => byId("undo").setAttribute("aria-disabled", String(deeds.done.length === 0)));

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
    const { ghost, sign } = editor;
    const forbidden = [jar.forbids("stamp"), jar.forbids("load")];
    const kind = ghost ? "ghost" : sign ? "sign" : editor.selection && !editor.pressed ? "selection" : "";
    const wanted = kind && String([kind, sign, ghost?.tooLarge, ghost?.name, ghost?.phase, ghost?.mode, forbidden]);
    if (wanted === showing && ghost === shownGhost) return;
    [showing, shownGhost] = [wanted, ghost];
    if (!kind) return show(kind, []);
    if (sign) return show(kind, signKeys());
    editor.use(({ ghostKeys, selectionKeys }) => {
      if (wanted === showing && ghost === shownGhost) show(kind, ghost ? ghostKeys(app, ghost) : selectionKeys(app));
    });
  }

  /**
   * @param {string} kind
   * @param {HTMLElement[]} keys
   */
  function show(kind, keys) {
    const focused = [...bar.children].indexOf(/** @type {Element} */ (document.activeElement));
    // A key that changes its own label keeps the keyboard's focus.
    const keepsFocus = kind === bar.dataset.kind && bar.querySelector(":focus-visible");
    bar.dataset.kind = kind;
    bar.hidden = !kind;
    bar.classList.toggle("signs", kind === "sign");
    fill(
      bar,
      ...keys,
      key(t("common.cancel"), () => editor.dismiss(), { icon: "close", iconOnly: true }),
    );
    const heir = keepsFocus && bar.children[focused];
    if (focused >= 0) (heir instanceof HTMLElement ? heir : glass.canvas).focus();
  }
  editor.on("change", render);
  jar.on(["status", "you", "link"], render);
  preferences.on("change", () => {
    showing = "stale";
    render();
  });
}
