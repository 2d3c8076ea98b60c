/** A client for bots, in Node and in browsers, made of the page's own socket, decoder and stepper. `../types.d.ts` describes it. */

import { Emitter } from "./base/emitter.js";
import { requestJson } from "./link/http.js";
import { PROTOCOL, Refusal } from "./link/messages.js";
import { Socket } from "./link/socket.js";
import { runnableRule } from "./link/stepping.js";
import { Replica } from "./wire/replica.js";

export { Refusal };

/** @import { Ack, Events, Fields, Jar, Options, Status } from "../types.js" */

const PROBE_MS = 8000;
/** As many as the server reads ahead. Further messages wait their turn here. */
const MOST_UNANSWERED = 64;
const LONGEST_MESSAGE = 1 << 20;
/** @type {Record<string, string>} */
const ENDINGS = {
  removed: "a keeper removed this visitor",
  gone: "the jar was deleted",
  closed: "the connection has been closed",
  refused: "the server refused the WebSocket; check the name, colour and view, and any proxy",
  lost: "the server cannot be reached",
};

/** @type {typeof import("../types.js").connect} */
export async function connect(url = "ws://127.0.0.1:8080", options = {}) {
  const { protocol, host, pathname, searchParams, hash } = new URL(url.includes("://") ? url : `ws://${url}`);
  const [, path, linked] = pathname.match(/^(.*?)(?:\/(?:j|embed)\/([^/]+)|\/ws)?\/?$/) ?? [];
  const root = `${protocol.replace("ws", "http")}//${host}${path}`;
  const jar = options.jar ?? searchParams.get("jar") ?? linked ?? "main";
  const key = options.key ?? new URLSearchParams(hash.slice(1)).get("key") ?? "";
  // A WebSocket does not say why it was refused, but HTTP does.
  await describe(root, jar).catch((refusal) => {
    throw refusal.code === "offline" ? new Refusal({ code: "offline", message: `cannot reach ${root}` }) : refusal;
  });
  const client = new Client(root, { patience: 120_000, ...options, jar, key });
  return client.until(() => client.link === "live").then(() => client);
}

/** @type {(root: string, jar: string) => Promise<unknown>} */
function describe(root, jar) {
  return requestJson(`/api/jars/${encodeURIComponent(jar)}`, { root, signal: AbortSignal.timeout(PROBE_MS) });
}

/** @implements {Jar} */
class Client {
  /** @type {Emitter<Events>} */
  #events = new Emitter();
  #replica = new Replica();
  #socket = new Socket({ address: () => this.#address(), isUp: () => this.#isUp() });
  #device = Math.random().toString(36).slice(2);
  #frames = "predicted";
  /** A server that has started afresh may never reach the `seq` that an earlier connection was told. */
  #connections = 0;
  #hasCells = false;
  #hasRights = false;
  #lastLive = Date.now();
  /** @type {Refusal | null} */
  #ended = null;
  /** @type {Set<Promise<unknown>>} */
  #unanswered = new Set();
  #root;
  #options;

  /**
   * @param {string} root
   * @param {Options & {jar: string, key: string, patience: number}} options
   */
  constructor(root, options) {
    this.#root = root;
    this.#options = options;
    this.#socket.on("message", (message) => this.#receive(message));
    this.#socket.on("state", (state) => this.#changeState(state));
    this.#socket.open();
  }

  get link() {
    const { state } = this.#socket;
    return state === "live" && !(this.#hasCells && this.#hasRights) ? "connecting" : state;
  }

  get status() {
    // It comes before the first cells, which `connect` waits for.
    return /** @type {Status} */ (this.#replica.status);
  }

  get view() {
    return this.#replica.view;
  }

  get seq() {
    return this.#replica.seq;
  }

  get generation() {
    return this.#replica.generation;
  }

  get population() {
    return this.#replica.population;
  }

  get tally() {
    return this.#replica.grid.tally();
  }

  get colour() {
    return this.#options.colour ?? 0;
  }

  /** @type {Jar["get"]} */
  get = (x, y) => this.#replica.get(x, y);
  /** @type {Jar["colourAt"]} */
  colourAt = (x, y) => this.#replica.colour(x, y);
  /** @type {Jar["stateAt"]} */
  stateAt = (x, y) => this.#replica.grid.state(x - this.view.x, y - this.view.y);
  /** @type {Jar["liveCells"]} */
  liveCells = () => Array.from(this.#replica.grid.cells(), ([x, y]) => [this.view.x + x, this.view.y + y]);

  /** @type {Jar["toggle"]} */
  toggle = (x, y, more) => this.send({ type: "toggle", x, y, ...more });
  /** @type {Jar["set"]} */
  set = (cells, more) => this.send({ type: "set", cells, alive: true, ...more });
  /** @type {Jar["stamp"]} */
  stamp = (pattern, x, y, more) => this.send({ type: "stamp", pattern, x, y, ...more });
  /** @type {Jar["patch"]} */
  patch = (rect, more) => this.send({ type: "patch", ...rect, ...more });
  /** @type {Jar["start"]} */
  start = (more) => this.send({ type: "start", ...more });
  /** @type {Jar["stop"]} */
  stop = (more) => this.send({ type: "stop", ...more });
  /** @type {Jar["step"]} */
  step = (count = 1, more = {}) => this.send({ type: "step", count, ...more });
  /** @type {Jar["jump"]} */
  jump = (generation, more) => this.send({ type: "jump", generation, ...more });
  /** @type {Jar["clear"]} */
  clear = (more) => this.send({ type: "clear", ...more });
  /** @type {Jar["reseed"]} */
  reseed = (more) => this.send({ type: "reseed", ...more });
  /** @type {Jar["load"]} */
  load = (pattern, more) => this.send({ type: "load", pattern, ...more });
  /** @type {Jar["configure"]} */
  configure = (settings) => this.send({ type: "configure", ...settings });
  /** @type {Jar["restore"]} */
  restore = ({ seq, generation }, more) => this.send({ type: "restore", seq, generation, ...more });

  /** @type {Jar["on"]} */
  on = (names, listener, signal) => this.#events.on(names, listener, signal);

  /** @type {Jar["look"]} */
  async look(view) {
    const { grid } = this.#replica;
    const ack = await this.send({ type: "view", ...view });
    this.#options.view = view;
    await this.until(() => this.#replica.grid !== grid);
    return ack;
  }

  /** @type {Jar["send"]} */
  async send(message) {
    if (new Blob([JSON.stringify(message)]).size > LONGEST_MESSAGE - 32) {
      throw new Refusal({ code: "too_large", message: "a message may be up to 1 MiB" });
    }
    const ack = await this.#ask(message, Date.now() + this.#options.patience);
    if (message.type === "rename") this.#options.name = String(message.name);
    if (message.type === "colour") this.#options.colour = Number(message.colour);
    const connections = this.#connections;
    await this.until(() => this.seq >= ack.seq || (this.#connections > connections && this.#hasCells));
    return ack;
  }

  /** @type {Jar["until"]} */
  until(condition) {
    return new Promise((resolve, reject) => {
      const waiting = new AbortController();
      const check = () => {
        try {
          if (this.#ended) throw this.#ended;
          if (!condition()) return;
          resolve();
        } catch (error) {
          reject(error);
        }
        waiting.abort();
      };
      this.on(["frame", "status", "link"], check, waiting.signal);
      check();
    });
  }

  close() {
    this.#end("closed");
  }

  /**
   * @param {{type: string} & Fields} message
   * @param {number} deadline
   * @returns {Promise<Ack>}
   */
  async #ask(message, deadline) {
    for (;;) {
      while (this.link !== "live" || this.#unanswered.size >= MOST_UNANSWERED) {
        await (this.link === "live" ? Promise.race(this.#unanswered) : this.until(() => this.link === "live"));
      }
      const answer = this.#socket.send(message);
      const forget = () => this.#unanswered.delete(answered);
      /** @type {Promise<boolean>} */
      const answered = answer.then(forget, forget);
      this.#unanswered.add(answered);
      try {
        return await answer;
      } catch (error) {
        const { code, retryAfterMs = 0 } = /** @type {Refusal} */ (error);
        if (code !== "rate_limited" || Date.now() + retryAfterMs > deadline) throw error;
        await new Promise((resolve) => setTimeout(resolve, retryAfterMs));
      }
    }
  }

  #address() {
    const { jar, name, colour, view, feeds } = this.#options;
    const part = view && [view.x, view.y, view.width, view.height];
    const fields = {
      protocol: PROTOCOL,
      jar,
      frames: this.#frames,
      device: this.#device,
      name,
      colour,
      view: part,
      feeds,
    };
    const given = Object.entries(fields).flatMap(([field, value]) =>
      value === undefined ? [] : [[field, `${value}`]],
    );
    return `${this.#root.replace("http", "ws")}/ws?${new URLSearchParams(given)}`;
  }

  async #isUp() {
    if (this.#connections === 0) this.#end("refused");
    else if (Date.now() - this.#lastLive > this.#options.patience) this.#end("lost");
    const refusal = await describe(this.#root, this.#options.jar).then(
      () => null,
      (error) => error,
    );
    if (refusal?.code === "not_found") this.#end("gone");
    return refusal === null;
  }

  /** @param {string} state */
  #changeState(state) {
    if (this.#hasCells) this.#lastLive = Date.now();
    this.#hasCells = false;
    this.#hasRights = false;
    if (state === "removed" || state === "gone") this.#end(state);
    if (state === "live") this.#showKey();
    this.#events.emit("link");
  }

  async #showKey() {
    const { key } = this.#options;
    this.#connections++;
    try {
      if (key) await this.#socket.send({ type: "auth", key });
      this.#hasRights = true;
      this.#events.emit("link");
    } catch (error) {
      const refusal = /** @type {Refusal} */ (error);
      // A connection that was lost meanwhile comes back, and shows the key again.
      if (refusal.code !== "outcome_unknown") this.#end("closed", refusal);
    }
  }

  /** @param {any} message */
  #receive(message) {
    const outcome = this.#replica.apply(message);
    if (outcome === "mismatch") {
      this.#recover();
    } else if (outcome !== "ignored") {
      const isFirst = !this.#hasCells;
      this.#hasCells = true;
      this.#events.emit("frame");
      if (isFirst) this.#events.emit("link");
    } else if (message.type === "status") {
      this.#events.emit("status");
    } else if (message.type === "welcome") {
      Object.assign(this.#options, { name: message.you.name, colour: message.you.colour });
    } else if (message.type) {
      this.#events.emit("message", message);
    }
  }

  /** After a frame that could not be applied. Under a rule or an edge that it cannot run, it needs packed ones. */
  async #recover() {
    const { status } = this;
    if (this.#frames === "packed" || (status && runnableRule(status))) {
      this.#socket.send({ type: "resync", mismatch: true }).catch(() => {});
      return;
    }
    this.#frames = "packed";
    // Answers come in order, so this one follows all that a new connection would lose.
    await this.#socket.send({ type: "cursor" }).catch(() => {});
    if (!this.#ended) this.#socket.open();
  }

  /**
   * @param {string} why
   * @param {Refusal} [refusal]
   */
  #end(why, refusal = new Refusal({ code: "offline", message: ENDINGS[why] })) {
    this.#ended ??= refusal;
    this.#socket.end(why === "removed" || why === "gone" ? why : "closed");
    this.#events.emit("link");
  }
}
