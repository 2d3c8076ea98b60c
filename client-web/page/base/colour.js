/** Whose a cell is, as a number, and colours as a screen takes them. */

export const WILD = 0;
/** The colours that can be played. Each has its name under `colour.{number}`, and its look in `style/colours.css`. */
export const COLOURS = [1, 2, 3, 4, 5, 6, 7, 8];

/**
 * A colour from the server or from storage. One that this page does not know counts as wild.
 * @param {unknown} value
 */
export function knownColour(value) {
  return COLOURS.find((colour) => colour === value) ?? WILD;
}

/**
 * Red, green and blue, from 0 to 255.
 * @param {string} hex as `#rrggbb`
 */
export function channels(hex) {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}

/**
 * @param {string} from as `#rrggbb`, like the others
 * @param {string} to
 * @param {number} share how much of `to`, from 0 to 1
 */
export function mix(from, to, share) {
  const target = channels(to);
  const mixed = channels(from).map((own, at) => Math.round(own + (target[at] - own) * share));
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
