/** What the server says, as far as the page reads it. docs/protocol.md has the whole of it. */

/** Every word that the server chooses from a list, and the rule, may be one that this page does not know. */
export const PROTOCOL = 2;

/** @import { Rect } from "../base/geometry.js" */
/** @typedef {import("../wire/replica.js").Status & {coloured?: boolean, allowance?: number}} Status */
/** @import { Cause } from "../lang/causes.js" */
/** @typedef {{seq: number, generation: number}} Moment */
/** @typedef {{id: number, name: string, colour: number}} Person */
/** @typedef {Person & {role: string, muted?: boolean}} Visitor */
/** @typedef {{count: number, visitors: Visitor[], players?: number[]}} Presence `players` counts them by colour */
/** @typedef {Person & {x: number, y: number}} Hand */
/** @typedef {Hand & {sign: string}} Sign */
/** @typedef {{cells?: [number, number][], alive?: boolean, outline?: Rect | null}} Sketch an edit in the making */
/** @typedef {{cursors: Hand[], pokes: Hand[], signs?: Sign[], sketches?: (Person & Sketch)[]}} Hands */
/** @typedef {Moment & {seed?: number, warning?: string, warning_causes?: Cause[], role?: string, undo?: Moment, allowance_left?: number}} Ack */
/** @typedef {Moment & Rect & {apgcode: string, name: string | null, kind: string, period: number, colour: number}} Find */

/**
 * @typedef {object} LogEntry
 * @property {number} seq
 * @property {number} generation
 * @property {number} time
 * @property {string | null} actor
 * @property {string} action
 * @property {string | null} detail
 * @property {Moment | null} undo
 * @property {Record<string, any>} [values] what `detail` says in English, and more
 * @property {number} [colour]
 * @property {Find} [find]
 */

/**
 * @typedef {object} Vitals
 * @property {string} mood
 * @property {number} births
 * @property {number} deaths
 * @property {number | null} period
 * @property {number[]} history
 * @property {number | null} reseed_in_ms
 */

/**
 * Negative where `a` came first. Generations start again at each reseed, so the command's number counts first.
 * @param {Moment} a
 * @param {Moment} b
 */
export function compareMoments(a, b) {
  return a.seq - b.seq || a.generation - b.generation;
}

/** A request that did not succeed. Beside the server's codes there are `offline` and `blocked`, the page's own. */
export class Refusal extends Error {
  /** @override @type {Cause | undefined} */
  cause;

  /**
   * @param {{code: string, message?: string, retry_after_ms?: number, needs?: {width: number, height: number},
   *   allowance_left?: number, cause?: Cause}} why
   */
  constructor(why) {
    super(why.message ?? "");
    this.code = why.code;
    this.cause = why.cause;
    this.retryAfterMs = why.retry_after_ms;
    this.needs = why.needs;
    /** Given only where the allowance is the cause. */
    this.allowanceLeft = why.allowance_left;
  }
}

/**
 * The page's own refusal, made without asking the server.
 * @param {string} message in the visitor's language
 */
export function blocked(message) {
  return new Refusal({ code: "blocked", message });
}
