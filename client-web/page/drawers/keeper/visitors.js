/** Who is here, and on a plane the way to each. A keeper can find any of them, however large the crowd, and mute or remove them. */

import { throttled } from "../../base/animation.js";
import { field, h, key, section, setText, swatch } from "../../base/dom.js";
import { isPlane } from "../../base/geometry.js";
import { matches } from "../../base/text.js";
import { t } from "../../lang/index.js";
import { blocked } from "../../link/messages.js";
import { ask } from "../../machine/ask.js";
import { explain } from "../../machine/notices.js";
import { CLOSE_UP } from "../../machine/signs.js";
import { followPresence, peopleList, personKey } from "./people.js";

/** @import { Visitor } from "../../link/messages.js" */
/** @typedef {{visitors: Visitor[], next_after: number | null}} Page */

/** Fewer than this are found at a glance. */
const WORTH_SEARCHING = 8;
const TYPING_MS = 250;

/**
 * @param {import("../../app.js").App} app
 * @param {AbortSignal} closed
 */
export function visitorsSection({ jar, scene, camera, drawers }, closed) {
  const list = peopleList(t("keeper.here"));
  const search = h("input", { type: "search", oninput: throttled(() => turnTo(0), TYPING_MS) });
  const searching = field(t("keeper.search"), search);
  const remark = h("p", { class: "hint", role: "status" });
  const next = key("", () => turnTo(page?.next_after ?? 0));
  /** Of a crowd the feed names only some, so a keeper asks for them a page at a time. @type {Page | null} */
  let page = null;
  let after = 0;
  let lastAsked = 0;

  const isKeeper = () => jar.you.role === "keeper";
  const needsPages = () => isKeeper() && jar.link === "live" && jar.presence.count > jar.presence.visitors.length;

  /** @param {number} id the last one before the page */
  function turnTo(id) {
    after = id;
    list.element.scrollTop = 0;
    return refresh();
  }

  async function refresh() {
    const asked = ++lastAsked;
    try {
      const query = { name: search.value, after };
      const fresh = needsPages() ? await jar.requestJson("/visitors", { query, signal: closed }) : null;
      if (asked !== lastAsked) return;
      page = fresh;
      render();
    } catch (error) {
      setText(remark, await explain(error));
    }
  }

  /** @param {Visitor} visitor */
  async function remove({ id, name }) {
    if (!(await ask(t("keeper.removeQuestion", { name }), { remove: t("keeper.remove") }))) return;
    await jar.send({ type: "remove", visitor: id });
    jar.emit("sanctions");
  }

  /** @param {Visitor} visitor */
  async function switchMute({ id, muted }) {
    await jar.send({ type: "mute", visitor: id, muted: !muted });
    jar.emit("sanctions");
  }

  /** @param {Visitor} visitor */
  async function goTo({ id, name }) {
    const place = jar.whereabouts.get(id);
    if (!place) throw blocked(t("endless.unseen", { name }));
    scene.goLive();
    drawers.makeRoom();
    camera.reveal(place, CLOSE_UP);
  }

  /** @param {Visitor} visitor */
  function entry(visitor) {
    const { id, name, muted } = visitor;
    const marks = { you: id === jar.you.id, keeper: visitor.role === "keeper", muted };
    const notes = Object.entries(marks).flatMap(([mark, applies]) => (applies ? [t(`keeper.mark.${mark}`)] : []));
    const maySanction = isKeeper() && !marks.keeper && !marks.you;
    const mayBeFar = jar.status && isPlane(jar.status) && !marks.you;
    return h(
      "li",
      {},
      swatch(visitor.colour),
      h("span", {}, h("bdi", {}, name), " ", h("small", {}, notes.join(", "))),
      mayBeFar && personKey(`go-${id}`, "endless.goTo", name, () => goTo(visitor)),
      maySanction && personKey(`mute-${id}`, muted ? "keeper.unmute" : "keeper.mute", name, () => switchMute(visitor)),
      maySanction && personKey(`remove-${id}`, "keeper.remove", name, () => remove(visitor)),
    );
  }

  function render() {
    const { count, visitors } = jar.link === "live" ? jar.presence : { count: 0, visitors: [] };
    if (!needsPages()) page = null;
    searching.hidden = !isKeeper() || (count < WORTH_SEARCHING && search.value === "");
    const wanted = searching.hidden ? "" : search.value;
    const shown = page?.visitors ?? visitors.filter(({ name }) => matches(name, wanted));
    list.show(shown.map(entry));
    next.hidden = !page || (page.next_after === null && after === 0);
    setText(next, t(page?.next_after ? "keeper.nextPage" : "keeper.firstPage"));
    const unnamed = page ? 0 : count - visitors.length;
    const foundNobody = wanted !== "" && shown.length === 0;
    setText(remark, unnamed > 0 ? t("keeper.more", { count: unnamed }) : foundNobody ? t("keeper.nobody") : "");
  }

  jar.on(["presence", "link", "status"], render, closed);
  jar.on(["you", "sanctions"], refresh, closed);
  followPresence(jar, refresh, closed);
  render();
  refresh();
  const element = section(t("keeper.here"), searching, list.element, remark, next);
  element.classList.add("visitors");
  return element;
}
