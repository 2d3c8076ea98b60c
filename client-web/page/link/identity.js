/** Who this browser is: a name, a colour, a token that a keeper's mute sticks to, and the keys of the jars that it keeps. */

import { PATH } from "../base/address.js";
import { knownColour, WILD } from "../base/colour.js";
import { namesUnder, recall, remember, watch } from "../base/storage.js";
import { t } from "../lang/index.js";

/** `crypto.randomUUID` does not exist over plain HTTP. */
export function deviceToken() {
  const fresh = [...crypto.getRandomValues(new Uint32Array(3))].map((word) => word.toString(36)).join("");
  const token = recall("device", fresh);
  remember("device", token);
  return token;
}

/** The name that the visitor chose, or else one made up on the first visit, such as "Quiet Glider". */
export function visitorName() {
  /** @param {string} list */
  const anyOf = (list) => {
    const words = t(list).split(", ");
    return words[Math.floor(Math.random() * words.length)];
  };
  const name = recall("name", `${anyOf("names.first")} ${anyOf("names.second")}`);
  remember("name", name);
  return name;
}

/** @param {string} jar */
export function keyFor(jar) {
  return recall(`key.${jar}`, "");
}

/**
 * @param {string} jar
 * @param {string} key empty to forget it
 * @returns {boolean} whether the browser stored it
 */
export function keepKey(jar, key) {
  return remember(`key.${jar}`, key);
}

/**
 * Forgets a key that has proved dead, unless another tab has put a better one in its place meanwhile.
 * @param {string} jar
 * @param {string} key
 */
export function dropKey(jar, key) {
  if (keyFor(jar) === key) keepKey(jar, "");
}

/**
 * @param {string} jar
 * @param {() => void} listener is called when another tab has changed or forgotten its key
 */
export function watchKey(jar, listener) {
  watch(`key.${jar}`, listener);
}

/** The jars whose keys this browser holds. */
export function keptJars() {
  return namesUnder("key.").filter(keyFor);
}

/** @param {string} jar */
export function jarPath(jar) {
  return PATH + (jar === "main" ? "/" : `/j/${jar}`);
}

/**
 * The colour that the visitor picked, or else the one that this jar gave them before; wild where there is neither.
 * What a jar gave stays with that jar, so that the next can again hand out the colour that it has least of.
 * @param {string} jar
 */
export function rememberedColour(jar) {
  return knownColour(recall("colour", WILD)) || knownColour(recall(`colour.${jar}`, WILD));
}
