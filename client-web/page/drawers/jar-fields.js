/** The controls that the shelf of jars and the keeper's drawer share. */

import { field, h, hint, key, row, useStyle } from "../base/dom.js";
import { t } from "../lang/index.js";
import { jarPath } from "../link/identity.js";
import { keeperPath } from "../link/jars.js";
import { attempt } from "../machine/notices.js";
import { loopbackHint, publicAddress, shareLink } from "./share.js";

await useStyle("drawers/jar-fields.css");

/**
 * A list to choose from, whose texts are under `{prefix}.{value}`.
 * @param {string} prefix
 * @param {string[]} values
 */
export function choices(prefix, values) {
  return h("select", {}, ...values.map((value) => h("option", { value }, t(`${prefix}.${value}`))));
}

/** What visitors may do, as three cards. */
export function policyCards() {
  const radios = ["open", "draw", "watch"].map((value) => h("input", { type: "radio", name: "policy", value }));
  const cards = radios.map((radio) => {
    const words = h(
      "span",
      {},
      h("b", {}, t(`policy.${radio.value}`)),
      " ",
      h("small", {}, t(`policy.${radio.value}.hint`)),
    );
    return h("label", { class: "card" }, radio, words);
  });
  return {
    element: h("fieldset", { class: "policies" }, h("legend", {}, t("policy.title")), ...cards),
    get value() {
      return radios.find((radio) => radio.checked)?.value ?? "";
    },
    set value(policy) {
      for (const radio of radios) radio.checked = radio.value === policy;
    },
  };
}

/** @param {HTMLInputElement} checkbox */
export function listedSwitch(checkbox) {
  return h("label", { class: "switch" }, checkbox, t("jars.listed"));
}

/**
 * A jar's link, in plain sight.
 * @param {string} name
 */
export function visitorLink(name) {
  const link = h("input", { readonly: true, onfocus: (event) => event.target.select() });
  const copy = key(t("jars.copy"), () => attempt(shareLink(jarPath(name))), { icon: "link" });
  const element = h("div", { class: "column" }, row(field(t("jars.link"), link), copy));
  publicAddress(jarPath(name)).then(({ url, loopback }) => {
    link.value = url;
    if (loopback) element.append(loopbackHint());
  });
  return element;
}

/**
 * A keeper link is only copied, since this screen may be a projector.
 * @param {{name: string, key: string}} jar
 */
export function keeperLink(jar) {
  const copy = key(t("jars.copyKeeperLink"), () => attempt(shareLink(keeperPath(jar))), { icon: "keeper" });
  return h("div", { class: "column" }, copy, hint(t("jars.keeperLinkHint")));
}
