/** Says what is wrong with a field in the page's language. The browser would say it in its own. */

import { t } from "../lang/index.js";
import { refuse } from "./notices.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

export function mountValidity() {
  addEventListener(
    "invalid",
    (event) => {
      event.preventDefault();
      const control = /** @type {Field} */ (event.target);
      // A form tells of each of its faults in turn, and the first is enough.
      if (control.form && control !== control.form.querySelector(":is(input, textarea):invalid")) return;
      control.focus();
      refuse(complaintAbout(control), { control });
    },
    true,
  );
}

/** @param {Field} field which is not valid */
export function complaintAbout(field) {
  if (field.validity.customError) return field.validationMessage;
  const label = field.labels?.[0]?.textContent ?? "";
  if (!(field instanceof HTMLInputElement && field.type === "number")) return t("control.missing", { label });
  const { min, max, step } = field;
  const sentence = max === "" ? "control.wholeFrom" : step === "any" ? "control.range" : "control.wholeRange";
  return t(sentence, { label, min: Number(min), max: Number(max) });
}
