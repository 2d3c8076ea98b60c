/** Patterns that outlive the page: kept in this browser, or carried in a link. */

import { recall, remember } from "../base/storage.js";
import { t } from "../lang/index.js";
import { jarPath } from "../link/identity.js";
import { blocked } from "../link/messages.js";

/** @typedef {{name: string, rule: string, rle: string}} Kept */

/** Chat programs and mail cut off much longer links. */
const LONGEST_LINK = 8000;

/** Newest first. */
export function keptPatterns() {
  /** @type {Kept[]} */
  const stored = recall("patterns", []);
  return stored.filter((kept) => [kept?.name, kept?.rule, kept?.rle].every((part) => typeof part === "string"));
}

/** @param {Kept} pattern takes the place of one with the same name */
export function keepPattern(pattern) {
  const others = keptPatterns().filter(({ name }) => name !== pattern.name);
  if (!remember("patterns", [pattern, ...others])) throw blocked(t("save.noRoom"));
}

/** @param {string} name */
export function forgetPattern(name) {
  remember(
    "patterns",
    keptPatterns().filter((pattern) => pattern.name !== name),
  );
}

/**
 * The path of a link that puts a pattern in the hand of whoever opens it.
 * @param {string} jar
 * @param {string} rle
 */
export function patternPath(jar, rle) {
  const path = `${jarPath(jar)}#pattern=${encodeURIComponent(rle).replaceAll("!", "%21")}`;
  if (path.length > LONGEST_LINK) throw blocked(t("save.linkTooLong"));
  return path;
}
