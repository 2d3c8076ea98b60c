/** What the server says, as far as the page reads it. docs/protocol.md has the whole of it. */

/** @typedef {import("../wire/replica.js").Status} Status */
/** @typedef {{seq: number, generation: number}} Moment */
/** @typedef {{id: number, name: string, role: string, muted?: boolean}} Visitor */
/** @typedef {{id: number, name: string, x: number, y: number}} Hand */
/** @typedef {Moment & {seed?: number, warning?: string, role?: string, undo?: Moment}} Ack */

/**
 * @typedef {object} LogEntry
 * @property {number} seq
 * @property {number} generation
 * @property {number} time
 * @property {string | null} actor
 * @property {string} action
 * @property {string | null} detail
 * @property {Moment | null} undo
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

/** A request that did not succeed. Beside the server's codes there are `offline` and `blocked`, the page's own. */
export class Refusal extends Error {
  /** @param {{code: string, message?: string, retry_after_ms?: number, needs?: {width: number, height: number}}} why */
  constructor(why) {
    super(why.message ?? "");
    this.code = why.code;
    this.retryAfterMs = why.retry_after_ms;
    this.needs = why.needs;
  }
}

/**
 * The page's own refusal, made without asking the server.
 * @param {string} message in the visitor's language
 */
export function blocked(message) {
  return new Refusal({ code: "blocked", message });
}
