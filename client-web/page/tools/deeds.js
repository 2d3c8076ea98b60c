/** What this visitor does to the jar. Gestures take their turns here, and each leaves one deed for Undo. */

import { Emitter } from "../base/emitter.js";
import { t } from "../lang/index.js";
import { blocked, Refusal } from "../link/messages.js";
import { DRAWING } from "../link/policy.js";

/** @import { App } from "../app.js" */
/** @import { Cell } from "../base/geometry.js" */
/** @import { Ack, LogEntry, Moment } from "../link/messages.js" */
/** @typedef {{type: string} & Record<string, unknown>} Command */

/**
 * @typedef {object} Deed
 * @property {number} seq of its command
 * @property {Moment} before
 * @property {"edit" | "replace" | "run"} kind `run` only moves the jar through time
 * @property {{born: Cell[], died: Cell[], colour: number, width: number, height: number}} [cells] all that an edit
 *   changed in a stopped jar of that size, where the page could see it
 * @property {() => void} [onUndone]
 */

const MOST_DEEDS = 100;
const MOST_OWN = 2000;
const MOST_WAITING = 64;

/**
 * Whether someone made or replaced cells by an event.
 * @param {LogEntry} event
 */
export function isWork({ actor, action, undo }) {
  return actor !== null && (DRAWING.includes(action) || (Boolean(undo) && action !== "configure"));
}

/** @typedef {{change: void}} Events */

/** @extends {Emitter<Events>} */
export class Deeds extends Emitter {
  /** Oldest first. @type {Deed[]} */
  done = [];
  /** The `seq` of each of this page's commands, and whether its effect still stands. @type {Map<number, boolean>} */
  own = new Map();
  /** Where Reset leads: the cells as they were last set going. @type {Moment | null} */
  origin = null;
  /** How far the key for stepping by N goes. */
  stride = 10;
  /** Whether the origin is something that this visitor built. */
  #built = false;
  /** The `seq` of this visitor's last change to the cells. */
  #changedAt = -1;
  /** @type {Set<Promise<unknown>>} */
  #underWay = new Set();
  /** The end of the last gesture that must have the jar to itself. @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #app;

  /** @param {App} app */
  constructor(app) {
    super();
    this.#app = app;
  }

  get busy() {
    return this.#underWay.size > 0;
  }

  /** Whether this visitor is trying out something of their own, and so has a use for Reset. */
  get offersReset() {
    const { jar } = this.#app;
    const hasRun = jar.status?.running || jar.replica.generation !== this.origin?.generation;
    return this.#built && hasRun && !this.#othersHaveWorked && !jar.forbids("restore");
  }

  /**
   * Makes a gesture without waiting for the answers to those before it.
   * @template Value
   * @param {() => Promise<Value>} gesture
   */
  next(gesture) {
    return this.#after(this.#turn, gesture);
  }

  /**
   * Makes a gesture that reads the jar: once all before it have landed, and before any other begins.
   * @template Value
   * @param {() => Promise<Value>} gesture
   */
  alone(gesture) {
    const earlier = Promise.allSettled(this.#underWay);
    const work = this.#after(earlier, gesture);
    this.#turn = Promise.allSettled([earlier, work]);
    return work;
  }

  /**
   * Gives a command, in the course of a gesture. Rejects with a `Refusal`.
   * @param {Command} command
   * @param {Pick<Deed, "kind"> & Partial<Deed>} [deed] left out where there is nothing to undo
   */
  async give(command, deed) {
    const ack = await this.#app.jar.command(command);
    this.note(ack, deed, command.type === "step" ? Number(command.count ?? 1) : 0);
    return ack;
  }

  /**
   * Takes note of a command that has been applied.
   * @param {Ack} ack
   * @param {Pick<Deed, "kind"> & Partial<Deed>} [deed]
   * @param {number} [stepped] generations
   */
  note({ seq, generation, undo }, deed, stepped = 0) {
    this.own.set(seq, true);
    if (this.own.size > MOST_OWN) this.own.delete(Math.min(...this.own.keys()));
    if (!deed) return;
    const before = undo ?? { seq: seq - 1, generation: generation - stepped };
    if (deed.kind !== "run" && !deed.cells) this.#built = false;
    if (deed.kind !== "run") this.#changedAt = seq;
    else if (!undo) this.#markOrigin(before);
    this.done = [...this.done, { seq, before, ...deed }].slice(-MOST_DEEDS);
    this.emit("change");
  }

  /**
   * @param {Deed} deed is no longer there to undo
   * @param {number} [seq] of the command that took it back
   */
  forget(deed, seq) {
    this.done = this.done.filter((other) => other !== deed);
    if (seq !== undefined) {
      this.own.set(deed.seq, false).set(seq, false);
      if (deed.kind !== "run") this.#changedAt = seq;
      deed.onUndone?.();
    }
    this.emit("change");
  }

  /** @param {Record<string, unknown>} settings of which a size, an edge or a rule can be undone */
  configure(settings) {
    return this.next(async () => {
      const ack = await this.give({ type: "configure", ...settings });
      if (ack.undo) this.note(ack, { kind: "replace" });
      return ack;
    });
  }

  /**
   * @param {number} count
   * @param {boolean} [isRepeat] of a held key, whose first step is the one to undo
   */
  async step(count, isRepeat = false) {
    await this.next(() => this.give({ type: "step", count }, isRepeat ? undefined : { kind: "run" }));
    this.#app.scene.goLive();
  }

  undo() {
    return this.alone(async () => {
      if (this.done.length === 0) throw blocked(t("undo.nothing"));
      return (await this.#app.workbench()).undo(this.#app);
    });
  }

  /** @param {LogEntry} event anyone's, which has an `undo` */
  takeBack(event) {
    return this.alone(async () => (await this.#app.workbench()).takeBack(this.#app, event));
  }

  /**
   * @param {Moment} moment
   * @returns {Promise<Ack | null>} null where the visitor thought better of it
   */
  restore(moment) {
    return this.alone(async () => (await this.#app.workbench()).restore(this.#app, moment));
  }

  reset() {
    return this.alone(async () => (await this.#app.workbench()).reset(this.#app));
  }

  /** @param {number} generation */
  goTo(generation) {
    return this.alone(async () => (await this.#app.workbench()).goTo(this.#app, generation));
  }

  /** Whether the log has someone else's work since the origin. */
  get #othersHaveWorked() {
    const since = this.origin?.seq ?? Infinity;
    return this.#app.jar.log.some((event) => event.seq > since && !this.own.has(event.seq) && isWork(event));
  }

  /**
   * As in Golly, a pause does not move the origin: only a change to the cells does.
   * @param {Moment} moment
   */
  #markOrigin(moment) {
    if (this.origin && this.#changedAt <= this.origin.seq && !this.#othersHaveWorked) return;
    this.origin = moment;
    this.#built = this.done.some(({ cells }) => cells);
  }

  /**
   * @template Value
   * @param {Promise<unknown>} earlier
   * @param {() => Promise<Value>} gesture
   */
  async #after(earlier, gesture) {
    if (this.#underWay.size >= MOST_WAITING) throw new Refusal({ code: "unavailable" });
    const work = earlier.then(gesture);
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }
}
