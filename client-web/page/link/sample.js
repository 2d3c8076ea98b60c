/** Taking a sample: the moment on the glass, copied into an unlisted jar that the visitor keeps. */

import { recall, remember } from "../base/storage.js";
import { t } from "../lang/index.js";
import { copyOf, createJar, keeperPath, unguessableName } from "./jars.js";

let taking = false;

/**
 * Makes the jar and goes there. Rejects with a `Refusal`.
 * @param {import("../app.js").App} app
 */
export async function takeSample(app) {
  if (taking) return;
  taking = true;
  try {
    const count = recall("samples", 0) + 1;
    const title = t("jars.sampleTitle", { name: app.jar.you.name, count });
    const settings = { name: unguessableName("sample"), title, listed: false, policy: "open", ...copyOf(app) };
    const sample = await createJar(settings, app.jar);
    remember("samples", count);
    // The key goes along in the link, for a browser that stores nothing.
    location.assign(keeperPath(sample));
  } finally {
    taking = false;
  }
}
