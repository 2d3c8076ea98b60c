/** The jar as this page knows it: its cells, its settings, who is here, and the way to ask things of it. */

import { animate } from "../base/animation.js";
import { knownColour, WILD } from "../base/colour.js";
import { Emitter } from "../base/emitter.js";
import { remember } from "../base/storage.js";
import { t } from "../lang/index.js";
import { Replica } from "../wire/replica.js";
import { Allowance } from "./allowance.js";
import { request } from "./http.js";
import { socketAddress } from "./joining.js";
import { KeeperKey } from "./keeper-key.js";
import { blocked, compareMoments, Refusal } from "./messages.js";
import { Pacer } from "./pacer.js";
import { permits } from "./policy.js";
import { Socket } from "./socket.js";
import { StepLoad } from "./step-load.js";
import { runnableRule } from "./stepping.js";

/** @import { Options } from "./http.js" */
/** @import { Ack, Hands, LogEntry, Moment, Presence, Status, Visitor, Vitals } from "./messages.js" */

const MISMATCHES_UNTIL_PACKED = 3;
const LOG_LENGTH = 60;
const MOST_WHEREABOUTS = 200;
const PROBE_MS = 8000;

/**
 * @typedef {object} Events
 * @property {void} link the connection's state changed
 * @property {void} stalled the server has stopped answering, or has begun again
 * @property {void} status
 * @property {void} you the name, the colour, the role or a mute changed
 * @property {"snapshot" | "delta"} frame
 * @property {void} presence
 * @property {void} sanctions this keeper has muted, removed or pardoned someone
 * @property {Hands} hands
 * @property {LogEntry[]} log what has just happened; empty where only the past was filled in
 * @property {void} vitals
 * @property {void} tally
 * @property {void} allowance its limit changed, or the server said how much is left
 * @property {void} acted this visitor has given their first command
 * @property {void} keyRefused the browser is left with no key to this jar
 */

/** @extends {Emitter<Events>} */
export class Jar extends Emitter {
  replica = new Replica();
  /** @type {Status | null} */
  status = null;
  /** @type {Visitor} */
  you = { id: -1, name: "", colour: WILD, role: "visitor" };
  /** @type {Presence} */
  presence = { count: 0, visitors: [] };
  /** Where each visitor was last seen, by `id`. @type {Map<number, import("./messages.js").Hand>} */
  whereabouts = new Map();
  /** Oldest first. @type {LogEntry[]} */
  log = [];
  /** @type {Vitals | null} */
  vitals = null;
  /** The live cells of each colour, wild first. @type {number[]} */
  tally = [];
  allowance = new Allowance();
  /** Whether this visitor has changed anything since the page was opened. */
  hasActed = false;
  /** Whether the server is known to let this visitor make jars. */
  maySample = false;
  /** @type {"predicted" | "packed"} */
  encoding = "predicted";
  mismatches = 0;

  #socket = new Socket({ address: () => this.#address(), isUp: () => this.#isUp() });
  /** @type {Pacer<any>} */
  #pacer = new Pacer((message) => this.#play(message));
  #pace = (/** @type {number} */ now) => this.#pacer.tick(now);
  #stepLoad = new StepLoad();
  /** Whether predicted frames have proved too slow or unreliable on this device. */
  #gaveUpPredicting = false;
  /** This connection's first frame: the log tells of earlier events too, which are no news. @type {Moment | null} */
  #joinedAt = null;

  /**
   * @param {string} name
   * @param {string | null} linkedKey from a keeper link
   * @param {{onlooker?: string}} [options] the name of a screen that only watches: it is wild, and uses no key
   */
  constructor(name, linkedKey, { onlooker = "" } = {}) {
    super();
    this.isOnlooker = onlooker !== "";
    this.you.name = onlooker;
    this.name = name;
    /** @type {KeeperKey} */
    this.keeperKey = new KeeperKey(this, this.#socket, linkedKey, (role) => this.#become({ role }));
    this.#socket.on("message", (message) => this.#receive(message));
    this.#socket.on("state", () => this.#changeState());
    this.#socket.on("stalled", () => this.emit("stalled"));
    addEventListener("online", () => this.#socket.wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#socket.wake());
  }

  /** @param {import("./head-start.js").HeadStart} [headStart] */
  connect(headStart) {
    this.#socket.open(headStart);
  }

  /** The connection's state. It is not `live` before the cells are. */
  get link() {
    const { state } = this.#socket;
    return state === "live" && !this.#synced ? "connecting" : state;
  }

  /** Whether a connection that is still open has left a question unanswered for long. */
  get isStalled() {
    return this.#socket.isStalled;
  }

  /** The keeper's key, or "". */
  get key() {
    return this.keeperKey.text;
  }

  /** A mute sticks to a browser, and does not bind a keeper who uses it. */
  get muted() {
    return this.you.muted === true && this.you.role !== "keeper";
  }

  /** Whether it runs, or only stopped because nothing was happening: either way nobody has asked for it to stand still. */
  get isLively() {
    return this.status !== null && (this.status.running || this.status.rested);
  }

  /** The colour of the cells that this visitor brings to life. */
  get ownColour() {
    return this.status?.coloured ? knownColour(this.you.colour) : WILD;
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
    if (this.status.policy === "draw") return t("forbidden.draw");
    return this.maySample ? `${t("forbidden.watch")} ${t("forbidden.sample")}` : t("forbidden.watch");
  }

  /**
   * Sends a command, and resolves once its effect is in the replica. Rejects with a `Refusal`.
   * @param {{type: string} & Record<string, unknown>} command
   */
  async command(command) {
    const message = this.forbids(command.type);
    if (message) throw blocked(message);
    const ack = await this.send(command).catch((refusal) => {
      this.#noteAllowance(refusal.allowanceLeft);
      throw refusal;
    });
    this.#noteAllowance(ack.allowance_left);
    if (!this.hasActed) {
      this.hasActed = true;
      this.emit("acted");
    }
    return this.reached(ack);
  }

  /**
   * Sends any message, and resolves with its answer. Rejects with a `Refusal`.
   * @param {{type: string} & Record<string, unknown>} message
   */
  send(message) {
    return this.#socket.send(message).catch((refusal) => this.keeperKey.doubt(refusal));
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
      this.keeperKey.doubt(refusal),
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

  /** @param {string} name */
  async rename(name) {
    await this.send({ type: "rename", name });
    remember("name", name);
    this.#become({ name });
  }

  /** @param {number} colour is this visitor's from now on, in every jar */
  async pickColour(colour) {
    await this.send({ type: "colour", colour });
    remember("colour", colour);
    this.#become({ colour });
  }

  /** Whether this connection has brought its first snapshot. */
  get #synced() {
    return this.#joinedAt !== null;
  }

  #address() {
    const { name, colour } = this.you;
    return socketAddress(this.name, { frames: this.encoding, name, colour, isOnlooker: this.isOnlooker });
  }

  #changeState() {
    this.#pacer.flush();
    this.#joinedAt = null;
    this.emit("link");
  }

  /** Whether the server answers. A browser does not say why a WebSocket was refused, but HTTP does. */
  async #isUp() {
    try {
      await request(`/api/jars/${this.name}`, { signal: AbortSignal.timeout(PROBE_MS) });
      return true;
    } catch (error) {
      const code = error instanceof Refusal ? error.code : "offline";
      // A name that no jar could have is a bad message.
      if (code === "not_found" || code === "bad_message") this.#socket.end("gone");
      return code !== "offline" && code !== "unavailable";
    }
  }

  /** @param {Partial<Visitor>} change */
  #become(change) {
    const before = this.you;
    this.you = { ...before, ...change };
    this.#limitAllowance();
    if (JSON.stringify(this.you) !== JSON.stringify(before)) this.emit("you");
  }

  /** @param {number | undefined} left */
  #noteAllowance(left) {
    if (left === undefined) return;
    this.allowance.report(left, performance.now());
    this.emit("allowance");
  }

  #limitAllowance() {
    const limit = this.you.role === "keeper" ? 0 : (this.status?.allowance ?? 0);
    if (limit === this.allowance.limit) return;
    this.allowance.limit = limit;
    // A keeper's change fills it. A connection's first status is no change, and its welcome has said what is left.
    if (this.#synced) this.allowance.report(undefined, performance.now());
    this.emit("allowance");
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
      this.whereabouts.clear();
      this.allowance.report(message.allowance_left, performance.now());
      if (!this.isOnlooker) remember(`colour.${this.name}`, message.you.colour);
      this.#become({ muted: false, ...message.you });
    } else if (message.type === "presence") {
      this.presence = message;
      const listed = this.presence.visitors.find(({ id }) => id === this.you.id);
      if (listed) this.#become({ muted: listed.muted });
      if (listed && listed.role !== "keeper" && this.you.role === "keeper") this.keeperKey.show();
      this.emit("presence");
    } else if (message.type === "hands") {
      this.#noteWhereabouts(message);
      this.emit("hands", message);
    } else if (message.type === "log") {
      /** @type {LogEntry[]} */
      const entries = message.entries;
      this.log = [...this.log, ...entries].sort((a, b) => a.seq - b.seq).slice(-LOG_LENGTH);
      const joinedAt = this.#joinedAt;
      const news = entries.filter((entry) => joinedAt && compareMoments(entry, joinedAt) > 0);
      this.emit("log", news);
    } else if (message.type === "tally") {
      this.tally = message.tally;
      this.emit("tally");
    } else if (message.type === "vitals") {
      this.vitals = message;
      this.emit("vitals");
    }
  }

  /** @param {Hands} hands */
  #noteWhereabouts({ cursors, pokes, signs = [] }) {
    const { whereabouts } = this;
    for (const hand of [...cursors, ...pokes, ...signs]) {
      whereabouts.delete(hand.id);
      whereabouts.set(hand.id, hand);
    }
    for (const id of whereabouts.keys()) if (whereabouts.size > MOST_WHEREABOUTS) whereabouts.delete(id);
  }

  /** @param {any} message a status or a frame */
  #play(message) {
    const start = performance.now();
    const outcome = this.replica.apply(message);
    if (message.type === "status") {
      this.status = message;
      this.#limitAllowance();
      this.#chooseEncoding();
      this.emit("status");
    } else if (outcome === "mismatch") {
      if (++this.mismatches >= MISMATCHES_UNTIL_PACKED) this.#fallBack();
      this.send({ type: "resync", mismatch: true }).catch(() => this.link === "live" && this.connect());
    } else if (outcome !== "ignored") {
      if (this.#stepLoad.isTooMuch(start, performance.now())) this.#fallBack();
      const first = !this.#synced && this.#socket.state === "live";
      if (first) this.#joinedAt = { seq: this.replica.seq, generation: this.replica.generation };
      this.emit("frame", outcome);
      if (first) this.emit("link");
    }
  }

  #fallBack() {
    this.#gaveUpPredicting = true;
    this.#chooseEncoding();
  }

  /** Packed frames cost more bytes, but no stepping. */
  #chooseEncoding() {
    const predicts = !this.#gaveUpPredicting && this.status !== null && runnableRule(this.status) !== null;
    const encoding = predicts ? "predicted" : "packed";
    if (encoding === this.encoding) return;
    this.encoding = encoding;
    queueMicrotask(() => this.connect());
  }
}
