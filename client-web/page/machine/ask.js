/** Questions that need an answer before anything happens. */

import { h, key, row } from "../base/dom.js";
import { t } from "../lang/index.js";

/**
 * @template {string} Choice
 * @param {string} question
 * @param {Partial<Record<Choice, string>>} choices each with its label; the last is the suggested one
 * @returns {Promise<Choice | null>} null where it was cancelled
 */
export async function ask(question, choices) {
  const entries = /** @type {[Choice, string][]} */ (Object.entries(choices));
  const answer = await showDialog(question, (close) => [
    row(
      key(t("common.cancel"), () => close("")),
      ...entries.map(([choice, label], index) =>
        // The second half of the double click that raised the question is no answer to it.
        key(label, ({ detail }) => detail < 2 && close(choice), { primary: index === entries.length - 1 }),
      ),
    ),
  ]);
  return /** @type {Choice} */ (answer) || null;
}

/**
 * @param {string} text
 * @param {(close: (answer: string) => void) => import("../base/dom.js").Child[]} content
 * @returns {Promise<string>}
 */
export function showDialog(text, content) {
  return new Promise((resolve) => {
    /** @type {HTMLDialogElement} */
    const dialog = h(
      "dialog",
      { class: "column", "aria-label": text },
      h("p", {}, text),
      ...content((answer) => dialog.close(answer)),
    );
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
    document.body.append(dialog);
    dialog.showModal();
  });
}
