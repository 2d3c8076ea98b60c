/** Who is here. A keeper can mute or remove each of them. */

import { fill, h, hint, key, section, setText, swatch } from "../../base/dom.js";
import { t } from "../../lang/index.js";
import { ask } from "../../machine/ask.js";
import { attempt } from "../../machine/notices.js";

/** @import { Jar } from "../../link/jar.js" */
/** @import { Visitor } from "../../link/messages.js" */

/**
 * @param {Jar} jar
 * @param {AbortSignal} closed
 */
export function visitorsSection(jar, closed) {
  // It scrolls, so the keyboard must be able to reach it.
  const list = h("ul", { class: "visitors", tabindex: 0, "aria-label": t("keeper.here") });
  const more = hint();

  /** @param {Visitor} visitor */
  async function remove({ id, name }) {
    if (await ask(t("keeper.removeQuestion", { name }), { remove: t("keeper.remove") })) {
      await jar.send({ type: "remove", visitor: id });
    }
  }

  /** @param {Visitor} visitor */
  function sanctions(visitor) {
    const { id, name, muted } = visitor;
    /** @type {(slot: string, verb: string, work: () => Promise<unknown>) => HTMLElement} */
    const action = (slot, verb, work) =>
      Object.assign(
        key(t(verb), () => attempt(work())),
        { id: `${slot}-${id}`, ariaLabel: `${t(verb)}: ${name}` },
      );
    return [
      action("mute", muted ? "keeper.unmute" : "keeper.mute", () =>
        jar.send({ type: "mute", visitor: id, muted: !muted }),
      ),
      action("remove", "keeper.remove", () => remove(visitor)),
    ];
  }

  /** @param {Visitor} visitor */
  function entry(visitor) {
    const marks = { you: visitor.id === jar.you.id, keeper: visitor.role === "keeper", muted: visitor.muted };
    const notes = Object.entries(marks).flatMap(([mark, applies]) => (applies ? [t(`keeper.mark.${mark}`)] : []));
    const words = h("span", {}, h("bdi", {}, visitor.name), " ", h("small", {}, notes.join(", ")));
    return h(
      "li",
      {},
      swatch(visitor.colour),
      words,
      ...(jar.you.role === "keeper" && !marks.keeper && !marks.you ? sanctions(visitor) : []),
    );
  }

  function render() {
    const { count, visitors } = jar.link === "live" ? jar.presence : { count: 0, visitors: [] };
    const focused = list.contains(document.activeElement) ? document.activeElement : null;
    fill(list, ...visitors.map(entry));
    if (focused) (document.getElementById(focused.id) ?? list).focus({ preventScroll: true });
    setText(more, count > visitors.length ? t("keeper.more", { count: count - visitors.length }) : "");
  }

  jar.on(["presence", "you", "link"], render, closed);
  render();
  return section(t("keeper.here"), list, more);
}
