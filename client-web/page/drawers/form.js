import { h } from "../base/dom.js";
import { attempt } from "../machine/notices.js";

/** @import { Child } from "../base/dom.js" */

/**
 * A form that cannot be sent again while its work is under way, and that explains a refusal.
 * @param {"row" | "column"} layout
 * @param {() => Promise<unknown>} work
 * @param {...Child} children
 */
export function form(layout, work, ...children) {
  const element = h("form", { class: layout }, ...children);
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    await attempt(work());
    element.ariaBusy = null;
  };
  return element;
}
