/** Keeps the page supplied with what the camera looks at: a view of the cells, and an overview of a large jar. */

import { Emitter } from "../base/emitter.js";
import { covers, whole } from "../base/geometry.js";
import { viewFor, willDo } from "../link/views.js";

/** @import { Jar } from "../link/jar.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./scene.js" */
/**
 * @typedef {{width: number, height: number, scale: number, columns: number, rows: number, density: Uint8Array,
 *   colours: Uint8Array}} Overview `colours` is empty where every cell is wild
 */

/** Cells worth following for each CSS pixel of glass. Packed frames cost bytes by the cell, so they get fewer. */
const CELLS_PER_PIXEL = { predicted: 16, packed: 4 };
/** While only the overview shows, the counters still need frames, and a corner brings them. */
const CORNER = { x: 0, y: 0, width: 128, height: 128 };
const BETWEEN_VIEWS_MS = 120;
const BETWEEN_OVERVIEWS_MS = 1200;

/** @typedef {{change: void}} Events */

/** @extends {Emitter<Events>} */
export class Coverage extends Emitter {
  /** Whether the camera is too far away for single cells. */
  far = false;
  /** @type {Overview | null} */
  #overview = null;
  #overviewOf = "";
  #askingView = false;
  #askingOverview = false;
  #jar;
  #scene;
  #camera;

  /**
   * @param {Jar} jar
   * @param {Scene} scene
   * @param {Camera} camera
   */
  constructor(jar, scene, camera) {
    super();
    this.#jar = jar;
    this.#scene = scene;
    this.#camera = camera;
    camera.on("move", () => this.#update());
    jar.on("link", () => this.#update());
    scene.on("picture", (kind) => (kind === "jump" ? this.#update() : this.#refreshOverview()));
    document.addEventListener("visibilitychange", () => this.#refreshOverview());
  }

  /** There is none of the past, nor of a jar whose size has just changed. */
  get overview() {
    const { width, height } = this.#camera.jar;
    const fits = this.#overview?.width === width && this.#overview.height === height;
    return fits && !this.#scene.rewound ? this.#overview : null;
  }

  #update() {
    const { picture, held } = this.#scene;
    if (!picture) return;
    const camera = this.#camera;
    const pixels = (camera.width * camera.height) / camera.ratio ** 2;
    const ideal = viewFor(camera.visible, camera.jar, pixels * CELLS_PER_PIXEL[this.#jar.encoding]);
    this.#scene.wanted = ideal;
    if (this.far !== !ideal) {
      this.far = !ideal;
      this.emit("change");
    }
    this.#refreshOverview();
    if (this.#askingView || this.#jar.link !== "live") return;
    if (held) {
      if (ideal && !covers(picture.view, camera.visible)) this.#ask(this.#scene.visit(held));
    } else if (!(ideal ? willDo(picture.view, camera.visible, ideal) : covers(CORNER, picture.view))) {
      this.#ask(this.#jar.send({ type: "view", ...(ideal ?? CORNER) }));
    }
  }

  /** @param {Promise<unknown>} request */
  async #ask(request) {
    this.#askingView = true;
    const pause = await request.then(
      () => BETWEEN_VIEWS_MS,
      (refusal) => (refusal.code === "not_found" ? null : (refusal.retryAfterMs ?? 1000)),
    );
    setTimeout(() => {
      this.#askingView = false;
      if (pause !== null) this.#update();
    }, pause ?? 1000);
  }

  async #refreshOverview() {
    const { picture, held } = this.#scene;
    if (this.#askingOverview || !picture || held || document.hidden || this.#jar.link !== "live") return;
    if (covers(picture.view, whole(picture.shape)) && !this.far) return;
    const size = this.far ? 512 : 128;
    const wanted = [picture.seq, picture.generation, size].join();
    if (wanted === this.#overviewOf) return;
    this.#askingOverview = true;
    let pause = BETWEEN_OVERVIEWS_MS;
    try {
      const answer = await this.#jar.requestJson("/overview", { query: { size } });
      this.#overview = readOverview(answer);
      this.#overviewOf = wanted;
      this.emit("change");
    } catch (refusal) {
      // The last overview stays up, and the lamp speaks for the connection.
      pause = Math.max(pause, /** @type {{retryAfterMs?: number}} */ (refusal).retryAfterMs ?? 0);
    }
    setTimeout(() => {
      this.#askingOverview = false;
      this.#refreshOverview();
    }, pause);
  }
}

/**
 * @param {Omit<Overview, "density" | "colours"> & {density: string, colours?: string}} answer of the `overview` route
 * @returns {Overview}
 */
export function readOverview(answer) {
  return { ...answer, density: decodeBase64(answer.density), colours: decodeBase64(answer.colours ?? "") };
}

/** @param {string} text */
function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
