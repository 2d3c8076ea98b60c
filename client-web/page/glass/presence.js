/** Other people on the glass: their cursors, and a ripple where they poke. */

import { knownColour } from "../base/colour.js";
import { byId, fill, h, icon, swatch } from "../base/dom.js";
import { permits } from "../link/policy.js";

/** @import { App } from "../app.js" */
/** @import { Point } from "../base/geometry.js" */
/** @import { Hand } from "../link/messages.js" */

/** The server forgets a cursor that rests for five seconds, and need not say so. */
const CURSOR_LIFE_MS = 6000;
const POKE_LIFE_MS = 1400;
/** @type {KeyframeAnimationOptions} */
const NAME_FADE = { delay: 1500, duration: 300, fill: "forwards" };
const MOST_POKES = 24;
const MOST_SIGNS = 6;
/** In CSS pixels. Nearer than this to the right of the glass, a name hangs to the left. */
const NAME_TAG_ROOM = 130;

/** @param {App} app */
export function mountPresence({ jar, scene, camera }) {
  const layer = byId("presence");
  /** @type {Map<number, HTMLElement>} */
  const cursors = new Map();
  /** @type {Map<HTMLElement, Point>} */
  const places = new Map();
  /** The newest signs. @type {Hand[]} */
  let signs = [];
  let expiry = 0;

  /**
   * @param {HTMLElement} element
   * @param {Point} cell
   */
  function place(element, cell) {
    places.set(element, cell);
    const { x, y } = camera.placeOf(cell);
    element.style.translate = `${x}px ${y}px`;
    const toRight = camera.width / camera.ratio - x;
    element.classList.toggle("at-right", toRight >= 0 && toRight < NAME_TAG_ROOM);
  }

  /**
   * @param {Hand} hand
   * @param {string} kind
   * @param {Node} mark
   */
  function add(hand, kind, mark) {
    const element = h("div", { class: kind }, mark, h("span", { class: "name-tag" }));
    label(element, hand);
    place(element, hand);
    return layer.appendChild(element);
  }

  /**
   * @param {HTMLElement} element
   * @param {Hand} hand
   */
  function label(element, { name, colour }) {
    const tag = /** @type {Element} */ (element.lastElementChild);
    const shown = String(knownColour(colour));
    if (element.dataset.colour === shown && tag.textContent === name) return;
    element.dataset.colour = shown;
    fill(tag, swatch(colour), h("bdi", {}, name));
  }

  /** @param {HTMLElement} element */
  function remove(element) {
    places.delete(element);
    element.remove();
  }

  /**
   * Five names cover much of a phone's glass, so a cursor that rests loses its own.
   * @param {HTMLElement} cursor
   */
  function showNameAwhile(cursor) {
    const tag = /** @type {Element} */ (cursor.lastElementChild);
    for (const fading of tag.getAnimations()) fading.cancel();
    tag.animate({ opacity: 0 }, NAME_FADE);
  }

  /** @param {Hand[]} hands */
  function showCursors(hands) {
    for (const [id, element] of cursors) {
      if (hands.some((hand) => hand.id === id)) continue;
      cursors.delete(id);
      remove(element);
    }
    for (const hand of hands) {
      const isNew = !cursors.has(hand.id);
      const element = cursors.get(hand.id) ?? add(hand, "cursor", icon("pointer"));
      cursors.set(hand.id, element);
      const before = places.get(element);
      if (isNew || before?.x !== hand.x || before.y !== hand.y) showNameAwhile(element);
      label(element, hand);
      place(element, hand);
    }
  }

  /**
   * Whoever may only watch sends a place to be found at, which is no cursor.
   * @param {Hand} hand
   */
  function isWatching({ id }) {
    const visitor = jar.presence.visitors.find((listed) => listed.id === id);
    return visitor && jar.status && !permits(jar.status, visitor.role, "toggle");
  }

  jar.on("hands", (hands) => {
    if (scene.held) return showCursors([]);
    const isOwn = (/** @type {Hand} */ { id }) => id === jar.you.id;
    signs = [...signs, ...(hands.signs ?? [])].slice(-MOST_SIGNS);
    // A cursor that rests on its own sign would only cover what it points at.
    const isOnSign = (/** @type {Hand} */ { id, x, y }) =>
      signs.some((sign) => sign.id === id && sign.x === x && sign.y === y);
    showCursors(hands.cursors.filter((hand) => !isOwn(hand) && !isOnSign(hand) && !isWatching(hand)));
    clearTimeout(expiry);
    expiry = setTimeout(showCursors, CURSOR_LIFE_MS, []);
    // In a stopped jar one's own ripples would only cover the drawing.
    const pokes = hands.pokes.filter((poke) => !isOwn(poke) || jar.status?.running);
    for (const poke of pokes.slice(0, Math.max(0, MOST_POKES - places.size + cursors.size))) {
      // A cursor beside the ripple already says whose it is.
      const element = add(
        poke,
        cursors.has(poke.id) || isOwn(poke) ? "poke unnamed" : "poke",
        h("i", { class: "ripple" }),
      );
      setTimeout(remove, POKE_LIFE_MS, element);
    }
  });
  jar.on("link", () => showCursors([]));
  camera.on("move", () => {
    for (const [element, cell] of places) place(element, cell);
  });
}
