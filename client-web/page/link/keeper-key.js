/** This browser's key to a jar: showing it to each connection, and giving it up when it is refused or forgotten. */

import { dropKey, keepKey, keyFor, watchKey } from "./identity.js";
import { Refusal } from "./messages.js";

/** @import { Jar } from "./jar.js" */
/** @import { Socket } from "./socket.js" */

export class KeeperKey {
  /** A key that is not in the browser's storage: a link's until it has proved good, or one that could not be stored. */
  #loose;
  /** While the key is being replaced, a refusal of the old one means nothing. @type {Promise<unknown> | null} */
  #replacing = null;
  #jar;
  #socket;
  #setRole;

  /**
   * @param {Jar} jar
   * @param {Socket} socket
   * @param {string | null} linked from a keeper link
   * @param {(role: string) => void} setRole
   */
  constructor(jar, socket, linked, setRole) {
    this.#jar = jar;
    this.#socket = socket;
    this.#loose = linked ?? "";
    this.#setRole = setRole;
    socket.on("state", (state) => {
      if (state === "live") this.show();
      if (state === "gone") this.#keep("");
    });
    watchKey(jar.name, () => this.#follow());
  }

  /** The key, or "". It is read from storage each time, so that all tabs agree. */
  get text() {
    return this.#jar.isOnlooker ? "" : this.#loose || keyFor(this.#jar.name);
  }

  /** @param {string} key makes this visitor a keeper, now and on later visits */
  async enter(key) {
    const { role = "visitor" } = await this.#socket.send({ type: "auth", key });
    this.#keep(key);
    this.#setRole(role);
  }

  /** Ends every earlier keeper link. */
  async replace() {
    // The old key is dead at once, so the new one is kept whether or not the socket is up.
    const replacing = this.#jar.requestJson("/key", { method: "POST" }).then(({ key }) => this.#keep(key));
    this.#replacing = replacing.catch(() => {});
    await replacing;
    await this.show();
  }

  /** Makes this browser a visitor, in every tab. */
  forget() {
    this.#keep("");
    this.#follow();
  }

  /** Shows the server the key in hand, and gives that key up if it is refused. */
  async show() {
    const key = this.text;
    if (!key) return;
    const answer = await this.#socket.send({ type: "auth", key }).catch((refusal) => refusal);
    await this.#replacing;
    // A connection that was given a key while it was being forgotten must not go on with its rights.
    if (!this.text && !(answer instanceof Refusal)) this.#socket.open();
    if (key !== this.text) return;
    if (!(answer instanceof Refusal)) {
      if (this.#loose) this.#keep(key);
      this.#setRole(answer.role);
    } else if (answer.code === "forbidden") {
      this.#loose = "";
      dropKey(this.#jar.name, key);
      // The browser may hold a better one, from before a stale link.
      if (this.text && this.text !== key) return void this.show();
      this.#setRole("visitor");
      this.#jar.emit("keyRefused");
    }
  }

  /**
   * The server does not announce that a key has been replaced: its holder finds out by being refused.
   * @param {Refusal} refusal is thrown again
   * @returns {never}
   */
  doubt(refusal) {
    if (refusal.code === "forbidden") this.show();
    throw refusal;
  }

  /** @param {string} key */
  #keep(key) {
    this.#loose = keepKey(this.#jar.name, key) ? "" : key;
  }

  /** A connection keeps its rights to its end, so giving them up takes a new one. */
  #follow() {
    if (this.text) {
      this.show();
    } else if (this.#jar.you.role === "keeper") {
      this.#setRole("visitor");
      if (this.#socket.state === "live") this.#socket.open();
    }
  }
}
