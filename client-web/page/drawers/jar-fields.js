/** The controls that the shelf of jars and the keeper's drawer share. */

import { field, h, hint, key, row, useStyle } from "../base/dom.js";
import { t } from "../lang/index.js";
import { jarPath } from "../link/identity.js";
import { keeperPath } from "../link/jars.js";
import { publicAddress } from "../link/public-address.js";
import { attempt } from "../machine/notices.js";
import { loopbackHint, shareLink } from "./share.js";

useStyle("drawers/jar-fields.css");

/** Cells a minute: a spark every few seconds, or a gun and a little more. */
export const FAIR_ALLOWANCE = 60;

/**
 * A list to choose from, whose texts are under `{prefix}.{value}`.
 * @param {string} prefix
 * @param {string[]} values
 */
export function choices(prefix, values) {
  return h("select", {}, ...values.map((value) => h("option", { value }, t(`${prefix}.${value}`))));
}

/**
 * Shows a value in a list. One that this page does not know is added to it, in the server's own word.
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
export function showChoice(select, value) {
  if (![...select.options].some((option) => option.value === value)) select.append(h("option", { value }, value));
  select.value = value;
}

/**
 * One choice among a few cards, whose texts are under `{prefix}.title`, `{prefix}.{value}` and `{prefix}.{value}.hint`.
 * @param {string} prefix
 * @param {string[]} values
 */
export function choiceCards(prefix, values) {
  const radios = values.map((value) => h("input", { type: "radio", name: prefix, value }));
  const cards = radios.map((radio) => {
    const text = `${prefix}.${radio.value}`;
    const words = h("span", {}, h("b", {}, t(text)), " ", h("small", {}, t(`${text}.hint`, { count: FAIR_ALLOWANCE })));
    return h("label", { class: "card" }, radio, words);
  });
  return {
    element: h("fieldset", { class: "choice-cards" }, h("legend", {}, t(`${prefix}.title`)), ...cards),
    get value() {
      return radios.find((radio) => radio.checked)?.value ?? "";
    },
    set value(chosen) {
      for (const radio of radios) radio.checked = radio.value === chosen;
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
