/** The drawer of the visitor's own settings. */

import { field, h, hint, section } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { t } from "../lang/index.js";
import { attempt, notify } from "../machine/notices.js";
import { form } from "./form.js";

/** @import { App } from "../app.js" */
/** @import { Setting } from "../base/preferences.js" */

/** Each language is named in itself, so that it can be found from any other. @type {Record<string, string>} */
const LANGUAGES = { en: "English", tr: "Türkçe" };

/**
 * @param {HTMLElement} body
 * @param {App} app
 */
export function mount(body, { jar }) {
  const name = h("input", { required: true, maxlength: 24, value: jar.you.name, autocomplete: "nickname" });

  async function rename() {
    await jar.rename(name.value.trim());
    notify(t("settings.renamed", { name: jar.you.name }));
  }

  body.append(
    section(
      t("settings.you"),
      form("row", rename, field(t("settings.name"), name), h("button", { class: "key" }, t("settings.rename"))),
      hint(t("settings.nameHint")),
    ),
    section(
      t("settings.page"),
      chooser("language", Object.keys(LANGUAGES)),
      chooser("theme", ["light", "dark"]),
      chooser("motion", ["calm", "safe", "full"]),
      hint(t("settings.motionHint")),
    ),
  );
}

/**
 * @param {Setting} setting
 * @param {string[]} values
 */
function chooser(setting, values) {
  const options = ["auto", ...values].map((value) =>
    h("option", { value, selected: preferences.chosen[setting] === value }, LANGUAGES[value] ?? t(`settings.${value}`)),
  );
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => attempt(preferences.choose(setting, target.value));
  return field(t(`settings.${setting}`), h("select", { id: `setting-${setting}`, onchange }, ...options));
}
