/** What the glass shows: the living jar, or a moment that this visitor alone is holding. */

import { Emitter } from "../base/emitter.js";
import { whole } from "../base/geometry.js";
import { decodeSnapshot } from "../wire/frames.js";

/** @import { Point, Rect } from "../base/geometry.js" */
/** @import { Jar } from "../link/jar.js" */
/** @import { Moment } from "../link/messages.js" */
/** @typedef {Omit<import("../wire/frames.js").Picture, "frame">} Picture whose `grid` holds the cells of its `view` */

/**
 * @param {Picture} picture
 * @param {Point} cell in the jar; outside the view counts as dead
 */
export function isAlive({ view, grid }, cell) {
  return grid.get(cell.x - view.x, cell.y - view.y);
}

/**
 * A picture event is a `step` where it follows from the last picture, and a `jump` where it does not.
 * @typedef {{picture: "step" | "jump", held: void}} Events
 */

/** @extends {Emitter<Events>} */
export class Scene extends Emitter {
  /** @type {Picture | null} */
  held = null;
  /** Whether the held picture comes from the past, rather than from holding the view still. */
  rewound = false;
  /** The cells to fetch of a moment; null where the glass shows too many. @type {Rect | null} */
  wanted = null;
  /** @type {Picture | null} */
  #live = null;
  #jar;
  #lastVisit = 0;

  /** @param {Jar} jar */
  constructor(jar) {
    super();
    this.#jar = jar;
    jar.on("frame", (kind) => {
      const { view, grid, seq, generation, population } = jar.replica;
      this.#live = { view, grid, shape: this.#trueShape(jar.replica), seq, generation, population };
      if (!this.held) this.emit("picture", kind === "delta" ? "step" : "jump");
    });
  }

  /** Null until the first snapshot. The live picture's grid is stepped in place: clone it to keep it. */
  get picture() {
    return this.held ?? this.#live;
  }

  hold() {
    if (!this.held && this.#live) this.#show({ ...this.#live, grid: this.#live.grid.clone() }, false);
  }

  goLive() {
    this.#lastVisit++;
    if (this.held) this.#show(null, false);
  }

  /**
   * Holds a moment of the past. Of several visits at once the last one asked for wins. Rejects with a `Refusal`.
   * @param {Moment} moment
   */
  async visit({ seq, generation }) {
    const visit = ++this.#lastVisit;
    const { wanted, picture } = this;
    // The jar may have had another size then, so no part is named where the jar is small, or the part lay outside it.
    const isAll = wanted && picture && JSON.stringify(wanted) === JSON.stringify(whole(picture.shape));
    const { x, y, width, height } = wanted ?? { x: 0, y: 0, width: 1, height: 1 };
    const view = isAll ? undefined : [x, y, width, height].join();
    /** @param {string} [part] */
    const fetchView = (part) => this.#jar.request("/moment", { query: { seq, generation, view: part } });
    const response = await fetchView(view).catch((refusal) =>
      refusal.code === "out_of_bounds" ? fetchView() : Promise.reject(refusal),
    );
    const past = decodeSnapshot(await response.arrayBuffer());
    const same = this.held?.seq === seq && this.held.generation === generation;
    if (visit === this.#lastVisit) this.#show({ ...past, shape: this.#trueShape(past) }, this.rewound || !same);
  }

  /**
   * A binary frame has stand-ins for a rule or an edge that this page does not know, and the status has the real ones.
   * @param {{shape: Picture["shape"], canStep?: boolean}} frame
   */
  #trueShape({ shape, canStep }) {
    const { status } = this.#jar;
    return canStep === false && status ? { ...shape, rule: status.rule, edge: status.edge } : shape;
  }

  /**
   * @param {Picture | null} held
   * @param {boolean} rewound
   */
  #show(held, rewound) {
    this.held = held;
    this.rewound = rewound;
    this.emit("held");
    this.emit("picture", "jump");
  }
}
