/** Taking a sample: the moment on the glass, copied into an unlisted jar that the visitor keeps. */

import { t } from "../lang/index.js";
import { copyOf, createJar, keeperPath, LONGEST_TITLE, unguessableName } from "./jars.js";

let taking = false;

/**
 * Makes the jar and goes there. Rejects with a `Refusal`.
 * @param {import("../app.js").App} app
 */
export async function takeSample(app) {
  if (taking) return;
  taking = true;
  try {
    const title = [...t("jars.sampleTitle", { name: app.jar.you.name })].slice(0, LONGEST_TITLE).join("");
    const settings = { name: unguessableName("sample"), title, listed: false, policy: "open", ...copyOf(app) };
    // The key goes along in the link, for a browser that stores nothing.
    location.assign(keeperPath(await createJar(settings)));
  } finally {
    taking = false;
  }
}
