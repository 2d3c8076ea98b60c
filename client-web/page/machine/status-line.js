/** The line under the glass: what the jar is doing and why, with the one thing most worth doing about it. */

import { animate } from "../base/animation.js";
import { byId, colourName, setText } from "../base/dom.js";
import { contains, counted, isPlane, whole } from "../base/geometry.js";
import { preferences } from "../base/preferences.js";
import { hasText, loadNames, t } from "../lang/index.js";
import { jarPath } from "../link/identity.js";
import { DRAWING } from "../link/policy.js";
import { attempt } from "./notices.js";
import { goToFind, tell } from "./paper-log.js";
import { playersOf } from "./tally.js";

/** @import { App } from "../app.js" */
/** @import { LogEntry } from "../link/messages.js" */
/** @typedef {{text: string, offer?: [label: string, run: () => unknown]}} Line */

/** What repeats is called ash only where there is more of it than this, and nobody has drawn for this long. */
const ASH = { leastCells: 30, afterSeconds: 60 };
/** What the jar does by itself is told here too, for this long: the eyes are on the glass, and a phone shows no log. */
const HEADLINE = { actions: ["lead", "find", "sow"], ms: 6000 };

/**
 * Whether the cells of a dozing jar are what a soup has left, and not something that was just made.
 * @param {App["jar"]} jar
 */
function isAsh({ log, replica, status }) {
  const made = log.findLast(({ action }) => DRAWING.includes(action) || action === "load" || action === "reseed");
  const isByHand = made !== undefined && made.action !== "reseed";
  const isFresh = isByHand && replica.generation - made.generation < ASH.afterSeconds * (status?.rate ?? 1);
  return replica.population > ASH.leastCells && !isFresh;
}

/**
 * As the log has it, except that a new leader is named by who plays it now.
 * @param {App["jar"]} jar
 * @param {LogEntry} entry
 */
function headlineText(jar, entry) {
  const { action, colour } = entry;
  if (action !== "lead" || !colour) return tell(entry);
  if (colour === jar.ownColour) return t("state.ownLead");
  const players = playersOf(jar, colour);
  return players ? t("state.lead", { colour: colourName(colour), players }) : tell(entry);
}

/** @param {App} app */
export function mountStatusLine(app) {
  const { jar, scene, camera, editor, deeds, coverage, glass } = app;
  const takeSample = async () => (await import("../link/sample.js")).takeSample(app);
  /** @type {LogEntry | null} */
  let headline = null;
  let headlineTimer = 0;

  /** The server is asked only once a sample would be offered. */
  async function askAboutSamples() {
    if (jar.link !== "live" || !jar.forbids("clear")) return;
    jar.maySample = await (await import("../link/makers.js")).mayMakeJars(jar);
    render();
  }

  /** @param {LogEntry | null} entry */
  function announce(entry) {
    headline = entry;
    clearTimeout(headlineTimer);
    if (entry) headlineTimer = setTimeout(announce, HEADLINE.ms, null);
    render();
  }

  function sparkSomewhere() {
    const { x, y, width, height } = camera.visible;
    const within = (/** @type {number} */ side) => Math.floor(side * (0.25 + Math.random() / 2));
    editor.sparkAt({ x: x + within(width), y: y + within(height) });
  }

  /** What a lively jar is doing. A newcomer is first told what it is. */
  function situation() {
    const { status, vitals } = jar;
    if (vitals?.reseed_in_ms) return t("state.reseeding");
    if (!jar.hasActed) return t(status?.rule === "B3/S23" ? "state.intro" : "state.introOtherRule");
    const stopped = `state.stopped.${status?.reason}`;
    if (!status?.running) return t(hasText(stopped) ? stopped : "state.stopped");
    if (vitals?.mood !== "dozing") return t("state.running");
    return t(isAsh(jar) ? "state.ash" : "state.repeating");
  }

  /** @returns {Line} */
  function line() {
    const { status, link, vitals } = jar;
    if (link === "gone")
      return { text: t("state.gone"), offer: [t("state.toMain"), () => location.assign(jarPath("main"))] };
    if (link === "removed") return { text: t("state.removed"), offer: [t("state.knock"), () => jar.connect()] };
    if (link !== "live" || !status) return { text: t(`state.${link}`) };
    if (jar.isStalled) return { text: t("state.stalled") };
    if (scene.held) {
      const text = t(scene.rewound && coverage.far ? "state.heldFar" : "state.held");
      return { text, offer: [t("time.live"), () => scene.goLive()] };
    }
    if (!status.available) return { text: t("state.unavailable") };
    /** @type {Line["offer"]} */
    const sample = jar.maySample && jar.forbids("clear") ? [t("time.sample"), () => attempt(takeSample())] : undefined;
    const watching = jar.forbids("toggle") !== null;
    if (editor.ghost && watching)
      return { text: t(jar.maySample ? "state.cannotPlace" : "forbidden.watch"), offer: sample };
    if (editor.ghost) return { text: t(editor.ghost.tooLarge ? "ghost.tooLarge" : "state.placing") };
    if (jar.muted) return { text: t("forbidden.muted"), offer: sample };
    if (editor.sign) return { text: t("state.signing") };
    if (status.reason === "outgrown") return { text: t("state.outgrown") };
    if (coverage.far) return { text: t("state.far") };
    if (editor.tooFine && !watching) return { text: t("state.tooFine") };
    /** @type {Line["offer"]} */
    const reset = deeds.offersReset ? [t("bench.reset"), () => attempt(deeds.reset())] : undefined;
    if (!jar.isLively) {
      if (jar.forbids("start"))
        return { text: t(watching ? "state.awaitingKeeper" : "state.drawMeanwhile"), offer: sample };
      // A fresh sample looks just like the jar that it was taken from.
      return { text: t(jar.you.role === "keeper" ? "state.yours" : "state.awaitingStart"), offer: reset ?? sample };
    }
    // A newcomer's invitation matters more.
    if (headline && status.running && (jar.hasActed || watching)) {
      const { find } = headline;
      const text = headlineText(jar, headline);
      if (find) return { text, offer: [t("find.show"), () => goToFind(app, find)] };
      return watching ? { text, offer: sample } : { text };
    }
    if (watching) return { text: `${situation()} ${t("try.watching")}`, offer: sample };
    if (reset) return { text: situation(), offer: reset };
    const isQuiet = !status.running || vitals?.mood === "dozing";
    if (isQuiet && !editor.launches) return { text: situation(), offer: [t("state.spark"), sparkSomewhere] };
    const invitation = editor.tool === "spark" && (isQuiet || !jar.hasActed) ? "try.firstSpark" : `try.${editor.tool}`;
    // Where a visitor may draw, a sample is the lesser invitation, and a phone has no room for both.
    return { text: `${situation()} ${t(invitation)}` };
  }

  function render() {
    const { text, offer } = line();
    setText(byId("state"), text);
    const button = byId("offer");
    button.hidden = !offer;
    setText(button, offer?.[0] ?? "");
    button.onclick = offer?.[1] ?? null;
    document.body.toggleAttribute("data-held", scene.held !== null);
  }

  function renderFacts() {
    const shape = scene.picture?.shape;
    if (!shape) return;
    const { aim, selection } = editor;
    const cell = aim && contains(whole(shape), aim) ? aim : isPlane(shape) && camera.middle;
    const at = cell && counted(cell, shape);
    const place = selection ? `${selection.width}×${selection.height}` : at && `${at.x}, ${at.y}`;
    const size = isPlane(shape) ? t("edge.plane") : `${shape.width}×${shape.height}`;
    const steadied = glass.steadied && jar.status?.running && !scene.held;
    const facts = [steadied && t("state.steadied"), place, size, shape.rule];
    setText(byId("facts"), facts.filter(Boolean).join("  ·  "));
  }

  jar.on(["status", "link", "stalled", "you", "vitals", "acted", "log"], render);
  jar.on(["status", "link", "you"], () => attempt(askAboutSamples()));
  jar.on("log", (news) => {
    const entry = news.findLast(({ action }) => HEADLINE.actions.includes(action));
    if (entry) loadNames().then(() => announce(entry));
  });
  scene.on("held", render);
  editor.on("change", render);
  deeds.on("change", render);
  coverage.on("change", render);
  preferences.on("change", render);
  scene.on("picture", () => animate(renderFacts));
  camera.on("move", () => animate(renderFacts));
  editor.on(["aim", "change"], () => animate(renderFacts));
  render();
}
