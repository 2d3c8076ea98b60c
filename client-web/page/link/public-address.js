/** Addresses that work for other people. */

import { requestJson } from "./http.js";

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Asked for ahead, since a browser lets a page copy a link only just after a click. */
const about = requestJson("/api/server").catch(() => null);

/**
 * A full address for a path of this server: under its public address if it has one. A loopback address is no use to
 * others, so the address on the local network stands in for it where the server has one.
 * @param {string} path such as `/j/class#key=…`
 * @returns {Promise<{url: string, loopback: boolean}>} `loopback` where the link works on this computer only
 */
export async function publicAddress(path) {
  const server = await about;
  const lan = LOOPBACK.test(location.hostname) ? server?.lan_url : null;
  const url = new URL(path, server?.public_url ?? lan ?? location.origin);
  return { url: url.href, loopback: LOOPBACK.test(url.hostname) };
}
