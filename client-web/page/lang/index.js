/** The page's text, from one table per language. Only the table in use is loaded. */

const TABLES = { en: () => import("./en.js"), tr: () => import("./tr.js") };

/** @typedef {keyof typeof TABLES} Language */

/** @type {Language} */
let current = "en";
/** @type {Record<string, string>} */
let table = {};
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
  table = (await TABLES[code]()).default;
  current = code;
  numbers = new Intl.NumberFormat(code, { maximumFractionDigits: 2 });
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
 * Alternatives as the language lists them, such as "2 or 3".
 * @param {string[]} items
 */
export function formatEither(items) {
  return new Intl.ListFormat(current, { type: "disjunction" }).format(items);
}

/**
 * Whether the table has a text for a key that came from an open set, such as an error code.
 * @param {string} key
 */
export function hasText(key) {
  return Object.hasOwn(table, key);
}

/**
 * The text for a key, with its `{name}` placeholders filled in. Where `count` is 1, `key.one` is preferred.
 * @param {string} key
 * @param {Record<string, string | number>} [params]
 */
export function t(key, params = {}) {
  const text = (params.count === 1 && table[`${key}.one`]) || table[key] || key;
  return text.replace(/\{(\w+)\}/g, (placeholder, name) => {
    const value = params[name] ?? placeholder;
    return typeof value === "number" ? formatNumber(value) : value;
  });
}
