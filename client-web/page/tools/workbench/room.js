/** How large a jar this visitor may have, and how large a one a pattern wants. */

import { t } from "../../lang/index.js";
import { blocked } from "../../link/messages.js";
import { ask } from "../../machine/ask.js";

/** @import { Jar } from "../../link/jar.js" */
/** @typedef {{width: number, height: number}} Size */

export const LONGEST_SIDE = 16_384;
/** Dead cells on each side of a pattern, so that it does not meet the edge, or itself across a seam. */
const MARGIN = { least: 64, share: 1 / 8 };

/**
 * Rejects with a `Refusal` where this visitor may not give the jar a size.
 * @param {Jar} jar
 * @param {Size} size
 * @returns {Promise<(size: Size) => boolean>} tells of other sizes whether they may
 */
export async function checkSize(jar, size) {
  const { max_cells: most } = await jar.requestJson("");
  const isAllowed = (/** @type {Size} */ { width, height }) =>
    width * height <= most && Math.max(width, height) <= LONGEST_SIDE;
  if (isAllowed(size)) return isAllowed;
  throw blocked(t("pattern.beyondYourJar", { ...size, side: Math.floor(Math.sqrt(most)) }));
}

/**
 * The size that a jar would be grown to for a pattern, and the question to ask first. Rejects with a `Refusal` where
 * it cannot be grown that far.
 * @param {Jar} jar
 * @param {Size} needs
 * @param {{from?: Size, margin?: boolean}} [options]
 */
export async function growthFor(jar, needs, { from = jar.replica.shape, margin = true } = {}) {
  const problem = t("pattern.doesNotFit", { width: needs.width, height: needs.height });
  const forbidden = jar.forbids("configure");
  if (forbidden) throw blocked(`${problem} ${forbidden}`);
  const sizeWith = (/** @type {number} */ cells) => ({
    width: Math.max(from.width, needs.width + 2 * cells),
    height: Math.max(from.height, needs.height + 2 * cells),
  });
  const isAllowed = await checkSize(jar, sizeWith(0));
  const wished = margin ? Math.max(MARGIN.least, Math.round(MARGIN.share * Math.max(needs.width, needs.height))) : 0;
  let cells = wished;
  while (!isAllowed(sizeWith(cells))) cells--;
  const size = sizeWith(cells);
  const isTight = margin && cells < MARGIN.least;
  const question = [problem, t("pattern.growQuestion", size), isTight && t("pattern.tight", { count: cells })];
  return { size, question: question.filter(Boolean).join(" ") };
}

/**
 * Offers to grow the jar for a pattern that does not fit, if it can be grown that far.
 * @param {Parameters<typeof growthFor>} wish
 * @returns {Promise<Size | null>} the size that was agreed on
 */
export async function askToGrow(...wish) {
  const { size, question } = await growthFor(...wish);
  return (await ask(question, { grow: t("pattern.grow") })) ? size : null;
}
