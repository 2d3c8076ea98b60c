/** The jar's finds: the objects, rare in soups, that have appeared in it. Each leads to its place and moment. */

import { colourName, fill, h, hint, section, setText, swatch, useStyle } from "../base/dom.js";
import { showFind } from "../glass/history.js";
import { objectName, t } from "../lang/index.js";
import { attempt, explain } from "../machine/notices.js";
import { describe } from "../patterns/identify.js";

/** @import { App } from "../app.js" */
/** @import { Find } from "../link/messages.js" */

useStyle("drawers/finds.css");

/**
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function findsSection(app, closed) {
  const list = h("ul", { class: "finds" });
  const remark = hint();

  /** @param {Find} find */
  function entry(find) {
    const { apgcode, name, colour, generation } = find;
    const credit = t("find.credit", { colour: colourName(colour), generation });
    const words = h(
      "span",
      {},
      h("b", {}, objectName(name) ?? apgcode),
      " ",
      h("small", {}, `${describe(find)} · ${credit}`),
    );
    const onclick = () => attempt(showFind(app, find));
    return h(
      "li",
      {},
      h("button", { type: "button", class: "card", id: `find-${apgcode}`, onclick }, swatch(colour), words),
    );
  }

  async function refresh() {
    try {
      /** @type {{finds: Find[]}} */
      const { finds } = await app.jar.requestJson("/finds", { signal: closed });
      const focused = list.contains(document.activeElement) && document.activeElement?.id;
      fill(list, ...finds.toReversed().map(entry));
      if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
      setText(remark, t(finds.length > 0 ? "find.hint" : "find.none"));
    } catch (error) {
      setText(remark, await explain(error));
    }
  }

  app.jar.on("log", (news) => news.some(({ find }) => find) && refresh(), closed);
  return { element: section(t("find.title"), list, remark), ready: refresh() };
}
