/** A WebSocket that comes back by itself, and answers every request one way or another. */

import { Emitter } from "../base/emitter.js";
import { Refusal } from "./messages.js";

/** @import { Ack } from "./messages.js" */
/** @typedef {"connecting" | "live" | "reconnecting" | "offline" | "removed" | "gone"} LinkState */

/** Close codes after which coming back would be wrong. @type {Record<number, LinkState>} */
const FINAL = { 4003: "removed", 4004: "gone" };
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 10_000;
/** An overloaded server may let a page in and drop it again, which must not reset the backoff. */
const STABLE_MS = 5000;
const FAILURES_UNTIL_OFFLINE = 4;
/** A page cannot see pings, so after this much silence it asks something, and gives up after as much again. */
const SILENCE_MS = 8000;
const MOST_UNANSWERED = 256;

/** @typedef {{state: LinkState, message: any, unreachable: void}} Events */

/** @extends {Emitter<Events>} */
export class Socket extends Emitter {
  /** @type {LinkState} */
  state = "connecting";
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (ack: Ack) => void, reject: (refusal: Refusal) => void}>} */
  #unanswered = new Map();
  #address;
  #lastId = 0;
  #failures = 0;
  #liveSince = 0;
  #retryTimer = 0;
  #silentChecks = 0;

  /** @param {() => string} address asked anew for each connection */
  constructor(address) {
    super();
    this.#address = address;
    setInterval(() => this.#checkSilence(), SILENCE_MS);
    addEventListener("online", () => this.#wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
  }

  /** Connects, in place of any connection that there is. */
  open() {
    this.#drop();
    if (this.state === "live") this.#enter("reconnecting");
    const socket = new WebSocket(this.#address());
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(typeof data === "string" ? JSON.parse(data) : data);
    socket.onclose = ({ code }) => (FINAL[code] ? this.end(FINAL[code]) : this.#retry());
    this.#socket = socket;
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
      this.#socket.send(JSON.stringify({ ...message, id }));
    });
  }

  /** @param {any} message */
  #receive(message) {
    this.#silentChecks = 0;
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
    clearTimeout(this.#retryTimer);
    this.#retryTimer = 0;
    this.#silentChecks = 0;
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
    this.#retryTimer = setTimeout(() => this.open(), longest * (0.5 + Math.random() / 2));
    this.#enter(
      (!wasLive && this.#failures > FAILURES_UNTIL_OFFLINE) || !navigator.onLine ? "offline" : "reconnecting",
    );
    if (!wasLive) this.emit("unreachable");
  }

  #wake() {
    if (this.#retryTimer) this.open();
    else this.#probe();
  }

  #checkSilence() {
    if (!this.#socket) return;
    if (++this.#silentChecks === 2) this.#probe();
    else if (this.#silentChecks > 2) this.#retry();
  }

  /** Hiding the cursor is the cheapest message that gets an answer, and any answer will do. */
  #probe() {
    this.#silentChecks = Math.max(this.#silentChecks, 1);
    this.send({ type: "cursor", x: null, y: null }).catch(() => {});
  }

  /** @param {LinkState} state */
  #enter(state) {
    if (state === this.state) return;
    this.state = state;
    this.emit("state", state);
  }
}
