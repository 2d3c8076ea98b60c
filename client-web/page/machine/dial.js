/** A dial: a real number field, with a knob that turns it through detents by drag, wheel or click. */

import { byId } from "../base/dom.js";
import { clamp } from "../base/geometry.js";
import { Draft } from "./draft.js";
import { refuse } from "./notices.js";
import { complaintAbout } from "./validity.js";

const SWEEP_DEGREES = 270;
const PIXELS_PER_DETENT = 12;

/** @type {Map<string, Dial>} */
const dials = new Map();

/**
 * @param {string} id of the dial's field
 * @param {number} steps
 */
export function turnDial(id, steps) {
  dials.get(id)?.turn(steps);
}

export class Dial {
  #knob;
  #detents;
  #dragging = false;

  /**
   * @param {string} id of the field; its knob is `{id}-knob`
   * @param {number[]} detents ascending
   * @param {(value: number | null) => unknown} commit is given each value that the visitor settles on; null for a refused one
   */
  constructor(id, detents, commit) {
    this.input = byId(id, HTMLInputElement);
    this.#knob = byId(`${id}-knob`);
    this.#detents = detents;
    this.draft = new Draft(this.input, (text) => this.#dragging || this.#show(Number(text)));
    dials.set(id, this);
    this.input.addEventListener("input", () => this.#point());
    this.input.addEventListener("change", () => {
      this.draft.typed = false;
      commit(this.check() ? this.value : null);
    });
    this.#knob.addEventListener("pointerdown", (event) => event.button === 0 && this.#grab(event));
    this.#knob.addEventListener("wheel", (event) => this.turn(-Math.sign(event.deltaY)), { passive: true });
    this.#point();
  }

  /** Whether the field holds a value that will do. If not, it says why. */
  check() {
    const { valid } = this.input.validity;
    if (!valid) refuse(complaintAbout(this.input));
    return valid;
  }

  get value() {
    return this.input.valueAsNumber;
  }

  set value(value) {
    if (!this.#dragging) this.#show(value);
  }

  /** @param {number[]} detents the last is the most that the field takes */
  set detents(detents) {
    this.#detents = detents;
    this.input.max = String(detents.at(-1));
    this.#point();
  }

  /** @param {number} steps 1 or -1 */
  turn(steps) {
    const next =
      steps > 0
        ? this.#detents.find((detent) => detent > this.value)
        : this.#detents.findLast((detent) => detent < this.value);
    if (next === undefined || steps === 0) return;
    this.#show(next);
    this.input.dispatchEvent(new Event("change"));
  }

  get #position() {
    const above = this.#detents.findIndex((detent) => detent >= this.value);
    return above < 0 ? this.#detents.length - 1 : above;
  }

  /** @param {number} value */
  #show(value) {
    this.input.value = String(value);
    this.#point();
  }

  #point() {
    const share = this.#position / Math.max(1, this.#detents.length - 1);
    this.#knob.style.setProperty("--turn", `${(share - 0.5) * SWEEP_DEGREES}deg`);
  }

  /**
   * Up or right is more. A click without a drag turns it one detent towards the side clicked.
   * @param {PointerEvent} start
   */
  #grab(start) {
    const knob = this.#knob;
    const from = this.#position;
    const held = new AbortController();
    knob.setPointerCapture(start.pointerId);
    knob.addEventListener(
      "pointermove",
      (event) => {
        const steps = Math.trunc((event.clientX - start.clientX + start.clientY - event.clientY) / PIXELS_PER_DETENT);
        this.#dragging ||= steps !== 0;
        if (this.#dragging) this.#show(this.#detents[clamp(from + steps, 0, this.#detents.length - 1)]);
      },
      { signal: held.signal },
    );
    knob.addEventListener(
      "lostpointercapture",
      () => {
        held.abort();
        const dragged = this.#dragging;
        this.#dragging = false;
        if (dragged) this.input.dispatchEvent(new Event("change"));
        else this.turn(start.offsetX < knob.offsetWidth / 2 ? -1 : 1);
      },
      { signal: held.signal },
    );
  }
}
