/** What the browser remembers. Storage can be forbidden or full, and the page must work all the same. */

/**
 * @template Value
 * @param {string} name
 * @param {Value} fallback also the answer where what is stored is of another kind
 * @returns {Value}
 */
export function recall(name, fallback) {
  try {
    const value = JSON.parse(localStorage.getItem(`lifejar.${name}`) ?? "null");
    return value?.constructor === /** @type {object} */ (fallback).constructor ? value : fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} whether it was stored
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`lifejar.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * What follows a prefix in each stored name that has it.
 * @param {string} prefix
 */
export function namesUnder(prefix) {
  const start = `lifejar.${prefix}`;
  try {
    return Object.keys(localStorage).flatMap((name) => (name.startsWith(start) ? [name.slice(start.length)] : []));
  } catch {
    return [];
  }
}

/**
 * @param {string} name
 * @param {() => void} listener is called when another tab has changed or cleared it
 */
export function watch(name, listener) {
  addEventListener("storage", ({ key }) => (key === null || key === `lifejar.${name}`) && listener());
}
