/** Whether this visitor may make jars. The server's operator can ask for a key. */

import { requestJson } from "./http.js";
import { keyFor } from "./identity.js";

/** By key. @type {Map<string, boolean>} */
const answers = new Map();

/**
 * The key with which this browser may make a jar: "" where it takes none, and null where it holds none that will do.
 * @param {{key: string}} jar the one that it is at
 */
export async function makersKey(jar) {
  for (const key of ["", jar.key, keyFor("main")]) {
    // A server that does not answer has forbidden nothing: trying will tell the visitor what is wrong.
    const ask = () => requestJson("/api/server", { key }).then(({ limits }) => answers.set(key, limits.new_jars));
    if (!answers.has(key)) await ask().catch(() => {});
    if (answers.get(key) !== false) return key;
  }
  return null;
}

/** @param {{key: string}} jar */
export async function mayMakeJars(jar) {
  return (await makersKey(jar)) !== null;
}
