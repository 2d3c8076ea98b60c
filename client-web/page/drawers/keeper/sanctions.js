/** The mutes and removals in force, which a keeper can take back whether or not the visitor is here. */

import { h, hint, section, setText } from "../../base/dom.js";
import { formatTime, t } from "../../lang/index.js";
import { explain } from "../../machine/notices.js";
import { followPresence, peopleList, personKey } from "./people.js";

/** @typedef {{id: string, name: string, sanction: string, until: number}} Sanction */

/**
 * @param {import("../../link/jar.js").Jar} jar
 * @param {AbortSignal} ended
 */
export function sanctionsSection(jar, ended) {
  const list = peopleList(t("keeper.sanctions"));
  const trouble = hint();
  const element = section(t("keeper.sanctions"), list.element, trouble);
  let lastAsked = 0;

  /** @param {string} id */
  async function lift(id) {
    await jar.request(`/sanctions/${id}`, { method: "DELETE" }).catch((refusal) => {
      // It has lapsed, or another keeper was quicker.
      if (refusal.code !== "not_found") throw refusal;
    });
    jar.emit("sanctions");
  }

  /** @param {Sanction} sanction */
  function entry({ id, name, sanction, until }) {
    const note = t(sanction === "remove" ? "keeper.removedUntil" : "keeper.mutedUntil", { time: formatTime(until) });
    const words = h("span", {}, h("bdi", {}, name), " ", h("small", {}, note));
    const liftKey = personKey(`lift-${id}`, "keeper.lift", name, () => lift(id));
    return h("li", {}, words, liftKey);
  }

  async function refresh() {
    const asked = ++lastAsked;
    try {
      /** @type {{sanctions: Sanction[]}} */
      const { sanctions } = await jar.requestJson("/sanctions", { signal: ended });
      if (asked !== lastAsked) return;
      list.show(sanctions.toReversed().map(entry));
      setText(trouble, "");
      if (sanctions.length === 0 && element.contains(document.activeElement)) element.parentElement?.focus();
      element.hidden = sanctions.length === 0;
    } catch (error) {
      setText(trouble, await explain(error));
      element.hidden = false;
    }
  }

  element.classList.add("sanctions");
  element.hidden = true;
  jar.on("sanctions", refresh, ended);
  followPresence(jar, refresh, ended);
  refresh();
  return element;
}
