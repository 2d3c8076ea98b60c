/** The HTTP API. Every failure becomes a `Refusal`. */

import { ROOT } from "../base/address.js";
import { PROTOCOL, Refusal } from "./messages.js";

/**
 * @typedef {object} Options
 * @property {string} [method] POST where there is a body, else GET
 * @property {unknown} [json] a body to send as JSON
 * @property {Blob | string} [body] a body to send as it is
 * @property {string} [key]
 * @property {Record<string, string | number | boolean | undefined>} [query]
 * @property {AbortSignal} [signal]
 * @property {string} [root] another server than this page's own
 */

/**
 * @param {string} path such as `/api/jars`
 * @param {Options} [options]
 */
export async function request(path, { method, json, body, key, query = {}, signal, root = ROOT } = {}) {
  const url = new URL(root + path);
  for (const [name, value] of Object.entries({ protocol: PROTOCOL, ...query })) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const headers = new Headers();
  // A header cannot hold most letters outside ASCII.
  if (key) headers.set("Authorization", `Bearer ${encodeURIComponent(key)}`);
  if (json !== undefined) headers.set("Content-Type", "application/json");
  const content = json === undefined ? body : JSON.stringify(json);
  const verb = method ?? (content === undefined ? "GET" : "POST");
  const response = await fetch(url, { method: verb, headers, body: content, signal }).catch((error) => {
    throw signal?.aborted ? error : new Refusal({ code: "offline" });
  });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const fromProxy = { code: response.status === 413 ? "too_large" : "unavailable", message: `HTTP ${response.status}` };
  throw new Refusal(await response.json().catch(() => fromProxy));
}

/**
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function requestJson(path, options) {
  return (await request(path, options)).json();
}
