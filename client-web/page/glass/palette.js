/** The screen's colours, as the theme and the visitor's choices make them, in the forms that a canvas takes. */

import { COLOURS, channels, mix, WILD } from "../base/colour.js";
import { Emitter } from "../base/emitter.js";
import { preferences } from "../base/preferences.js";

/** @import { Jar } from "../link/jar.js" */

/**
 * @typedef {object} Inks how cells are drawn just now
 * @property {string[]} live a live cell, by its colour. Colours that are not shown look like wild.
 * @property {string} born a newborn cell that looks wild
 * @property {string} glow what such a cell leaves behind
 */

/** @typedef {Record<typeof SCREEN[number], string>} Screen */

/**
 * @typedef {Screen & {cells: Inks, hands: string[], own: string}} Palette `hands` are
 *   the marks of a visitor of each colour, and `own` is this visitor's
 */

const SCREEN = /** @type {const} */ (["paper", "ink", "born", "glow", "grid", "void", "mark"]);
/** With only one colour shown, the rest keep this much ink, and that one gets this much more. */
const FAINT = 0.16;
/** The opacity of the oldest dying cell, and how much more a young one can have. */
const FAINTEST_EMBER = 0.1;
const EMBER = 0.5;
const STRONG = 0.3;

/** @type {Emitter<{change: void}>} */
export const paletteEvents = new Emitter();

/** @type {Palette | null} */
let cached = null;
let ownColour = WILD;
let isColoured = false;

function invalidate() {
  cached = null;
  paletteEvents.emit("change");
}
preferences.on("change", invalidate);

/** @param {{jar: Jar}} app */
export function mountPalette({ jar }) {
  jar.on(["status", "you"], () => {
    const coloured = jar.status?.coloured === true;
    if (jar.ownColour === ownColour && coloured === isColoured) return;
    ownColour = jar.ownColour;
    isColoured = coloured;
    invalidate();
  });
}

export function palette() {
  cached ??= readPalette();
  return cached;
}

/** @returns {Palette} */
function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const screen = /** @type {Screen} */ (Object.fromEntries(SCREEN.map((name) => [name, read(`screen-${name}`)])));
  const { paper, ink, born, glow, mark } = screen;
  const colours = COLOURS.map((colour) => read(`colour-${colour}`));
  const hands = [mark, ...colours];

  /** @type {Inks} */
  let cells = { live: [ink, ...colours], born, glow };
  if (preferences.colours === "none") {
    cells.live.fill(ink);
  } else if (ownColour !== WILD && preferences.colours === "mine") {
    const faint = mix(paper, ink, FAINT);
    cells = { live: cells.live.fill(faint), born: faint, glow: paper };
    cells.live[ownColour] = mix(hands[ownColour], preferences.dark ? "#ffffff" : ink, STRONG);
  } else if (isColoured) {
    // Where there are colours to be had, wild cells stand back.
    cells = { live: [read("screen-wild"), ...colours], born: read("screen-wild-born"), glow: mix(paper, glow, 0.6) };
  }
  return { ...screen, cells, hands, own: hands[ownColour] };
}

/**
 * A pixel as `ImageData` holds it, read as one little-endian word.
 * @param {string} colour `#rrggbb`
 * @param {number} [opacity]
 */
export function pixel(colour, opacity = 1) {
  const [red, green, blue] = channels(colour);
  return (red | (green << 8) | (blue << 16) | (Math.round(opacity * 255) << 24)) >>> 0;
}

/**
 * A cell's pixel, at eight times its colour plus its recent past: bit 0 is alive now, bit 1 in the last picture, bit 2
 * in the one before. A coloured newborn has its colour at once, since a ninth and tenth shade would be taken for others.
 * @param {number} fade from 0, just changed, to 1
 */
export function cellPixels(fade) {
  const { live, born, glow } = palette().cells;
  const pixels = live.flatMap((colour) => {
    const looksWild = colour === live[WILD];
    const old = pixel(colour);
    const newborn = looksWild ? pixel(mix(born, colour, fade)) : old;
    const left = (/** @type {number} */ opacity) => (looksWild ? pixel(glow, opacity) : pixel(colour, 0.26 * opacity));
    const justDied = left(1 - fade);
    return [0, newborn, justDied, old, left(0.45 * (1 - fade)), newborn, justDied, old];
  });
  return Uint32Array.from(pixels);
}

/**
 * A dying cell's pixel, by its age from 1. It is a state and not a memory, so it fades by generations, not by the clock.
 * @param {string} ink
 * @param {number} oldest the last age
 */
export function dyingPixels(ink, oldest) {
  const opacity = (/** @type {number} */ age) => FAINTEST_EMBER + EMBER * (1 - age / (oldest + 1)) ** 1.5;
  return Uint32Array.from({ length: oldest + 1 }, (_, age) => pixel(ink, opacity(age)));
}

/**
 * The same for the glass, if the rule has dying cells.
 * @param {{states: number} | null} rule
 */
export function emberPixels(rule) {
  return rule && rule.states > 2 ? dyingPixels(palette().cells.live[WILD], rule.states - 2) : undefined;
}

/**
 * The opacity of a pixel for 0 to `most` live cells in a block. It is steep at first, because ash is sparse.
 * @param {number} most
 */
export function densityPixels(most) {
  return Uint32Array.from({ length: most + 1 }, (_, count) => {
    const opacity = count && Math.min(1, 0.14 + 1.05 * (count / most) ** 0.6);
    return Math.round(opacity * 255) << 24;
  });
}

/**
 * For each colour, the one that it looks like: itself, or wild where it is not shown.
 * @param {string[]} inks by colour; where there is only one, all look wild
 */
export function shownColours(inks) {
  return Uint8Array.from([WILD, ...COLOURS], (colour) => ((inks[colour] ?? inks[WILD]) === inks[WILD] ? WILD : colour));
}
