/** Keeps the page supplied with what the camera looks at: a view of the cells, and an overview of a large jar. */

import { Emitter } from "../base/emitter.js";
import { covers, isPlane, whole } from "../base/geometry.js";
import { viewFor, willDo } from "../link/views.js";

/** @import { Jar } from "../link/jar.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./scene.js" */

/** Cells worth following for each CSS pixel of glass. Packed frames cost bytes by the cell, so they get fewer. */
const CELLS_PER_PIXEL = { predicted: 16, packed: 4 };
/** While only the overview shows, the counters still need frames, and a corner brings them. */
const CORNER = { x: 0, y: 0, width: 128, height: 128 };
const BETWEEN_VIEWS_MS = 120;

/** @typedef {{change: void}} Events */

/** @extends {Emitter<Events>} */
export class Coverage extends Emitter {
  /** Whether the camera is too far away for single cells. */
  far = false;
  /** Null for as long as the page receives the whole jar. @type {import("./overviews.js").Overviews | null} */
  overviews = null;
  #askingView = false;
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
    scene.on("picture", (kind) => kind === "jump" && this.#update());
  }

  /** All that there is to see: the whole jar, or the rectangle about a plane's life, if it has any. */
  async extent() {
    const { jar } = this.#camera;
    return isPlane(jar) ? (await this.#loadOverviews()).findLife() : whole(jar);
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
    if (this.#jar.link !== "live") return;
    if (!this.overviews && (this.far || !covers(picture.view, whole(camera.jar))))
      this.#loadOverviews().catch(() => {});
    if (this.#askingView) return;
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

  /** A browser may never retry a module that it failed to fetch, so this is for a live connection only. */
  async #loadOverviews() {
    const { Overviews } = await import("./overviews.js");
    this.overviews ??= new Overviews(this.#jar, this.#scene, this.#camera, this);
    return this.overviews;
  }
}
