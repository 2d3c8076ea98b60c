/** Signs: a visitor points at a place with one of a few fixed words, and everyone can go there in one tap. */

import { knownColour } from "../base/colour.js";
import { byId, h, icon, setText, swatch } from "../base/dom.js";
import { clamp, counted } from "../base/geometry.js";
import { t } from "../lang/index.js";
import { attempt } from "./notices.js";

/** @import { App } from "../app.js" */
/** @import { Sign } from "../link/messages.js" */

export const SIGNS = ["look", "nice", "help", "careful"];

const LIFE_MS = 9000;
const MOST_SHOWN = 6;
/** In CSS pixels: a cell's size after going to a place, and the room that a sign's arrow takes. */
export const CLOSE_UP = 7;
const ARROW_ROOM = 20;

export function goToNewestSign() {
  const newest = byId("signs").lastElementChild;
  if (newest instanceof HTMLElement) newest.click();
}

/** @param {App} app */
export function mountSigns({ jar, scene, camera, editor, glass }) {
  const layer = byId("signs");
  /** Each visitor's newest sign, oldest first. @type {Map<number, {sign: Sign, element: HTMLElement}>} */
  const shown = new Map();

  /**
   * A sign stands over its cell. Where that is off the glass it waits at the rim, and its arrow shows the way.
   * @param {{sign: Sign, element: HTMLElement}} placed
   */
  function place({ sign, element }) {
    const cell = camera.placeOf(sign);
    const width = camera.width / camera.ratio;
    const height = camera.height / camera.ratio;
    const halfWidth = element.offsetWidth / 2;
    const halfHeight = element.offsetHeight / 2;
    const isOff = cell.x < 0 || cell.y < 0 || cell.x > width || cell.y > height;
    const inset = isOff ? ARROW_ROOM : 2;
    const lift = isOff ? 0 : halfHeight + ARROW_ROOM + 8;
    const wantedY = cell.y - lift < halfHeight ? cell.y + lift : cell.y - lift;
    const x = clamp(cell.x, halfWidth + inset, width - halfWidth - inset);
    const y = clamp(wantedY, halfHeight + inset, height - halfHeight - inset);
    element.classList.toggle("off-glass", isOff);
    element.style.translate = `${x - halfWidth}px ${y - halfHeight}px`;
    element.style.setProperty("--to-x", `${cell.x - x}px`);
    element.style.setProperty("--to-y", `${cell.y - y}px`);
    element.style.setProperty("--arrow-x", `${clamp(cell.x - x, -halfWidth - 8, halfWidth + 8)}px`);
    element.style.setProperty("--arrow-y", `${clamp(cell.y - y, -halfHeight - 8, halfHeight + 8)}px`);
    element.style.setProperty("--towards", `${Math.atan2(cell.y - y, cell.x - x)}rad`);
  }

  /** @param {number} id the visitor's */
  function remove(id) {
    const element = shown.get(id)?.element;
    if (element === document.activeElement) glass.canvas.focus();
    element?.remove();
    shown.delete(id);
  }

  /** @param {Sign} sign */
  function goTo(sign) {
    scene.goLive();
    camera.reveal(sign, CLOSE_UP);
    editor.aimAt({ x: sign.x, y: sign.y }, editor.aimedByKeys);
  }

  /** @param {Sign} sign */
  function show(sign) {
    // A sign from a newer server still points at something.
    const kind = SIGNS.includes(sign.sign) ? sign.sign : SIGNS[0];
    const word = t(`sign.${kind}`);
    const element = h(
      "button",
      {
        type: "button",
        class: "sign",
        "data-colour": knownColour(sign.colour),
        title: t("sign.goThere"),
        onclick: () => goTo(sign),
      },
      icon(`sign-${kind}`),
      h("span", {}, h("b", {}, word), h("small", {}, swatch(sign.colour), h("bdi", {}, sign.name))),
    );
    remove(sign.id);
    if (shown.size >= MOST_SHOWN) remove([...shown.keys()][0]);
    shown.set(sign.id, { sign, element: layer.appendChild(element) });
    place({ sign, element });
    setTimeout(() => element.isConnected && remove(sign.id), LIFE_MS);
    setText(byId("sign-report"), t("sign.report", { name: sign.name, sign: word, ...counted(sign, camera.jar) }));
  }

  jar.on("hands", ({ signs = [] }) => signs.forEach(show));
  camera.on("move", () => shown.forEach(place));
  editor.on("sign", (sign) => attempt(jar.send({ type: "sign", ...sign })));
}
