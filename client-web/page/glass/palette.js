/** The screen's colours, read from the theme, in the forms that a canvas takes. */

import { channels } from "../base/colour.js";
import { preferences } from "../base/preferences.js";

/** @typedef {Record<"paper" | "ink" | "born" | "glow" | "grid" | "void" | "mark", string>} Palette */

/** @type {Palette | null} */
let cached = null;
preferences.on("change", () => {
  cached = null;
});

export function palette() {
  if (!cached) {
    const style = getComputedStyle(document.documentElement);
    const names = ["paper", "ink", "born", "glow", "grid", "void", "mark"];
    const entries = names.map((name) => [name, style.getPropertyValue(`--screen-${name}`).trim()]);
    cached = /** @type {Palette} */ (Object.fromEntries(entries));
  }
  return cached;
}

/**
 * A pixel as `ImageData` holds it, read as one little-endian word.
 * @param {string} colour `#rrggbb`
 * @param {number} [opacity]
 * @param {string} [towards] a colour to mix in
 * @param {number} [share] how much of it
 */
function pixel(colour, opacity = 1, towards = colour, share = 0) {
  const other = channels(towards);
  const [red, green, blue] = channels(colour).map((own, at) => Math.round(own + (other[at] - own) * share));
  return (red | (green << 8) | (blue << 16) | (Math.round(opacity * 255) << 24)) >>> 0;
}

/**
 * A cell's pixel by its story: bit 0 is alive now, bit 1 in the last picture, bit 2 in the one before.
 * @param {number} fade from 0, just changed, to 1
 */
export function storyPixels(fade) {
  const { ink, born, glow } = palette();
  const [newborn, old] = [pixel(born, 1, ink, fade), pixel(ink)];
  const [justDied, diedBefore] = [pixel(glow, 1 - fade), pixel(glow, 0.45 * (1 - fade))];
  return Uint32Array.of(0, newborn, justDied, old, diedBefore, newborn, justDied, old);
}

/**
 * Pixels for 0 to `most` live cells in a block. The curve is steep at first, because ash is sparse and should show.
 * @param {string} colour
 * @param {number} most
 */
export function densityPixels(colour, most) {
  const solid = pixel(colour, 0);
  return Uint32Array.from({ length: most + 1 }, (_, count) => {
    const opacity = count && Math.min(1, 0.14 + 1.05 * (count / most) ** 0.6);
    return solid | (Math.round(opacity * 255) << 24);
  });
}
