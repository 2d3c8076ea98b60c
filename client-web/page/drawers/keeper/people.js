/** What the list of visitors and the list of sanctions share. */

import { throttled } from "../../base/animation.js";
import { fill, h, key } from "../../base/dom.js";
import { t } from "../../lang/index.js";
import { attempt } from "../../machine/notices.js";

/** In a crowd someone comes or goes all the time, and each look costs the keeper some of their budget. */
const REFRESH_MS = 1500;

/**
 * A list that keeps its focus, and is left alone while it would read the same, so that no click is lost.
 * @param {string} label
 */
export function peopleList(label) {
  // It scrolls, so the keyboard must be able to reach it.
  const element = h("ul", { class: "people", tabindex: 0, "aria-label": label });
  return {
    element,
    /** @param {HTMLElement[]} items */
    show(items) {
      const { children } = element;
      if (items.length === children.length && items.every((item, at) => item.isEqualNode(children[at]))) return;
      const focused = element.contains(document.activeElement) ? document.activeElement : null;
      fill(element, ...items);
      if (focused) (document.getElementById(focused.id) ?? element).focus({ preventScroll: true });
    },
  };
}

/**
 * A key that does something to one person.
 * @param {string} id
 * @param {string} verb names its text
 * @param {string} name
 * @param {() => Promise<unknown>} work
 */
export function personKey(id, verb, name, work) {
  return Object.assign(
    key(t(verb), () => attempt(work())),
    { id, ariaLabel: `${t(verb)}: ${name}` },
  );
}

/**
 * Calls `refresh` a little after each change in who is here.
 * @param {import("../../link/jar.js").Jar} jar
 * @param {() => unknown} refresh
 * @param {AbortSignal} ended
 */
export function followPresence(jar, refresh, ended) {
  jar.on(
    "presence",
    throttled(() => ended.aborted || refresh(), REFRESH_MS),
    ended,
  );
}
