/** The events that led to the jar's present. */

import { isHalt } from "../../glass/history.js";

/** @import { Jar } from "../../link/jar.js" */
/** @import { LogEntry, Moment } from "../../link/messages.js" */

const EVENTS_PER_PAGE = 200;
const MOST_PAGES = 10;

/**
 * The jar's commands, newest first. It ends with null where there are more than are worth reading.
 * @param {Jar} jar
 * @returns {AsyncGenerator<LogEntry | null>}
 */
export async function* commandsBack(jar) {
  let before;
  for (let page = 0; page < MOST_PAGES; page++) {
    /** @type {{events: LogEntry[], next_before: number | null}} */
    const { events, next_before } = await jar.requestJson("/timeline", { query: { before, limit: EVENTS_PER_PAGE } });
    yield* events.filter((event) => !isHalt(event)).reverse();
    if (next_before === null) return;
    before = next_before;
  }
  yield null;
}

/**
 * The `seq` that a `restore` went back to.
 * @param {LogEntry} event
 */
export function returnedTo({ action, values }) {
  return action === "restore" && typeof values?.seq === "number" ? values.seq : null;
}

/**
 * The commands since a moment that going back to it would take back. Those that have been taken back already are not.
 * @param {Jar} jar
 * @param {Moment} moment
 * @returns {Promise<{events: LogEntry[], complete: boolean}>}
 */
export async function commandsSince(jar, moment) {
  const events = [];
  let newest = Infinity;
  for await (const event of commandsBack(jar)) {
    if (!event) return { events, complete: false };
    if (event.seq <= moment.seq) break;
    if (event.seq > newest) continue;
    const seq = returnedTo(event);
    if (seq !== null && seq >= moment.seq) newest = seq;
    else events.push(event);
  }
  return { events, complete: true };
}
