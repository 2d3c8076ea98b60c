/** The paper tape that tells who did what, offers Undo for whatever replaced the cells, and leads to finds. */

import { knownColour, WILD } from "../base/colour.js";
import { byId, colourName, fill, h, swatch } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { formatBoth, hasText, loadNames, objectName, t, wordFor } from "../lang/index.js";
import { DRAWING } from "../link/policy.js";
import { attempt, notify } from "./notices.js";

/** @import { App } from "../app.js" */
/** @import { Find, LogEntry } from "../link/messages.js" */

const LINES = 14;
/** What the server calls whoever gives a command over HTTP without a name. */
const NAMELESS = "A program";
/** Some gestures must also stop the jar first, or wake it afterwards. That is part of their line, if it is this prompt. */
const ONE_GESTURE = { stop: ["restore", "load", "step", "jump"], start: ["stamp", "reseed"], ms: 1000 };

/** @param {LogEntry} entry */
function isErasure({ action, values }) {
  return (action === "set" && values?.alive === false) || (action === "patch" && values?.population === 0);
}

/**
 * The settings that an entry changed, in words. Empty where the page has no words for one of them.
 * @param {LogEntry} entry
 */
function settingsOf({ values }) {
  const told = Object.entries(values ?? {}).filter(([setting]) => setting !== "size" || values?.edge !== "plane");
  const phrases = told.map(([setting, value]) => {
    const key = [`setting.${setting}.${value}`, `setting.${setting}`].find(hasText);
    return key && t(key, setting === "size" ? value : { value: setting === "edge" ? wordFor("edge", value) : value });
  });
  return phrases.every(Boolean) ? formatBoth(/** @type {string[]} */ (phrases)) : "";
}

/**
 * The word that picks one of an action's sentences.
 * @param {LogEntry} entry
 */
function variantOf(entry) {
  const { action, detail, colour } = entry;
  if (isErasure(entry)) return "erased";
  if (action === "configure") return settingsOf(entry) && "settings";
  return action === "find" && knownColour(colour) === WILD ? "wild" : action === "stamp" && detail;
}

/**
 * Whoever did something, for a sentence. The isolates keep a right-to-left name from reordering the words around it.
 * @param {LogEntry["actor"]} actor
 */
export function actorName(actor) {
  return actor ? `\u2068${actor === NAMELESS ? t("log.aProgram") : actor}\u2069` : t("log.theJar");
}

/**
 * An entry as a sentence, such as "Ada reseeded". It is the page's own: a pattern's name is told only where the page
 * has words for it, since a file may be called anything.
 * @param {LogEntry} entry
 */
export function tell(entry) {
  const { action, actor, generation, detail, colour, values } = entry;
  const name = actorName(actor);
  const key = [`log.${action}.${variantOf(entry)}`, `log.${action}`].find(hasText) ?? "log.other";
  const count = values?.cells ?? values?.count ?? 1;
  const settings = action === "configure" ? settingsOf(entry) : "";
  return t(key, { name, generation, count, settings, colour: colourName(colour), thing: objectName(detail) ?? "" });
}

/**
 * The badge of the colour that an entry is about, if it has one.
 * @param {LogEntry} entry
 */
export function badge({ colour }) {
  return knownColour(colour) !== WILD && swatch(colour);
}

/**
 * Whether a start or a stop only served the command beside it.
 * @param {LogEntry} entry
 * @param {LogEntry[]} entries
 */
function isPartOfAnother({ action, seq, actor, time }, entries) {
  if (action !== "start" && action !== "stop") return false;
  const beside = action === "stop" ? seq + 1 : seq - 1;
  const other = entries.find((entry) => entry.seq === beside && ONE_GESTURE[action].includes(entry.action));
  return other?.actor === actor && Math.abs(other.time - time) < ONE_GESTURE.ms;
}

/**
 * Newest first, with each run of the same deed by the same person folded into its last entry. While several people
 * draw, their turns do not break each other's runs, though their own other deeds do.
 * @param {LogEntry[]} entries oldest first
 */
export function folded(entries) {
  /** @type {(LogEntry & {times: number})[]} */
  const lines = [];
  const isDrawing = (/** @type {LogEntry} */ { action }) => DRAWING.includes(action);
  for (const entry of entries.toReversed()) {
    if (isPartOfAnother(entry, entries)) continue;
    const last = lines.findLast((line) => !isDrawing(entry) || !isDrawing(line) || line.actor === entry.actor);
    const isSame = last && tell(last) === tell(entry) && (isDrawing(entry) || last.detail === entry.detail);
    // What an Undo leads to must stay in sight, except in a run of moves of one small pattern.
    if (isSame && (!entry.undo || (last.undo && entry.action === "patch" && !isErasure(entry)))) last.times++;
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
  const { jar, deeds } = app;
  const paper = byId("log");

  /** @param {LogEntry} entry */
  const takeBack = (entry) => attempt(deeds.takeBack(entry));

  /** The second half of a double click may meet another link in the same place. */
  const link = (/** @type {string} */ id, /** @type {string} */ label, /** @type {() => unknown} */ follow) =>
    h("button", { type: "button", id, onclick: ({ detail }) => detail < 2 && follow() }, t(label));

  function render() {
    // A link that is replaced while it is being pressed would lose its click.
    if (paper.querySelector("button:active")) return;
    const lines = folded(jar.log).slice(0, LINES);
    const undoable = jar.forbids("restore") ? null : lines.find(({ undo }) => undo);
    const focused = paper.contains(document.activeElement) && document.activeElement?.id;
    const items = lines.map((entry) => {
      const { times, action, find } = entry;
      return h(
        "li",
        { "data-action": action },
        badge(entry),
        tell(entry),
        times > 1 && `\u00a0×${times}`,
        entry === undoable && link("log-undo", "common.undo", () => takeBack(entry)),
        find && link(`log-find-${find.apgcode}`, "find.show", () => goToFind(app, find)),
      );
    });
    fill(paper, ...items, lines.length < 3 && h("li", { class: "first-line" }, t("log.begins")));
    if (focused) (document.getElementById(focused) ?? paper.querySelector("button"))?.focus();
  }

  /** @param {LogEntry[]} news */
  function offerUndo(news) {
    const entry = news.findLast(({ undo, actor }) => undo && actor !== null);
    if (!entry) return;
    document.querySelector(".notice[data-topic=undo]")?.remove();
    // In a nearly empty jar even turning a glider has an `undo`, which is no news.
    const isNews = DRAWING.includes(entry.action) ? isErasure(entry) : entry.action !== "restore";
    if (!isNews || jar.forbids("restore")) return;
    notify(tell(entry), { topic: "undo", action: { label: t("common.undo"), run: () => takeBack(entry) } });
  }

  /** @param {LogEntry[]} news */
  function celebrate(news) {
    const entry = news.findLast(({ find, colour }) => find && colour !== WILD && colour === jar.ownColour);
    const find = entry?.find;
    if (!find) return;
    const action = { label: t("find.show"), run: () => goToFind(app, find) };
    notify(t("find.yours", { thing: objectName(entry.detail) ?? find.apgcode }), { topic: "find", action });
  }

  jar.on("log", async (news) => {
    render();
    if (news.length > 0 && preferences.motion !== "calm") paper.animate({ translate: ["0 -18px", "0 0"] }, 200);
    offerUndo(news);
    if (!jar.log.some(({ action }) => action === "find" || action === "sow")) return;
    await loadNames();
    render();
    celebrate(news);
  });
  paper.addEventListener("pointerup", () => setTimeout(render));
  jar.on(["status", "you", "link"], render);
  preferences.on("change", render);
  render();
}
