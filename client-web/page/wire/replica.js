import { applyDelta, DELTAS, decodeSnapshot, demand, FrameError, gridFor, SNAPSHOTS } from "./frames.js";
import { Grid } from "./grid.js";
import { knownRule } from "./rule.js";

/** @import { Shape, Stamp, View } from "./frames.js" */

/**
 * @typedef {Shape & {running: boolean, reason: string | null, rested: boolean, rate: number, policy: string,
 *   on_still: string, on_stale: string, title: string | null, available: boolean}} Status
 */
/** @typedef {[number, number][]} Cells */
/** @typedef {"snapshot" | "delta" | "mismatch" | "ignored"} Outcome */

/** The page's copy of a jar: it turns frames of any encoding back into cells. */
export class Replica {
  /** @type {Status | null} */
  status = null;
  /** @type {Shape} The jar as of the last snapshot. */
  shape = { width: 0, height: 0, edge: "torus", rule: "B3/S23" };
  /** @type {View} */
  view = { x: 0, y: 0, width: 0, height: 0 };
  /** The cells of the view, with its top-left at 0, 0. A delta changes it in place; a snapshot replaces it. */
  grid = new Grid(0, 0);
  frame = 0;
  seq = 0;
  generation = 0;
  population = 0;
  /** False after a binary snapshot with an edge or rule from a later release: ask for packed frames. */
  canStep = true;
  #inStep = false;

  /**
   * Takes any message from the server. After "mismatch", ask for a snapshot: until one comes, the cells may be wrong
   * and deltas are ignored.
   * @param {ArrayBuffer | {type: string, [field: string]: any}} message binary, or parsed JSON
   * @returns {Outcome} "ignored" for what is no frame, though a status is kept
   */
  apply(message) {
    try {
      return message instanceof ArrayBuffer ? this.#applyBinary(message) : this.#applyJson(message);
    } catch (error) {
      if (!(error instanceof FrameError)) throw error;
      this.#inStep = false;
      return "mismatch";
    }
  }

  /**
   * Whether the cell at these jar coordinates is in view and alive.
   * @param {number} x
   * @param {number} y
   */
  get(x, y) {
    return this.grid.get(x - this.view.x, y - this.view.y);
  }

  /**
   * The colour of the cell at these jar coordinates. One that is dead or out of view is wild.
   * @param {number} x
   * @param {number} y
   */
  colour(x, y) {
    return this.grid.colour(x - this.view.x, y - this.view.y);
  }

  /**
   * @param {ArrayBuffer} buffer
   * @returns {Outcome}
   */
  #applyBinary(buffer) {
    demand(buffer.byteLength > 0, "it is empty");
    const [kind] = new Uint8Array(buffer);
    if (SNAPSHOTS.includes(kind)) {
      Object.assign(this, decodeSnapshot(buffer));
      this.#inStep = true;
      return "snapshot";
    }
    if (!DELTAS.includes(kind) || !this.#inStep) return "ignored";
    Object.assign(this, applyDelta(buffer, this));
    return "delta";
  }

  /**
   * @param {any} message
   * @returns {Outcome}
   */
  #applyJson(message) {
    if (message.type === "status") this.status = message;
    if (message.type === "snapshot") {
      if (!this.status) throw new FrameError("it came before any status");
      const { width, height, edge, rule } = this.status;
      this.grid = gridFor(message.view, this.status);
      this.shape = { width, height, edge, rule };
      this.view = message.view;
      this.#flip(message.cells, true);
      this.#inStep = true;
    } else if (message.type === "delta" && this.#inStep) {
      demand(message.frame === this.frame + 1, "a frame is missing");
      this.#flip(message.born, true);
      this.#flip(message.died, false);
    } else {
      return "ignored";
    }
    for (const [x, y, colour] of message.colours ?? []) {
      demand(this.get(x, y) && colour >= 0 && colour <= 8, "the colours differ from the server's");
      this.grid.set(x - this.view.x, y - this.view.y, true, colour);
    }
    this.#setDying(message.dying ?? []);
    const { frame, seq, generation, population } = /** @type {Stamp} */ (message);
    Object.assign(this, { frame, seq, generation, population });
    return message.type;
  }

  /**
   * Under a rule that this page does not know, the list is passed over.
   * @param {[number, number, number][]} cells
   */
  #setDying(cells) {
    const states = knownRule(this.shape.rule)?.states ?? 2;
    const { view, grid } = this;
    for (const [x, y, state] of states > 2 ? cells : []) {
      const inView = x >= view.x && y >= view.y && x < view.x + view.width && y < view.y + view.height;
      const possible = state === 0 || (state > 1 && state < states && !this.get(x, y));
      demand(inView && possible, "the dying cells differ from the server's");
      grid.setDying(x - view.x, y - view.y, state);
    }
  }

  /**
   * @param {Cells} cells
   * @param {boolean} alive
   */
  #flip(cells, alive) {
    for (const [x, y] of cells) {
      demand(this.get(x, y) !== alive, "the cells differ from the server's");
      this.grid.set(x - this.view.x, y - this.view.y, alive);
    }
  }
}
