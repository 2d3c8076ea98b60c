/** Links meant for other people. */

import { field, h, hint, key, row } from "../base/dom.js";
import { copyText } from "../base/transfer.js";
import { t } from "../lang/index.js";
import { requestJson } from "../link/http.js";
import { showDialog } from "../machine/ask.js";
import { notify } from "../machine/notices.js";

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/**
 * A full address for a path of this server. A loopback address is no use to others, so the address on the local
 * network stands in for it where the server has one.
 * @param {string} path such as `/j/class#key=…`
 * @returns {Promise<{url: string, loopback: boolean}>} `loopback` where the link works on this computer only
 */
export async function publicAddress(path) {
  const local = LOOPBACK.test(location.hostname);
  const lan = local ? (await requestJson("/api/server").catch(() => null))?.lan_url : null;
  return { url: new URL(path, lan ?? location.origin).href, loopback: local && !lan };
}

/**
 * Copies a link for other people. It is shown instead where it would work on this computer only, or cannot be copied.
 * @param {string} path such as `/j/class#at=…`
 */
export async function shareLink(path) {
  const { url, loopback } = await publicAddress(path);
  const copied = await copyText(url);
  if (copied && !loopback) return notify(t("share.copied"));
  await showDialog(t(copied ? "share.copied" : "share.copyByHand"), (close) => [
    field(t("share.link"), h("input", { readonly: true, value: url, onfocus: (event) => event.target.select() })),
    loopback && loopbackHint(),
    row(key(t("common.close"), () => close(""), { primary: true })),
  ]);
}

/** Says that a link works on this computer only, and what to do about it. */
export function loopbackHint() {
  return hint(t("share.loopback"), " ", h("code", {}, "lifejar --lan"));
}
