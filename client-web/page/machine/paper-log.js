/** The paper tape that tells who did what, offers Undo for whatever replaced the cells, and leads to finds. */

import { knownColour, WILD } from "../base/colour.js";
import { byId, colourName, fill, h, swatch } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { hasText, t } from "../lang/index.js";
import { DRAWING } from "../link/policy.js";
import { attempt, notify } from "./notices.js";

/** @import { App } from "../app.js" */
/** @import { Find, LogEntry, Moment } from "../link/messages.js" */

const LINES = 14;

/**
 * An entry as a sentence, such as "Ada reseeded". It is the page's own: a pattern's name is told only where the page
 * has words for it, since a file may be called anything.
 * @param {LogEntry} entry
 */
export function tell({ action, actor, generation, detail, colour }) {
  // The isolates keep a right-to-left name from reordering the sentence around it.
  const name = actor ? `\u2068${actor}\u2069` : t("log.theJar");
  const variant = action === "find" && knownColour(colour) === WILD ? "wild" : action === "stamp" && detail;
  const key = [`log.${action}.${variant}`, `log.${action}`].find(hasText) ?? "log.other";
  return t(key, { name, generation, colour: colourName(colour), thing: detail ?? "" });
}

/**
 * The badge of the colour that an entry is about, if it has one.
 * @param {LogEntry} entry
 */
export function badge({ colour }) {
  return knownColour(colour) !== WILD && swatch(colour);
}

/**
 * Newest first, with each run of the same deed by the same person folded into its last entry. While several people
 * draw, their turns do not break each other's runs.
 * @param {LogEntry[]} entries oldest first
 */
export function folded(entries) {
  /** @type {(LogEntry & {times: number})[]} */
  const lines = [];
  const isDrawing = (/** @type {LogEntry} */ { action }) => DRAWING.includes(action);
  for (const entry of entries.toReversed()) {
    const runStart = isDrawing(entry) ? lines.findLastIndex((line) => !isDrawing(line)) + 1 : -1;
    const same = lines
      .slice(runStart)
      .find((line) => tell(line) === tell(entry) && (isDrawing(entry) || line.detail === entry.detail));
    if (same && !entry.undo) same.times++;
    else lines.push({ ...entry, times: 1 });
  }
  return lines;
}

/**
 * @param {App} app
 * @param {Find} find
 */
export function goToFind(app, find) {
  return attempt(import("../glass/history.js").then(({ showFind }) => showFind(app, find)));
}

/** @param {App} app */
export function mountPaperLog(app) {
  const { jar, scene } = app;
  const paper = byId("log");

  /** @param {Moment} moment */
  async function restore({ seq, generation }) {
    if (await attempt(jar.command({ type: "restore", seq, generation }))) scene.goLive();
  }

  /** @type {(id: string, label: string, onclick: () => unknown) => HTMLElement} */
  const link = (id, label, onclick) => h("button", { type: "button", id, onclick }, t(label));

  function render() {
    // A link that is replaced while it is being pressed would lose its click.
    if (paper.querySelector("button:active")) return;
    const lines = folded(jar.log).slice(0, LINES);
    const undoable = jar.forbids("restore") ? null : lines.find(({ undo }) => undo);
    const focused = paper.contains(document.activeElement) && document.activeElement?.id;
    const items = lines.map((entry) => {
      const { undo, times, detail, action, find } = entry;
      return h(
        "li",
        { "data-action": action },
        badge(entry),
        tell(entry),
        action === "configure" && detail && ` (${detail})`,
        times > 1 && `\u00a0×${times}`,
        entry === undoable && undo && link("log-undo", "common.undo", () => restore(undo)),
        find && link(`log-find-${find.apgcode}`, "find.show", () => goToFind(app, find)),
      );
    });
    fill(paper, ...items, lines.length < 3 && h("li", { class: "first-line" }, t("log.begins")));
    if (focused) (document.getElementById(focused) ?? paper.querySelector("button"))?.focus();
  }

  /** @param {LogEntry[]} news */
  function offerUndo(news) {
    const entry = news.findLast(({ undo, actor, action }) => undo && actor !== null && action !== "restore");
    const undo = entry?.undo;
    if (!undo || jar.forbids("restore")) return;
    notify(tell(entry), { topic: "undo", action: { label: t("common.undo"), run: () => restore(undo) } });
  }

  /** @param {LogEntry[]} news */
  function celebrate(news) {
    const entry = news.findLast(({ find, colour }) => find && colour !== WILD && colour === jar.ownColour);
    const find = entry?.find;
    if (!find) return;
    const action = { label: t("find.show"), run: () => goToFind(app, find) };
    notify(t("find.yours", { thing: entry.detail ?? find.apgcode }), { topic: "find", action });
  }

  jar.on("log", (news) => {
    render();
    if (news.length > 0 && preferences.motion !== "calm") paper.animate({ translate: ["0 -18px", "0 0"] }, 200);
    offerUndo(news);
    celebrate(news);
  });
  paper.addEventListener("pointerup", () => setTimeout(render));
  jar.on(["status", "you", "link"], render);
  preferences.on("change", render);
  render();
}
