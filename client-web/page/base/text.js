/**
 * Text as a search compares it: without case or accents, and with Turkish's dotless i as an i.
 * @param {string} text
 */
export function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
}

/**
 * Whether a text holds every word of a search.
 * @param {string} text
 * @param {string} search
 */
export function matches(text, search) {
  const within = plain(text);
  return plain(search)
    .split(/\s+/)
    .every((word) => within.includes(word));
}
