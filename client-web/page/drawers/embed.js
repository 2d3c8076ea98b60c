/** The jar elsewhere: a snippet for another page, and a link for a screen on a wall. */

import { PATH } from "../base/address.js";
import { field, h, hint, key, row, section } from "../base/dom.js";
import { copyText } from "../base/transfer.js";
import { t } from "../lang/index.js";
import { publicAddress } from "../link/public-address.js";
import { notify } from "../machine/notices.js";
import { loopbackHint } from "./share.js";

/** @param {import("../link/jar.js").Jar} jar */
export function embedSection(jar) {
  const path = `${PATH}/embed/${jar.name}`;
  const snippet = h("input", { readonly: true, onfocus: (event) => event.target.select() });
  const wall = h("a", { class: "key", href: `${path}?qr&tally`, target: "_blank" }, t("embed.wall"));

  async function copy() {
    snippet.select();
    notify(t((await copyText(snippet.value)) ? "embed.copied" : "embed.copyByHand"));
  }

  const element = section(
    t("embed.title"),
    field(t("embed.snippet"), snippet),
    row(key(t("embed.copy"), copy), wall),
    hint(t("embed.hint")),
  );
  publicAddress(path).then(({ url, loopback }) => {
    // The title is the jar's name and not its keeper's words, so nothing here needs escaping.
    snippet.value = `<iframe src="${url}" title="lifejar: ${jar.name}" width="480" height="360" loading="lazy"></iframe>`;
    if (loopback) element.append(loopbackHint());
  });
  return element;
}
