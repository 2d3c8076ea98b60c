/** The server's jars: listing them, and making new ones. */

import { plain } from "../base/text.js";
import { request, requestJson } from "./http.js";
import { dropKey, jarPath, keepKey, keptJars, keyFor } from "./identity.js";
import { makersKey } from "./makers.js";

/**
 * @typedef {object} JarSummary
 * @property {string} name
 * @property {string | null} title
 * @property {boolean} listed
 * @property {number} viewers
 * @property {string} policy
 * @property {number} width
 * @property {number} height
 */

export const LONGEST_NAME = 40;
export const LONGEST_TITLE = 80;

/**
 * The jars on the public shelf, and the unlisted ones whose keys this browser holds.
 * @param {AbortSignal} signal
 * @returns {Promise<JarSummary[]>}
 */
export async function listJars(signal) {
  /** @type {[{jars: JarSummary[]}, ...unknown[]]} */
  const [{ jars }] = await Promise.all([
    requestJson("/api/jars", { signal }),
    ...keptJars().map((name) => checkKey(name, signal)),
  ]);
  const unlisted = keptJars().filter((name) => !jars.some((jar) => jar.name === name));
  const found = unlisted.map((name) =>
    requestJson(`/api/jars/${name}`, { signal }).then(
      (jar) => [{ ...jar, name }],
      () => [],
    ),
  );
  return [...jars, ...(await Promise.all(found)).flat()];
}

/**
 * Forgets a key that no longer opens its jar: it was replaced, or the jar was deleted and its name may be another's.
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function checkKey(name, signal) {
  const key = keyFor(name);
  // This is the one thing that only a keeper may read, and that does not wake the jar.
  await request(`/api/jars/${name}/sanctions`, { key, signal }).catch(({ code }) => {
    if (code === "forbidden" || code === "not_found") dropKey(name, key);
  });
}

/**
 * Creates a jar, and keeps its key in this browser.
 * @param {{name: string} & Record<string, unknown>} settings
 * @param {{key: string}} here the jar that the visitor is at
 * @returns {Promise<{name: string, key: string}>}
 */
export async function createJar(settings, here) {
  const created = await requestJson("/api/jars", { json: settings, key: (await makersKey(here)) ?? "" });
  keepKey(created.name, created.key);
  return created;
}

/** @param {{name: string, key: string}} jar */
export function keeperPath({ name, key }) {
  return `${jarPath(name)}#${new URLSearchParams({ key })}`;
}

/**
 * A name for the address, made from a title: "Fen Sınıfı 7/B" gives `fen-sinifi-7-b`.
 * @param {string} title
 */
export function nameFrom(title) {
  const words = plain(title.replace(/['’]/g, "")).match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, LONGEST_NAME).replace(/-$/, "");
}

/** @param {string} stem followed by letters that nobody can guess */
export function unguessableName(stem) {
  const letters = Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => (byte % 32).toString(32));
  return `${stem}-${letters.join("")}`;
}

/**
 * What `createJar` needs to copy the moment on the glass.
 * @param {import("../app.js").App} app
 */
export function copyOf({ jar, scene }) {
  return { from: { jar: jar.name, seq: scene.held?.seq, generation: scene.held?.generation } };
}
