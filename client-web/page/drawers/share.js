/** Links meant for other people. */

import { field, h, hint, key, row } from "../base/dom.js";
import { copyText } from "../base/transfer.js";
import { t } from "../lang/index.js";
import { publicAddress } from "../link/public-address.js";
import { showDialog } from "../machine/ask.js";
import { notify } from "../machine/notices.js";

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
