/** Telling the visitor things: news on the glass, and refusals beside whatever was just used. */

import { byId, h, key } from "../base/dom.js";
import { clamp, intersect } from "../base/geometry.js";
import { hasText, t } from "../lang/index.js";
import { Refusal } from "../link/messages.js";

/** @import { Cause } from "../lang/causes.js" */

const GLANCE_MS = 2000;
const BRIEF_MS = 3500;
const LASTING_MS = 10_000;
const MOST_NOTICES = 2;
const MOST_WARNINGS = 3;
/** In CSS pixels: how far a refusal keeps from the finger, and from the window's rim or a notice. */
const CLEARANCE = { finger: 30, rim: 8 };
/** A module that cannot be fetched fails with a plain TypeError, which only its wording tells from a bug. */
const NOT_FETCHED = /imported module|module script/;

/**
 * @param {string} text
 * @param {{lasting?: boolean, topic?: string, action?: {label: string, run: () => unknown}}} [options] a notice replaces
 *   an older one of its `topic`
 */
export function notify(text, { lasting = false, topic = text, action } = {}) {
  const board = byId("notices");
  const notice = h("div", { class: "notice", "data-topic": topic }, h("span", {}, text));
  if (action) {
    const run = () => {
      notice.remove();
      action.run();
    };
    notice.append(key(action.label, run, { primary: true }));
  }
  [...board.children].find((old) => old.getAttribute("data-topic") === topic)?.remove();
  if (board.children.length >= MOST_NOTICES) board.firstElementChild?.remove();
  board.append(notice);
  placeRefusal();
  setTimeout(() => notice.remove(), lasting || action ? LASTING_MS : BRIEF_MS);
}

/** Where the visitor last pressed, which is where they are looking. @type {{x: number, y: number} | null} */
let lastPress = null;
/** What the refusal is about. */
let refusedAt = { x: 0, y: 0 };
let refusalTimer = 0;

for (const type of ["pointerdown", "keydown", "drop"]) {
  addEventListener(
    type,
    (event) => {
      lastPress = event instanceof MouseEvent ? { x: event.clientX, y: event.clientY } : null;
      byId("refusal").replaceChildren();
    },
    true,
  );
}

/**
 * @param {string} text why something was not done
 * @param {{holdsForMs?: number, control?: Element}} [options] how long that stays true, where it is only a matter of
 *   waiting; and the control at fault, where that is not what was pressed
 */
export function refuse(text, { holdsForMs = Infinity, control } = {}) {
  const balloon = byId("refusal");
  balloon.replaceChildren(h("span", {}, text));
  const focused = document.activeElement === document.body ? null : document.activeElement;
  const box = (control ?? focused ?? byId("cells")).getBoundingClientRect();
  refusedAt = (!control && lastPress) || { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  placeRefusal();
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => balloon.replaceChildren(), clamp(holdsForMs, GLANCE_MS, BRIEF_MS + 60 * text.length));
}

/** Above the finger, or else below it, and never over a notice, which may hold an Undo. */
function placeRefusal() {
  const balloon = byId("refusal");
  const { offsetWidth: width, offsetHeight: height } = balloon;
  const { finger, rim } = CLEARANCE;
  const notices = byId("notices").getBoundingClientRect();
  const x = clamp(refusedAt.x - width / 2, rim, innerWidth - width - rim);
  const isClear = (/** @type {number} */ y) => {
    const covered = intersect({ x, y, width, height }, notices);
    return y >= rim && y + height <= innerHeight && covered.width * covered.height === 0;
  };
  const y = [refusedAt.y - height - finger, refusedAt.y + finger].find(isClear) ?? notices.bottom + rim;
  balloon.style.left = `${x}px`;
  balloon.style.top = `${y}px`;
}

/**
 * A cause in the visitor's language. The server's own words are the last resort, for one that this page does not know.
 * @param {Cause | undefined} cause
 * @param {string} message
 * @param {string} headline says less, and is all that can be said where the sentences cannot be fetched
 */
async function inWords(cause, message, headline) {
  try {
    const known = cause && (await (await import("../lang/causes.js")).wordCause(cause));
    const asSent = message && message[0].toUpperCase() + message.slice(1).replace(/([^.!?])$/, "$1.");
    return known || `${headline} ${asSent}`.trim();
  } catch {
    return headline;
  }
}

/**
 * A failure in words.
 * @param {unknown} error
 */
export async function explain(error) {
  if (error instanceof TypeError && NOT_FETCHED.test(error.message)) return t("error.notFetched");
  if (!(error instanceof Refusal)) return t("error.unexpected", { cause: String(error) });
  const { code, cause, message, retryAfterMs = 0, allowanceLeft } = error;
  if (code === "blocked") return message;
  const seconds = Math.ceil(retryAfterMs / 1000);
  if (allowanceLeft !== undefined) return t(seconds ? "allowance.wait" : "allowance.tooMany", { seconds });
  const why = await inWords(cause, message, t(hasText(`error.${code}`) ? `error.${code}` : "error.bad_message"));
  return seconds ? `${why} ${t("error.wait", { count: seconds })}` : why;
}

/**
 * Tells what the server passed over, or had to assume, in reading a file.
 * @param {{warnings?: string[], warning_causes?: Cause[]}} answer
 */
export async function warnOf({ warnings = [], warning_causes: causes = [] }) {
  const shown = warnings.slice(0, MOST_WARNINGS);
  const sentences = await Promise.all(shown.map((message, at) => inWords(causes[at], message, t("notice.warning"))));
  if (sentences.length > 0) notify([...new Set(sentences)].join(" "), { lasting: true, topic: "warning" });
}

/**
 * Waits for something that may be refused, and explains it if it is.
 * @template Value
 * @param {Promise<Value>} work
 * @returns {Promise<Value | null>} null where it failed
 */
export async function attempt(work) {
  try {
    return await work;
  } catch (error) {
    const isCalledOff = error instanceof DOMException && error.name === "AbortError";
    const holdsForMs = error instanceof Refusal ? error.retryAfterMs : undefined;
    // Whoever waits for the outcome does not wait for the words too.
    if (!isCalledOff) explain(error).then((text) => refuse(text, { holdsForMs }));
    return null;
  }
}
