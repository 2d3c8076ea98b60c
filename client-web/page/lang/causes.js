/** Wording what the server refuses or warns of, from its cause. */

import { fillIn, language } from "./index.js";

/** @typedef {{type: string} & Record<string, any>} Cause */
/** @typedef {Record<string, string | undefined>} Sentences */

const SENTENCES = { en: () => import("./en/causes.js"), tr: () => import("./tr/causes.js") };

/**
 * @param {Cause} cause
 * @returns {Promise<string | null>} null for a cause that this page does not know, or that lacks a value
 */
export async function wordCause(cause) {
  /** @type {Sentences} */
  const sentences = (await SENTENCES[language()]()).default;
  const text = sentences[`${cause.type}.${cause.budget}`] ?? sentences[cause.type];
  if (typeof text !== "string") return null;

  const bytes = cause.type === "too_many_bytes" ? cause.limit : cause.bytes;
  /** @type {Record<string, any>} */
  const values = {
    mebibytes: bytes && bytes / 2 ** 20,
    ...cause,
    field: sentences[`part.field.${cause.field}`] ?? sentences["part.field"],
  };
  const names = Array.from(text.matchAll(/\{(\w+)\}/g), ([, name]) => name);
  if (!names.every((name) => ["string", "number"].includes(typeof values[name]))) return null;
  const sentence = fillIn(text, values);
  const namesLine = cause.line === undefined || names.includes("line");
  return namesLine ? sentence : fillIn(sentences["part.line"] ?? "", { line: cause.line, sentence });
}
