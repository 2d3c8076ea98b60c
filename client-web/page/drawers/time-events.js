/** The Time drawer's list of what has happened. Each row leads to its moment. */

import { fill, h, key, section } from "../base/dom.js";
import { showFind } from "../glass/history.js";
import { formatTime, t } from "../lang/index.js";
import { compareMoments } from "../link/messages.js";
import { attempt } from "../machine/notices.js";
import { badge, folded, tell } from "../machine/paper-log.js";

/** @import { App } from "../app.js" */
/** @import { Timeline } from "../glass/history.js" */
/** @import { LogEntry } from "../link/messages.js" */

/** A run of drawing folds into one row, so it may take several pages to find some rows. */
const LOOKING_BACK = { rows: 20, eventsPerPage: 500, mostPages: 4 };
/** New events push old ones out past this, unless the visitor has asked for more. */
const MOST_EVENTS = 3000;

/**
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function eventsSection(app, closed) {
  const { jar, scene } = app;
  const list = h("ol", { class: "events" });
  const earlierKey = key(t("time.earlier"), () => attempt(lookBack(rows().length + LOOKING_BACK.rows)));
  /** Oldest first, with none missing from `before` on. @type {LogEntry[]} */
  let events = [];
  /** What asks for the page before them; null where there is none. @type {number | null} */
  let before = null;
  let listed = "";

  function rows() {
    // The timeline holds what was done. Only the log tells what came of it.
    const outcomes = jar.log.filter(({ action }) => action === "lead" || action === "find");
    return folded([...events, ...outcomes].sort(compareMoments));
  }

  /** @param {number} wantedRows */
  async function lookBack(wantedRows) {
    for (let pages = 0; before !== null && pages < LOOKING_BACK.mostPages && rows().length < wantedRows; pages++) {
      const query = { before, limit: LOOKING_BACK.eventsPerPage };
      /** @type {Timeline} */
      const page = await jar.requestJson("/timeline", { query, signal: closed });
      // A second press, or a flood of news, has moved the start meanwhile.
      if (before !== query.before) return;
      events = [...page.events, ...events];
      before = page.next_before;
      render();
    }
  }

  /** @param {Timeline} newest */
  function add(newest) {
    const start = newest.next_before;
    const joinsOn = start !== null && events.some(({ seq }) => seq >= start - 1);
    const most = Math.max(MOST_EVENTS, events.length);
    events = [...events.filter(({ seq }) => joinsOn && seq < start), ...newest.events];
    if (!joinsOn) before = start;
    if (events.length > most) {
      const cut = events[events.length - most].seq;
      events = events.filter(({ seq }) => seq >= cut);
      before = cut;
    }
    render();
  }

  /** @param {LogEntry & {times: number}} event */
  function row(event) {
    const { seq, generation, action, undo, find, times } = event;
    const id = `event-${seq}-${generation}-${action}`;
    const text = h("span", {}, badge(event), " ", tell(event), times > 1 && ` ×${times}`);
    const onclick = () => attempt(find ? showFind(app, find) : scene.visit(event));
    const justBefore = undo && key(t("time.before"), () => attempt(scene.visit(undo)));
    return h(
      "li",
      {},
      h("button", { type: "button", id, onclick }, h("time", {}, formatTime(event.time)), text),
      justBefore && Object.assign(justBefore, { id: `${id}-before`, ariaLabel: `${t("time.before")}: ${tell(event)}` }),
    );
  }

  function render() {
    if (before === null && document.activeElement === earlierKey)
      list.querySelector("button")?.focus({ preventScroll: true });
    earlierKey.hidden = before === null;
    const all = rows();
    const contents = JSON.stringify([all.length, all[0], all.at(-1)]);
    // A row that is replaced while it is being pressed would lose its click.
    if (contents === listed || list.querySelector("button:active")) return;
    listed = contents;
    const focused = list.contains(document.activeElement) && document.activeElement?.id;
    fill(
      list,
      ...all.map(row),
      all.length === 0 && before === null && h("li", { class: "hint" }, t("time.nothingYet")),
    );
    if (focused) (document.getElementById(focused) ?? list.querySelector("button"))?.focus({ preventScroll: true });
  }

  list.addEventListener("pointerup", () => setTimeout(render));
  return {
    element: section(t("time.events"), list, earlierKey),
    add,
    /** Looks back far enough to be worth reading. */
    fillUp: () => lookBack(LOOKING_BACK.rows),
  };
}
