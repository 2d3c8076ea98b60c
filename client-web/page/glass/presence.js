/** Other people on the glass: their cursors, and a ripple where they poke. Also tells them where our cursor is. */

import { throttled } from "../base/animation.js";
import { byId, h, icon, setText } from "../base/dom.js";
import { contains, whole } from "../base/geometry.js";
import { visitorColour } from "../link/identity.js";

/** @import { App } from "../app.js" */
/** @import { Point } from "../base/geometry.js" */
/** @import { Hand } from "../link/messages.js" */

const SEND_EVERY_MS = 120;
/** The server forgets a cursor that rests for five seconds, and need not say so. */
const CURSOR_LIFE_MS = 6000;
const POKE_LIFE_MS = 1400;
const MOST_POKES = 24;

/** @param {App} app */
export function mountPresence({ jar, scene, camera, editor }) {
  const layer = byId("presence");
  /** @type {Map<number, HTMLElement>} */
  const cursors = new Map();
  /** @type {Map<HTMLElement, Point>} */
  const places = new Map();
  let expiry = 0;

  /**
   * @param {HTMLElement} element
   * @param {Point} cell
   */
  function place(element, cell) {
    places.set(element, cell);
    const [left, top] = camera.pixelsOf({ x: cell.x + 0.5, y: cell.y + 0.5, width: 0, height: 0 });
    element.style.translate = `${left / camera.ratio}px ${top / camera.ratio}px`;
  }

  /**
   * @param {Hand} hand
   * @param {string} kind
   * @param {Node} mark
   */
  function add(hand, kind, mark) {
    const element = h("div", { class: kind }, mark, h("bdi", { class: "name-tag" }, hand.name));
    element.style.setProperty("--visitor", visitorColour(hand.id));
    place(element, hand);
    return layer.appendChild(element);
  }

  /** @param {HTMLElement} element */
  function remove(element) {
    places.delete(element);
    element.remove();
  }

  /** @param {Hand[]} hands */
  function showCursors(hands) {
    for (const [id, element] of cursors) {
      if (hands.some((hand) => hand.id === id)) continue;
      cursors.delete(id);
      remove(element);
    }
    for (const hand of hands) {
      const element = cursors.get(hand.id) ?? add(hand, "cursor", icon("pointer"));
      cursors.set(hand.id, element);
      setText(/** @type {Element} */ (element.lastElementChild), hand.name);
      place(element, hand);
    }
  }

  jar.on("hands", (hands) => {
    const others = (/** @type {Hand[]} */ all) => (scene.held ? [] : all.filter(({ id }) => id !== jar.you.id));
    showCursors(others(hands.cursors));
    clearTimeout(expiry);
    expiry = setTimeout(showCursors, CURSOR_LIFE_MS, []);
    for (const poke of others(hands.pokes).slice(0, Math.max(0, MOST_POKES - places.size + cursors.size))) {
      // A cursor beside the ripple already says whose it is.
      const element = add(poke, cursors.has(poke.id) ? "poke unnamed" : "poke", h("i", { class: "ripple" }));
      setTimeout(remove, POKE_LIFE_MS, element);
    }
  });
  jar.on("link", () => showCursors([]));
  camera.on("move", () => {
    for (const [element, cell] of places) place(element, cell);
  });

  let sent = "";
  function tell() {
    const { aim } = editor;
    const { x, y } = aim && !scene.held && contains(whole(camera.jar), aim) ? aim : { x: null, y: null };
    if (sent === `${x},${y}` || jar.presence.count < 2 || jar.forbids("toggle")) return;
    sent = `${x},${y}`;
    // A lost cursor is not worth a word.
    jar.send({ type: "cursor", x, y }).catch(() => {});
  }
  editor.on("aim", throttled(tell, SEND_EVERY_MS));
}
