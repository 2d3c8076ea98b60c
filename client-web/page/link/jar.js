/** The jar as this page knows it: its cells, its settings, who is here, and the way to ask things of it. */

import { animate } from "../base/animation.js";
import { Emitter } from "../base/emitter.js";
import { remember } from "../base/storage.js";
import { t } from "../lang/index.js";
import { Replica } from "../wire/replica.js";
import { request } from "./http.js";
import { deviceToken, keepKey, keyFor, visitorName } from "./identity.js";
import { blocked, Refusal } from "./messages.js";
import { Pacer } from "./pacer.js";
import { permits } from "./policy.js";
import { Socket } from "./socket.js";
import { StepLoad } from "./step-load.js";

/** @import { Options } from "./http.js" */
/** @import { Ack, Hand, LogEntry, Status, Visitor, Vitals } from "./messages.js" */

/** The server clips it: a jar of ordinary size arrives whole, and of a huge one only a corner. */
const FIRST_VIEW = "0,0,1024,1024";
const MISMATCHES_UNTIL_PACKED = 3;
const LOG_LENGTH = 60;

/**
 * @typedef {object} Events
 * @property {void} link the connection's state changed
 * @property {void} status
 * @property {void} you the name, the role or a mute changed
 * @property {"snapshot" | "delta"} frame
 * @property {void} presence
 * @property {{cursors: Hand[], pokes: Hand[]}} hands
 * @property {LogEntry[]} log what has just happened; empty where only the past was filled in
 * @property {void} vitals
 * @property {void} keyRefused the browser is left with no key to this jar
 */

/** @extends {Emitter<Events>} */
export class Jar extends Emitter {
  replica = new Replica();
  /** @type {Status | null} */
  status = null;
  /** @type {Visitor} */
  you = { id: -1, name: "", role: "visitor" };
  /** @type {{count: number, visitors: Visitor[]}} */
  presence = { count: 0, visitors: [] };
  /** Oldest first. @type {LogEntry[]} */
  log = [];
  /** @type {Vitals | null} */
  vitals = null;
  /** @type {"predicted" | "packed"} */
  encoding = "predicted";
  mismatches = 0;

  #socket = new Socket(() => this.#address());
  /** @type {Pacer<any>} */
  #pacer = new Pacer((message) => this.#play(message));
  #pace = (/** @type {number} */ now) => this.#pacer.tick(now);
  #stepLoad = new StepLoad();
  #device = deviceToken();
  /** The last command before this connection: the log tells of earlier ones too, which are no news. */
  #joinedAt = Infinity;

  /**
   * @param {string} name
   * @param {string | null} linkedKey from a keeper link
   */
  constructor(name, linkedKey) {
    super();
    this.name = name;
    this.key = linkedKey || keyFor(name);
    this.#socket.on("message", (message) => this.#receive(message));
    this.#socket.on("state", (state) => this.#changeState(state));
    // A browser does not say why a WebSocket was refused, but HTTP does.
    this.#socket.on("unreachable", () => {
      this.request("").catch((refusal) => refusal.code === "not_found" && this.#socket.end("gone"));
    });
  }

  connect() {
    this.#socket.open();
  }

  /** The connection's state. It is not `live` before the cells are. */
  get link() {
    const { state } = this.#socket;
    return state === "live" && !this.#synced ? "connecting" : state;
  }

  /** A mute sticks to a browser, and does not bind a keeper who uses it. */
  get muted() {
    return this.you.muted === true && this.you.role !== "keeper";
  }

  /**
   * Why a command would be refused now, in the visitor's language, or null.
   * @param {string} command its `type`
   */
  forbids(command) {
    if (this.link === "removed" || this.link === "gone") return t(`state.${this.link}`);
    if (this.link !== "live" || !this.status) return t("error.offline");
    if (this.muted) return t("forbidden.muted");
    if (permits(this.status, this.you.role, command)) return null;
    return t(this.status.policy === "draw" ? "forbidden.draw" : "forbidden.watch");
  }

  /**
   * Sends a command, and resolves once its effect is in the replica. Rejects with a `Refusal`.
   * @param {{type: string} & Record<string, unknown>} command
   */
  async command(command) {
    const message = this.forbids(command.type);
    if (message) throw blocked(message);
    return this.reached(await this.send(command));
  }

  /**
   * Sends any message, and resolves with its answer. Rejects with a `Refusal`.
   * @param {{type: string} & Record<string, unknown>} message
   */
  send(message) {
    return this.#socket.send(message).catch((refusal) => this.#doubtKey(refusal));
  }

  /**
   * Waits for the frame that includes an acknowledged command, or for the connection's end.
   * @param {Ack} ack
   * @returns {Promise<Ack>}
   */
  reached(ack) {
    this.#pacer.flush();
    return new Promise((resolve) => {
      const waiting = new AbortController();
      const check = () => {
        if (this.link === "live" && this.replica.seq < ack.seq) return;
        waiting.abort();
        resolve(ack);
      };
      this.on(["frame", "link"], check, waiting.signal);
      check();
    });
  }

  /**
   * An HTTP request under `/api/jars/{jar}`, with the keeper's key where there is one.
   * @param {string} path such as `/census`
   * @param {Options} [options]
   */
  request(path, options) {
    return request(`/api/jars/${this.name}${path}`, { key: this.key, ...options }).catch((refusal) =>
      this.#doubtKey(refusal),
    );
  }

  /**
   * As `request`, for an answer in JSON.
   * @param {string} path
   * @param {Options} [options]
   * @returns {Promise<any>}
   */
  async requestJson(path, options) {
    return (await this.request(path, options)).json();
  }

  /** @param {string} key makes this visitor a keeper, now and on later visits */
  async authenticate(key) {
    const { role } = await this.#socket.send({ type: "auth", key });
    this.key = key;
    keepKey(this.name, key);
    this.#become({ role });
  }

  /** @param {string} name */
  async rename(name) {
    await this.send({ type: "rename", name });
    remember("name", name);
    this.#become({ name });
  }

  /** Whether this connection has brought its first snapshot. */
  get #synced() {
    return this.#joinedAt !== Infinity;
  }

  #address() {
    const query = new URLSearchParams({
      protocol: "1",
      jar: this.name,
      frames: this.encoding,
      feeds: "presence,hands,log,vitals",
      view: FIRST_VIEW,
      device: this.#device,
      name: this.you.name || visitorName(),
    });
    return `${location.origin.replace("http", "ws")}/ws?${query}`;
  }

  /** @param {string} state */
  #changeState(state) {
    this.#pacer.flush();
    this.#joinedAt = Infinity;
    if (state === "live") this.#showKey();
    this.emit("link");
  }

  /** Shows the server the key in hand, and gives that key up if it is refused. */
  async #showKey() {
    const { key } = this;
    if (!key) return;
    const refusal = await this.authenticate(key).catch((error) => error);
    if (refusal?.code !== "forbidden" || key !== this.key) return;
    if (keyFor(this.name) === key) keepKey(this.name, "");
    // The browser may hold a better one: from before a stale link, or from another tab that replaced it.
    this.key = keyFor(this.name) === key ? "" : keyFor(this.name);
    if (this.key) return void this.#showKey();
    this.#become({ role: "visitor" });
    this.emit("keyRefused");
  }

  /**
   * The server does not announce that a key has been replaced: its holder finds out by being refused.
   * @param {Refusal} refusal is thrown again
   * @returns {never}
   */
  #doubtKey(refusal) {
    if (refusal.code === "forbidden") this.#showKey();
    throw refusal;
  }

  /** @param {Partial<Visitor>} change */
  #become(change) {
    const before = this.you;
    this.you = { ...before, ...change };
    if (JSON.stringify(this.you) !== JSON.stringify(before)) this.emit("you");
  }

  /** @param {any} message */
  #receive(message) {
    if (message instanceof ArrayBuffer || message.type === "status") {
      this.#pacer.push(message);
      // A hidden tab gets no animation frames, and a stopped jar has no motion to smooth.
      if (document.hidden || !this.#synced || !this.status?.running) this.#pacer.flush();
      else animate(this.#pace);
    } else if (message.type === "welcome") {
      this.log = [];
      this.#become({ muted: false, ...message.you });
    } else if (message.type === "presence") {
      this.presence = message;
      const listed = this.presence.visitors.find(({ id }) => id === this.you.id);
      if (listed) this.#become({ muted: listed.muted });
      this.emit("presence");
    } else if (message.type === "hands") {
      this.emit("hands", message);
    } else if (message.type === "log") {
      /** @type {LogEntry[]} */
      const entries = message.entries;
      this.log = [...this.log, ...entries].sort((a, b) => a.seq - b.seq).slice(-LOG_LENGTH);
      this.emit(
        "log",
        entries.filter(({ seq }) => seq > this.#joinedAt),
      );
    } else if (message.type === "vitals") {
      this.vitals = message;
      this.emit("vitals");
    }
  }

  /** @param {any} message a status or a frame */
  #play(message) {
    const start = performance.now();
    const outcome = this.replica.apply(message);
    if (message.type === "status") {
      this.status = message;
      this.emit("status");
    } else if (outcome === "mismatch") {
      if (++this.mismatches >= MISMATCHES_UNTIL_PACKED) this.#fallBack();
      this.send({ type: "resync", mismatch: true }).catch(() => this.link === "live" && this.connect());
    } else if (outcome !== "ignored") {
      if (this.#stepLoad.isTooMuch(start, performance.now())) this.#fallBack();
      const first = !this.#synced && this.#socket.state === "live";
      if (first) this.#joinedAt = this.replica.seq;
      this.emit("frame", outcome);
      if (first) this.emit("link");
    }
  }

  /** Packed frames cost more bytes, but no stepping. */
  #fallBack() {
    if (this.encoding === "packed") return;
    this.encoding = "packed";
    queueMicrotask(() => this.connect());
  }
}
