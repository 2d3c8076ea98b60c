/** A WebSocket that comes back by itself, and answers every request one way or another. */

import { Emitter } from "../base/emitter.js";
import { Refusal } from "./messages.js";

/** @import { Ack } from "./messages.js" */
/** @typedef {"connecting" | "live" | "reconnecting" | "offline" | "removed" | "gone" | "closed"} LinkState */

/** Close codes after which coming back would be wrong. @type {Record<number, LinkState>} */
const FINAL = { 4003: "removed", 4004: "gone" };
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 10_000;
/** An overloaded server may let a page in and drop it again, which must not reset the backoff. */
const STABLE_MS = 5000;
const FAILURES_UNTIL_OFFLINE = 4;
/**
 * In seconds. A page cannot see pings, so after some silence it asks something. Where anything that it has asked meets
 * with more silence, it first says so and then gives the connection up.
 */
const SILENCE = { untilAsking: 4, untilStalled: 3, untilGivingUp: 12 };
const MOST_UNANSWERED = 256;

/** @typedef {{state: LinkState, message: any, stalled: void}} Events */
/** @typedef {{address: () => string, isUp: () => Promise<boolean>}} Server `address` is asked anew for each connection */

/** @extends {Emitter<Events>} */
export class Socket extends Emitter {
  /** @type {LinkState} */
  state = "connecting";
  isStalled = false;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (ack: Ack) => void, reject: (refusal: Refusal) => void}>} */
  #unanswered = new Map();
  #server;
  #lastId = 0;
  #failures = 0;
  #liveSince = 0;
  #retryTimer = 0;
  #silenceTimer = 0;
  /** Counted in ticks and not by the clock, so that a page that was suspended does not blame the server. */
  #secondsSilent = 0;
  #secondsUnanswered = 0;

  /** @param {Server} server */
  constructor(server) {
    super();
    this.#server = server;
  }

  /**
   * Connects, in place of any connection that there is.
   * @param {{socket: WebSocket | null, held: Event[]}} [headStart] one that was opened earlier, and its events since
   */
  open(headStart) {
    this.#drop();
    if (this.state === "live") this.#enter("reconnecting");
    const socket = headStart?.socket ?? new WebSocket(this.#server.address());
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(typeof data === "string" ? JSON.parse(data) : data);
    socket.onclose = ({ code }) => (FINAL[code] ? this.end(FINAL[code]) : this.#retry());
    this.#socket = socket;
    this.#silenceTimer = setInterval(() => this.#checkSilence(), 1000);
    for (const event of headStart?.held.splice(0) ?? []) socket.dispatchEvent(event);
  }

  /** @param {LinkState} state why there will be no further connection */
  end(state) {
    this.#drop();
    this.#enter(state);
  }

  /**
   * @param {{type: string} & Record<string, unknown>} message
   * @returns {Promise<Ack>} rejects with a `Refusal`
   */
  send(message) {
    return new Promise((resolve, reject) => {
      if (this.state !== "live" || !this.#socket) throw new Refusal({ code: "offline" });
      if (this.#unanswered.size >= MOST_UNANSWERED) throw new Refusal({ code: "unavailable" });
      const id = ++this.#lastId;
      this.#unanswered.set(id, { resolve, reject });
      // A socket closes a moment before it says so, which then refuses this with the rest.
      if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(JSON.stringify({ ...message, id }));
    });
  }

  /** @param {any} message */
  #receive(message) {
    this.#endSilence();
    const isAnswer = message.type === "ack" || message.type === "error";
    const asker = isAnswer && this.#unanswered.get(message.id);
    if (asker) {
      this.#unanswered.delete(message.id);
      return message.type === "ack" ? asker.resolve(message) : asker.reject(new Refusal(message));
    }
    this.emit("message", message);
    if (message.type === "welcome") {
      this.#liveSince = performance.now();
      this.#enter("live");
    }
  }

  #drop() {
    clearInterval(this.#silenceTimer);
    clearTimeout(this.#retryTimer);
    this.#retryTimer = 0;
    this.#endSilence();
    if (this.#socket) {
      this.#socket.onmessage = null;
      this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const { reject } of this.#unanswered.values()) reject(new Refusal({ code: "outcome_unknown" }));
    this.#unanswered.clear();
  }

  #retry() {
    const wasLive = this.state === "live";
    if (wasLive && performance.now() - this.#liveSince > STABLE_MS) this.#failures = 0;
    this.#drop();
    // Jitter keeps a crowd from coming back to a restarted server all at once.
    const longest = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#retryTimer = setTimeout(() => this.#reopen(), longest * (0.5 + Math.random() / 2));
    this.#enter(
      (!wasLive && this.#failures > FAILURES_UNTIL_OFFLINE) || globalThis.navigator?.onLine === false
        ? "offline"
        : "reconnecting",
    );
  }

  /** Firefox makes each WebSocket that follows a failed one wait, up to a minute. So none is tried in vain. */
  async #reopen() {
    const timer = this.#retryTimer;
    const isUp = await this.#server.isUp();
    if (timer !== this.#retryTimer) return;
    if (isUp) this.open();
    else this.#retry();
  }

  /** For when the network or the visitor may be back. */
  wake() {
    if (this.#retryTimer) this.#reopen();
    else this.#ask();
  }

  #checkSilence() {
    if (this.state === "live" && this.#unanswered.size === 0) {
      if (++this.#secondsSilent >= SILENCE.untilAsking) this.#ask();
    } else if (++this.#secondsUnanswered >= SILENCE.untilGivingUp) {
      this.#retry();
    } else if (this.state === "live" && this.#secondsUnanswered >= SILENCE.untilStalled) {
      this.#setStalled(true);
    }
  }

  #endSilence() {
    this.#secondsSilent = 0;
    this.#secondsUnanswered = 0;
    this.#setStalled(false);
  }

  /** @param {boolean} isStalled */
  #setStalled(isStalled) {
    if (isStalled === this.isStalled) return;
    this.isStalled = isStalled;
    this.emit("stalled");
  }

  /** Hiding the cursor is the cheapest message that gets an answer, and any answer will do. */
  #ask() {
    this.send({ type: "cursor", x: null, y: null }).catch(() => {});
  }

  /** @param {LinkState} state */
  #enter(state) {
    if (state === this.state) return;
    this.state = state;
    this.emit("state", state);
  }
}
