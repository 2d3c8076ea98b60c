/** Wooden shelves of glass jars, for the census and for the server's jars. */

import { h, useStyle } from "../base/dom.js";

/** @import { Child } from "../base/dom.js" */

useStyle("drawers/shelf.css");

/** @param {Node[]} items each an `li` that holds a `shelved` link or button */
export function shelf(items) {
  return h("ul", { class: "shelf" }, ...items);
}

/**
 * A glass jar on its plank, over a label.
 * @param {{contents: Node, name: string, tag?: Child, note: string}} jar
 */
export function jarOnShelf({ contents, name, tag, note }) {
  return [
    h("span", { class: "shelf-jar" }, contents, tag && h("b", {}, tag)),
    h("span", { class: "shelf-label" }, h("bdi", {}, name), " ", h("small", {}, note)),
  ];
}
