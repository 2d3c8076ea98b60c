/**
 * The page's text. Every language's first screen comes with the page, which is quicker than a round trip for one. The
 * text of the drawers is loaded when one is opened.
 */

import en from "./en.js";
import tr from "./tr.js";

const TABLES = {
  en: { machine: en, drawers: () => import("./en/drawers.js") },
  tr: { machine: tr, drawers: () => import("./tr/drawers.js") },
};

/** The server names objects in English. @type {Record<string, () => Promise<{default: Record<string, string>}>>} */
const NAMES = { tr: () => import("./tr/names.js") };

/** @typedef {keyof typeof TABLES} Language */

/** @type {Language} */
let current = "en";
/** @type {Record<string, string>} */
let table = {};
let names = new Map();
let withDrawers = false;
let withNames = false;
let numbers = new Intl.NumberFormat(current);

/**
 * The first of the wished-for language tags that the page speaks.
 * @param {readonly string[]} tags such as `tr-TR`
 * @returns {Language}
 */
export function chooseLanguage(tags) {
  const spoken = tags.map((tag) => tag.slice(0, 2).toLowerCase()).find((code) => Object.hasOwn(TABLES, code));
  return /** @type {Language} */ (spoken ?? "en");
}

/**
 * Loads a language's table. Until this has been awaited once, `t` answers with its keys.
 * @param {Language} code
 */
export async function useLanguage(code) {
  const [drawers, named] = await Promise.all([
    withDrawers ? TABLES[code].drawers() : null,
    // Where the names cannot be fetched, the English ones will do.
    withNames ? NAMES[code]?.().catch(() => null) : null,
  ]);
  names = new Map(Object.entries(named?.default ?? {}));
  table = { ...TABLES[code].machine, ...drawers?.default };
  current = code;
  numbers = new Intl.NumberFormat(code, { maximumFractionDigits: 2 });
}

/** Adds the drawers' text, to this language and to any that is chosen later. */
export function loadDrawerText() {
  withDrawers = true;
  return loadNames();
}

/** Adds the names of objects in the same way. */
export function loadNames() {
  withNames = true;
  return useLanguage(current);
}

export function language() {
  return current;
}

/**
 * A number as the language writes it.
 * @param {number} value
 */
export function formatNumber(value) {
  return numbers.format(value);
}

/**
 * A share as the language writes it. What is there at all never reads as nothing.
 * @param {number} share from 0 to 1
 */
export function formatShare(share) {
  return t("common.percent", { number: share > 0 ? Math.max(1, Math.round(100 * share)) : 0 });
}

/**
 * The time of day as the language writes it.
 * @param {number} unixMs
 */
export function formatTime(unixMs) {
  return new Date(unixMs).toLocaleTimeString(current, { timeStyle: "short" });
}

/**
 * Alternatives as the language lists them, such as "2 or 3".
 * @param {string[]} items
 */
export function formatEither(items) {
  return new Intl.ListFormat(current, { type: "disjunction" }).format(items);
}

/**
 * A list as the language writes it, such as "Ada and Bo".
 * @param {string[]} items
 */
export function formatBoth(items) {
  return new Intl.ListFormat(current).format(items);
}

/**
 * Whether the table has a text for a key that came from an open set, such as an error code.
 * @param {string} key
 */
export function hasText(key) {
  return Object.hasOwn(table, key);
}

/**
 * The text for a value from an open set, such as a policy, or the server's own word where the page has none.
 * @param {string} prefix
 * @param {string} value
 */
export function wordFor(prefix, value) {
  return hasText(`${prefix}.${value}`) ? t(`${prefix}.${value}`) : value;
}

/**
 * An object's name from the library, in the language in use once `loadNames` has been awaited.
 * @template {string | null | undefined} Name
 * @param {Name} name
 * @returns {Name | string}
 */
export function objectName(name) {
  return names.get(name) ?? name;
}

/**
 * The text for a key, with its `{name}` placeholders filled in. Where `count` is 1, `key.one` is preferred.
 * @param {string} key
 * @param {Record<string, string | number>} [params]
 */
export function t(key, params = {}) {
  return fillIn((params.count === 1 && table[`${key}.one`]) || table[key] || key, params);
}

/**
 * @param {string} text
 * @param {Record<string, string | number>} params for its `{name}` placeholders
 */
export function fillIn(text, params) {
  return text.replace(/\{(\w+)\}/g, (placeholder, name) => {
    const value = params[name] ?? placeholder;
    return typeof value === "number" ? formatNumber(value) : value;
  });
}
